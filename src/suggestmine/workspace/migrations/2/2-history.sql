-- Work out format 1's readings from its run logs. It kept a record's first run and latest source.

CREATE TEMP TABLE run_files AS
SELECT DISTINCT run, json_extract(file.value, '$.source') AS source
FROM runs, json_each(log, '$.detected') AS file;
INSERT INTO run_files
SELECT min(first_run), source FROM records
WHERE source NOT IN (SELECT source FROM run_files) GROUP BY source;

CREATE TEMP TABLE run_counts AS
SELECT run, (SELECT count(*) FROM run_files WHERE run = runs.run) = 1 AS is_one_file,
    json_extract(log, '$.new') AS new,
    json_extract(log, '$.changed') AS changed,
    json_extract(log, '$.unchanged') AS unchanged,
    -- Records in other languages are held, and so are counted from `records`.
    json_remove(json_extract(log, '$.skipped'), '$."in a language that the pack doesn''t know"')
        AS skipped
FROM runs;

INSERT INTO readings (run, source, records, rows, skipped)
SELECT run, source, iif(is_one_file, new + changed + unchanged, 0),
    iif(is_one_file, new + changed + unchanged + (SELECT total(value) FROM json_each(skipped)), 0),
    iif(is_one_file, skipped, NULL)
FROM run_files JOIN run_counts USING (run) ORDER BY run, run_files.rowid;

-- Between files, a repeat is a known record.
INSERT INTO joint_skips
SELECT run, json_remove(skipped, '$."repeat or earlier version of another record"')
FROM run_counts WHERE NOT is_one_file;

-- A name mined again with mostly known records repeats an earlier reading of that name: the one
-- with the same counts, or else the latest.
INSERT INTO covers
SELECT whole, part FROM (
    SELECT later.reading AS whole, earlier.reading AS part, row_number() OVER (
        PARTITION BY later.reading
        ORDER BY (earlier.records, earlier.rows) = (later.records, later.rows) DESC,
            earlier.reading DESC
    ) AS place
    FROM readings AS later JOIN run_counts USING (run)
    JOIN readings AS earlier ON earlier.source = later.source AND earlier.reading < later.reading
    WHERE 2 * (changed + unchanged) >= max(earlier.records, 1)
) WHERE place = 1;

CREATE TEMP TABLE origins AS
SELECT source, first_run, coalesce(
    (SELECT min(reading) FROM readings WHERE source = r.source AND run >= r.first_run
        AND reading NOT IN (SELECT part FROM covers)),
    (SELECT max(reading) FROM readings WHERE source = r.source)
) AS reading, TRUE AS has_its_text
FROM records AS r GROUP BY source, first_run;

-- The file that first gave a record has it too: with today's text, if the later file repeated more
-- records than it edited.
INSERT INTO origins
SELECT origins.source, first_run, first.reading, latest_run.unchanged > latest_run.changed
FROM origins JOIN readings AS latest USING (reading)
JOIN run_counts AS latest_run ON latest_run.run = latest.run
JOIN run_counts AS opening_run ON opening_run.run = first_run AND opening_run.is_one_file
JOIN readings AS first ON first.run = first_run AND first.source != origins.source;

INSERT INTO sightings
SELECT record, reading, record, record_id, author, time, thread_id, iif(has_its_text, text_digest, ''),
    json_object(
        'rating', rating, 'link', link, 'segments', json(segments), 'title', title, 'opens', opens,
        'position', position, 'reply_to', reply_to, 'accepted', accepted, 'staff', staff,
        'had_quote', had_quote, 'had_code', had_code, 'had_link', had_link
    ),
    iif(has_its_text, NULL, '[]')
FROM records JOIN origins USING (source, first_run) ORDER BY reading, record;

UPDATE readings SET (records, rows, last_time) = (
    SELECT max(readings.records, count(*)), max(readings.rows, count(*)), max(time)
    FROM sightings WHERE reading = readings.reading
);

-- A file is part of a later one that took over nearly all the records that it brought.
INSERT OR IGNORE INTO covers
SELECT whole.reading, part.reading
FROM readings AS part JOIN run_counts USING (run)
JOIN (
    SELECT reading, first_run, count(*) AS taken FROM sightings JOIN records USING (record)
    GROUP BY 1, 2
) AS moved ON moved.first_run = part.run
JOIN readings AS whole ON whole.reading = moved.reading AND whole.run > part.run
WHERE is_one_file AND whole.source != part.source AND whole.rows >= part.rows
    AND taken >= 0.9 * new;

DROP TABLE temp.run_files;
DROP TABLE temp.run_counts;
DROP TABLE temp.origins;
