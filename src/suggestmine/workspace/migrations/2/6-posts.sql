-- More of what an export says of a post; see records.Placement.
ALTER TABLE records ADD COLUMN votes INTEGER;
ALTER TABLE records ADD COLUMN is_comment INTEGER;
ALTER TABLE records ADD COLUMN is_closed INTEGER;
ALTER TABLE records ADD COLUMN is_bot INTEGER;
ALTER TABLE records ADD COLUMN whole TEXT;  -- where the passages leave something out; whole_posts.py

CREATE VIEW whole_posts AS SELECT record, whole FROM records WHERE whole IS NOT NULL;

-- As with `passage_words`, new rows are added a file at a time.
CREATE VIRTUAL TABLE whole_words USING fts5 (
    whole, content = whole_posts, content_rowid = record, tokenize = 'porter unicode61'
);
CREATE TRIGGER whole_removed AFTER DELETE ON records WHEN old.whole IS NOT NULL BEGIN
    INSERT INTO whole_words (whole_words, rowid, whole) VALUES ('delete', old.record, old.whole);
END;
CREATE TRIGGER whole_changed AFTER UPDATE OF whole ON records WHEN old.whole IS NOT new.whole BEGIN
    INSERT INTO whole_words (whole_words, rowid, whole)
    SELECT 'delete', old.record, old.whole WHERE old.whole IS NOT NULL;
    INSERT INTO whole_words (rowid, whole) SELECT new.record, new.whole WHERE new.whole IS NOT NULL;
END;
