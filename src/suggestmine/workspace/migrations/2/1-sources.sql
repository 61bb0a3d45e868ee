-- Which file gave which record, so that exports can be matched, counted and removed.

-- One file in one run.
CREATE TABLE readings (
    reading INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    source TEXT NOT NULL,
    records INTEGER NOT NULL,  -- as read, with text or without
    rows INTEGER NOT NULL,     -- and the skipped ones
    last_time TEXT,
    skipped TEXT               -- JSON, by reason; null where only `joint_skips` knows
);
CREATE INDEX readings_by_source ON readings (source);

-- `whole` repeats `part`, so only its skipped rows count.
CREATE TABLE covers (
    whole INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    part INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    PRIMARY KEY (part, whole)
) WITHOUT ROWID;

-- Format 1 counted the skipped rows of a run's files together.
CREATE TABLE joint_skips (run INTEGER PRIMARY KEY, skipped TEXT NOT NULL);

-- A record as one reading gave it. `records` holds the latest that is known of each.
CREATE TABLE sightings (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    record_id TEXT NOT NULL,
    author TEXT,
    time TEXT,
    thread_id TEXT,
    text_digest TEXT NOT NULL,  -- empty where format 1 did not keep the text
    details TEXT NOT NULL,  -- JSON: the other columns of `records`
    passages TEXT,          -- JSON, where the record has another text now: its earlier texts
    UNIQUE (record, reading)
);
CREATE INDEX sightings_by_reading ON sightings (reading);
CREATE INDEX sightings_by_text ON sightings (text_digest, time);
CREATE INDEX sightings_by_id ON sightings (record_id, text_digest);
CREATE INDEX sightings_by_author ON sightings (author, time) WHERE author IS NOT NULL;

-- Salted hashes that keep removed people and records out. The marks of one record share a `grave`.
CREATE TABLE tombstones (
    mark TEXT NOT NULL,
    grave INTEGER NOT NULL,
    PRIMARY KEY (mark, grave)
) WITHOUT ROWID;

DROP INDEX records_by_identity;
DROP INDEX records_by_place;
ALTER TABLE records DROP COLUMN identity;
