-- Workspace format 1. Times are ISO 8601 in UTC, to the second.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- JSON values

CREATE TABLE runs (
    run INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    log TEXT NOT NULL  -- JSON: new, changed, unchanged, skipped, warnings, detected
);

CREATE TABLE records (
    record INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE,  -- survives edits to the record; corrections refer to it
    identity TEXT NOT NULL,    -- what the same record has in a later export
    text_digest TEXT NOT NULL,
    first_run INTEGER NOT NULL,
    scored_by TEXT,            -- the pack's fingerprint; null while waiting
    is_foreign INTEGER NOT NULL DEFAULT 0,  -- in a language that the pack doesn't know
    source TEXT NOT NULL,
    record_id TEXT NOT NULL,
    author TEXT,
    time TEXT,
    rating REAL,
    link TEXT,
    segments TEXT NOT NULL,    -- JSON object
    -- The rest is null unless the record is a post; see records.Placement.
    thread_id TEXT,
    title TEXT,
    opens INTEGER,
    position INTEGER,
    reply_to TEXT,
    accepted INTEGER,
    staff INTEGER,
    had_quote INTEGER,
    had_code INTEGER,
    had_link INTEGER
);
CREATE INDEX records_by_identity ON records (identity, text_digest);
CREATE INDEX records_by_place ON records (source, record_id, thread_id);
CREATE INDEX records_by_thread ON records (thread_id) WHERE thread_id IS NOT NULL;

-- `given` is the id that the reader gave, and `number` that id without any forum's name before it.
CREATE TABLE threads (thread_id TEXT PRIMARY KEY, given TEXT NOT NULL, number TEXT NOT NULL);
CREATE INDEX threads_by_number ON threads (number, given);

CREATE TABLE passages (
    passage INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    field TEXT NOT NULL,
    question TEXT,
    context TEXT,  -- what the model reads beside it: the question, or the post's role
    text TEXT NOT NULL
);
CREATE INDEX passages_by_record ON passages (record);

-- ingest.py adds to this a file at a time: through a trigger, every row would flush the index.
CREATE VIRTUAL TABLE passage_words USING fts5 (
    text, content = passages, content_rowid = passage, tokenize = 'porter unicode61'
);
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO passage_words (passage_words, rowid, text) VALUES ('delete', old.passage, old.text);
END;

-- Every sentence, finding or not, so that a new threshold needs no model.
CREATE TABLE sentences (
    sentence INTEGER PRIMARY KEY,
    suggestion_id TEXT NOT NULL UNIQUE,  -- from the record's uid and the wording, not the pack
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    text TEXT NOT NULL,
    wording TEXT NOT NULL,  -- a digest that equal texts share
    logits BLOB NOT NULL,   -- little-endian float32, one for each kind
    domain TEXT NOT NULL,
    -- The pack's verdict at the workspace's threshold:
    found INTEGER NOT NULL DEFAULT 0,
    kind TEXT,              -- null if not found, or if the pack has no kinds
    score REAL NOT NULL DEFAULT 0,  -- of being a problem for a problem; else a suggestion
    doubt REAL NOT NULL DEFAULT 0   -- 1 at a threshold, falling towards 0 away from it
);
CREATE INDEX sentences_by_passage ON sentences (passage);

-- One row for each distinct wording that is or was a finding. Its group never changes.
CREATE TABLE wordings (
    wording TEXT PRIMARY KEY,
    vector BLOB NOT NULL,  -- little-endian float16
    group_id TEXT,
    area TEXT
);

CREATE TABLE group_titles (group_id TEXT PRIMARY KEY, title TEXT NOT NULL) WITHOUT ROWID;

-- For the leading quotes and a sample of each domain. JSON: [[start, end, weight], ...] by word.
CREATE TABLE attention (suggestion_id TEXT PRIMARY KEY, words TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE post_acts (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    act TEXT NOT NULL,
    acts TEXT NOT NULL,   -- JSON list
    confidence REAL NOT NULL,
    spans TEXT NOT NULL,  -- JSON: {act: [start, end]} into the post's text
    outcome TEXT
);

-- What the user changed. No run writes here, and undo deletes the rows of one `change`.
--   subject   target          value
--   kind      suggestion_id   none, request, tip, problem, or suggestion (a pack with no kinds)
--   group     wording         group_id (merging and splitting move wordings)
--   title     group_id        text
--   status    group_id        planned, shipped, declined or ''
--   act       record uid      an act's name
--   outcome   record uid      worked, failed or ''
--   handled   thread_id       '1' or ''
CREATE TABLE corrections (
    correction INTEGER PRIMARY KEY,
    change INTEGER NOT NULL,
    time TEXT NOT NULL,
    subject TEXT NOT NULL,
    target TEXT NOT NULL,
    value TEXT NOT NULL,
    detail TEXT NOT NULL DEFAULT '{}'  -- JSON; for a kind, the sentence, so the label outlives it
);
CREATE INDEX corrections_by_target ON corrections (subject, target, correction);
CREATE INDEX corrections_by_change ON corrections (change);

CREATE VIEW corrected AS
SELECT subject, target, value, detail FROM corrections AS c
WHERE NOT EXISTS (
    SELECT 1 FROM corrections AS later
    WHERE later.subject = c.subject AND later.target = c.target AND later.correction > c.correction
);

-- The findings as the user sees them, corrections applied.
CREATE VIEW findings AS
SELECT
    s.suggestion_id, s.sentence, s.passage, p.record, s.start, s.end, s.text, s.wording, s.score,
    nullif(coalesce(k.value, s.kind), 'suggestion') AS kind,
    k.value IS NOT NULL AS is_corrected,
    coalesce(w.area, s.domain) AS domain,
    coalesce(g.value, w.group_id, 'g' || s.wording) AS group_id,
    coalesce(r.author, 'record ' || r.uid) AS person,
    p.field, p.context, r.source, r.record_id, r.thread_id, r.author, r.time, r.first_run
FROM sentences AS s
JOIN passages AS p USING (passage)
JOIN records AS r USING (record)
LEFT JOIN wordings AS w USING (wording)
LEFT JOIN corrected AS k ON k.subject = 'kind' AND k.target = s.suggestion_id
LEFT JOIN corrected AS g ON g.subject = 'group' AND g.target = s.wording
WHERE coalesce(k.value != 'none', s.found);
