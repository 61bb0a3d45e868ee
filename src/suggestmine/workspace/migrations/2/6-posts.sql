-- More of what an export says of a post; see records.Placement.
ALTER TABLE records ADD COLUMN votes INTEGER;
ALTER TABLE records ADD COLUMN is_comment INTEGER;
ALTER TABLE records ADD COLUMN is_closed INTEGER;
ALTER TABLE records ADD COLUMN is_bot INTEGER;
