-- A group holds mentions, where it held whole wordings. Each earlier wording becomes one mention
-- and stays in its group.

DROP VIEW findings;

CREATE TABLE mentions (
    -- A wording's main mention has the wording for its key, so corrections of format 1 hold.
    mention TEXT PRIMARY KEY,
    wording TEXT NOT NULL REFERENCES wordings ON DELETE CASCADE,
    group_id TEXT,  -- the model's choice; only --regroup changes it
    -- The rest is null until a needs model has read the wording.
    phrase TEXT,
    wish REAL,      -- the probability that its nature is a wish
    sureness REAL,  -- that these very words raise a need
    vector BLOB     -- little-endian float16
);
-- With all that the views read, which in the table lies thinly spread among the vectors.
CREATE INDEX mentions_by_wording ON mentions (wording, mention, group_id, wish, sureness, phrase);
CREATE INDEX mentions_without_vector ON mentions (mention) WHERE vector IS NULL;

INSERT INTO mentions (mention, wording, group_id) SELECT wording, wording, group_id FROM wordings;
INSERT INTO settings SELECT 'has_format_1_groups', 'true' FROM wordings LIMIT 1;
ALTER TABLE wordings DROP COLUMN vector;
ALTER TABLE wordings DROP COLUMN group_id;
ALTER TABLE wordings ADD COLUMN marked_by TEXT;  -- the needs pack's fingerprint
CREATE INDEX wordings_with_area ON wordings (wording, area) WHERE area NOTNULL;  -- mostly empty

-- What a sentence just under its threshold would be. It is a finding once a group has taken it in.
ALTER TABLE sentences ADD COLUMN near_kind TEXT;

ALTER TABLE group_titles ADD COLUMN is_quote INTEGER NOT NULL DEFAULT 1;
-- A checksum of the members that the title was chosen for. Null: it stands until --regroup.
ALTER TABLE group_titles ADD COLUMN members TEXT;

CREATE TABLE group_themes (group_id TEXT PRIMARY KEY, theme TEXT NOT NULL) WITHOUT ROWID;

-- The findings as the user sees them, corrections applied, each with its main group.
CREATE VIEW findings AS
SELECT
    s.suggestion_id, s.sentence, s.passage, p.record, s.start, s.end, s.text, s.wording, s.score,
    nullif(coalesce(k.value, s.kind, s.near_kind, a.value), 'suggestion') AS kind,
    k.value IS NOT NULL AS is_corrected,
    coalesce(w.area, s.domain) AS domain,
    coalesce(g.value, m.group_id, 'g' || s.wording) AS group_id,
    coalesce(r.author, 'record ' || r.uid) AS person,
    p.field, p.context, r.source, r.record_id, r.thread_id, r.author, r.time, r.first_run
FROM sentences AS s
JOIN passages AS p USING (passage)
JOIN records AS r USING (record)
LEFT JOIN wordings AS w INDEXED BY wordings_with_area ON w.wording = s.wording AND w.area NOTNULL
LEFT JOIN mentions AS m INDEXED BY mentions_by_wording
    ON m.wording = s.wording AND m.mention = s.wording
LEFT JOIN corrected AS k ON k.subject = 'kind' AND k.target = s.suggestion_id
LEFT JOIN corrected AS g ON g.subject = 'group' AND g.target = s.wording
LEFT JOIN corrected AS a ON a.subject = 'admitted' AND a.target = s.wording
-- The first condition follows from the second, but spares most sentences the joins.
WHERE (
    s.found OR s.near_kind NOTNULL
    OR s.suggestion_id IN (SELECT target FROM corrections WHERE subject = 'kind')
    OR s.wording IN (SELECT target FROM corrections WHERE subject = 'admitted')
) AND coalesce(
    k.value != 'none', s.found OR s.near_kind NOTNULL AND m.group_id NOTNULL OR a.value NOTNULL
);

-- Each finding's mentions. One that no model has read yet is a single mention.
CREATE VIEW found_mentions AS
SELECT
    f.suggestion_id, f.sentence, f.text, f.wording, f.kind, f.score, f.domain, f.person,
    coalesce(m.mention, f.wording) AS mention, m.phrase, m.wish, m.sureness,
    coalesce(g.value, m.group_id, 'g' || coalesce(m.mention, f.wording)) AS group_id,
    m.group_id IS NULL AS is_new, g.value IS NOT NULL AS is_moved
FROM findings AS f
LEFT JOIN mentions AS m ON m.wording = f.wording
LEFT JOIN corrected AS g ON g.subject = 'group' AND g.target = coalesce(m.mention, f.wording);
