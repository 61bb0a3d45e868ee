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

-- What `search --similar` knows of a thread, under its first post, or of any other record.
CREATE TABLE entries (
    entry INTEGER PRIMARY KEY AUTOINCREMENT,
    record INTEGER NOT NULL UNIQUE REFERENCES records ON DELETE CASCADE,
    thread_id TEXT,
    model TEXT NOT NULL,
    is_compared INTEGER NOT NULL DEFAULT 0,  -- with the other threads
    vector BLOB NOT NULL,  -- little-endian float16
    terms BLOB NOT NULL    -- see retrieval.entries.TERM
);
CREATE INDEX entries_by_thread ON entries (thread_id) WHERE thread_id IS NOT NULL;

-- Threads that ask nearly the same. `entry` is the smaller of the two.
CREATE TABLE close_threads (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    closeness REAL NOT NULL,
    PRIMARY KEY (entry, other)
) WITHOUT ROWID;
CREATE INDEX close_threads_by_other ON close_threads (other);

-- An entry goes as soon as any text that it was made from does.
CREATE TRIGGER post_added AFTER INSERT ON records WHEN new.thread_id IS NOT NULL BEGIN
    DELETE FROM entries WHERE thread_id = new.thread_id;
END;
CREATE TRIGGER post_removed AFTER DELETE ON records WHEN old.thread_id IS NOT NULL BEGIN
    DELETE FROM entries WHERE thread_id = old.thread_id;
END;
CREATE TRIGGER record_changed AFTER UPDATE OF text_digest, whole, title, thread_id, opens ON records
WHEN (old.text_digest, old.whole, old.title, old.thread_id, old.opens)
    IS NOT (new.text_digest, new.whole, new.title, new.thread_id, new.opens) BEGIN
    DELETE FROM entries WHERE record = old.record OR thread_id IN (old.thread_id, new.thread_id);
END;
