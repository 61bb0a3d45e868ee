-- Null from a pack that has not learned statuses: they then follow from the acts.
ALTER TABLE post_acts ADD COLUMN move TEXT;   -- see acts.moves.Move
ALTER TABLE post_acts ADD COLUMN merit REAL;  -- ranks the solutions of one thread
