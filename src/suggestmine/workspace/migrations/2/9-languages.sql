-- Null until a run has looked, so the next one reads what format 1 skipped. See text/language.py.
ALTER TABLE records ADD COLUMN language TEXT;
ALTER TABLE records ADD COLUMN is_language_sure INTEGER NOT NULL DEFAULT 0;
