"""Find what a user asks to remove, and say what would go with it."""

import json
import sqlite3
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from suggestmine.errors import InputError
from suggestmine.readers.core.log import list_names
from suggestmine.workspace.privacy import STAND_IN_PREFIX

AMONG = "IN (SELECT value FROM json_each(?))"
_CHOICES_SHOWN = 5


@dataclass(frozen=True)
class Target:
    records: list[int]  # those that go
    shared: tuple[int, ...] = ()  # those that lose a source, and stay for another
    sources: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Removal:
    """What goes, or has gone if it `is_done`."""

    records: int
    findings: int
    sources: list[str]  # where the records came from
    kept: int  # records of the source that another source holds too
    other_names: list[str]  # that the author's records have had, and other records still have
    corrections: int = 0
    is_done: bool = False


def find_source(db: sqlite3.Connection, name: str) -> Target:
    """A path stands for its file, and a workbook for all its sheets."""
    known = _column(db, "SELECT source FROM readings GROUP BY source ORDER BY min(reading)")
    file = PurePath(name).name
    sources = [s for s in known if s == name] or [
        s for s in known if f"/{name}".endswith(f"/{s}") or s.startswith(f"{file}[")
    ]
    if not sources:
        raise InputError(
            f'no source "{name}" in this workspace. Found: {list_names(known) or "none"}.'
        )
    seen = "SELECT record FROM sightings JOIN readings USING (reading) WHERE source"
    own, others = f"{seen} {AMONG}", f"{seen} NOT {AMONG} AND text_digest != ''"
    names = [json.dumps(sources)] * 2
    return Target(
        _column(db, f"{own} EXCEPT {others}", *names),
        shared=tuple(_column(db, f"{own} INTERSECT {others}", *names)),
        sources=tuple(sources),
    )


def find_author(db: sqlite3.Connection, name: str) -> Target:
    """Under any name that a record has had. Case counts only if it tells two authors apart."""
    known = _column(db, "SELECT DISTINCT author FROM sightings WHERE author IS NOT NULL")
    name = name.strip()
    authors = [name] if name in known else [a for a in known if a.casefold() == name.casefold()]
    if not authors:
        raise InputError(
            f'no author "{name}" in this workspace. Give the name as the export has it.'
        )
    query = f"SELECT DISTINCT record FROM sightings WHERE author {AMONG}"
    return Target(_column(db, query, json.dumps(authors)), authors=tuple(authors))


def find_record(db: sqlite3.Connection, name: str) -> Target:
    """By its id, by `SOURCE:ID`, by its stand-in id, or by the id of one of its findings."""
    found = db.execute(
        "SELECT record, uid, source, time FROM records"
        " WHERE ?1 IN (record_id, source || ':' || record_id, ?2 || uid) OR record IN"
        " (SELECT record FROM passages JOIN sentences USING (passage) WHERE suggestion_id = ?1)",
        (name, STAND_IN_PREFIX),
    ).fetchall()
    if not found:
        raise InputError(f'no record "{name}" in this workspace. Give its record_id.')
    if len(found) > 1:
        choices = (
            f"{STAND_IN_PREFIX}{uid} ({', '.join(filter(None, (source, time and time[:10])))})"
            for _, uid, source, time in found[:_CHOICES_SHOWN]
        )
        raise InputError(
            f'{len(found)} records have the id "{name}". Give SOURCE:ID, a suggestion_id, '
            f"or one of {', '.join(choices)}{', …' if len(found) > _CHOICES_SHOWN else '.'}"
        )
    return Target([found[0]["record"]])


def describe(db: sqlite3.Connection, target: Target) -> Removal:
    records = json.dumps(target.records)
    sightings = f"FROM sightings JOIN readings USING (reading) WHERE record {AMONG}"
    names = (
        f"SELECT author {sightings} INTERSECT SELECT author FROM records WHERE record NOT {AMONG}"
    )
    with_text = f"SELECT count(DISTINCT record) FROM passages WHERE record {AMONG}"
    return Removal(
        records=_column(db, with_text, records)[0],
        findings=_column(db, f"SELECT count(*) FROM findings WHERE record {AMONG}", records)[0],
        sources=list(target.sources) or _column(db, f"SELECT DISTINCT source {sightings}", records),
        kept=_column(db, with_text, json.dumps(target.shared))[0],
        other_names=list(
            filter(None, _column(db, names, records, records) if target.authors else ())
        ),
    )


def _column(db: sqlite3.Connection, query: str, *values: object) -> list[Any]:
    return [row[0] for row in db.execute(query, values)]
