"""Our sets of needs, model-labelled and model-written. datasets/README.md has their formats."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from suggestmine.grouping.need_sets import Mark, MarkedSentence, Need, NeedSet
from suggestmine.reproduce.packs.own_labels import (
    KIND_OF_LETTER,
    LABELS,
    Sources,
    in_clone,
    label_rows,
    resolve,
)
from suggestmine.text.normalise import short_hash
from suggestmine.text.sentences import split_sentences

TEST_SETS = ("netflix", "twitter", "evernote", "nhs", "lounge")
_MARKED = re.compile(r"\[([^\[\]]+)\](?:\(([\w-]+)\))?")


def labelled_sets(sources: Sources) -> list[NeedSet]:
    return [labelled_set(sources, path) for path in labelled_paths()]


def labelled_set(sources: Sources, path: Path) -> NeedSet:
    rows = label_rows(path)
    sentences = [
        MarkedSentence(e.text, str(e.kind), _marks(row["mentions"]), row["record"], e.context)
        for row, e in zip(rows, resolve(sources, rows[0]["file"], rows), strict=True)
    ]
    return NeedSet(path.stem, _needs(_lines(path.with_suffix(".needs.txt"))), sentences)


def labelled_paths() -> list[Path]:
    return sorted(in_clone(LABELS / "needs" / "labelled").glob("*.tsv"))


def written_sets() -> list[NeedSet]:
    return list(map(written_set, sorted(in_clone(LABELS / "needs" / "written").glob("*.txt"))))


def written_set(path: Path) -> NeedSet:
    lines, sentences, latest = _lines(path), [], ""
    for line in lines:
        if line.startswith("@"):
            (latest,) = _needs([line])
        else:
            sentences.append(written_sentence(KIND_OF_LETTER[line[0]], line[2:], latest))
    return NeedSet(path.stem, _needs(lines), sentences)


def plain_titles() -> dict[str, str]:
    return {row["title"]: row["plain"] for row in label_rows(LABELS / "needs" / "plain-titles.tsv")}


def texts_of_test_sets(data: Path) -> list[str]:
    """Every row of the five test sets, and each of its sentences."""
    texts = []
    for name in TEST_SETS:
        with (data / "needs" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            texts += [text for _, text in list(csv.reader(file))[1:]]
    return [*texts, *(sentence for text in texts for sentence in split_sentences(text))]


def written_sentence(kind: str, marked: str, latest_need: str) -> MarkedSentence:
    if int(short_hash(marked), 16) % 5 == 0:  # people use fewer commas than a model does
        marked = marked.replace(", ", " ")
    text, marks, done = "", [], 0
    for match in _MARKED.finditer(marked):
        text += marked[done : match.start()]
        marks.append(Mark(len(text), len(text) + len(match[1]), match[2] or latest_need))
        text, done = text + match[1], match.end()
    return MarkedSentence(text + marked[done:], kind, tuple(marks))


def _marks(cell: str) -> tuple[Mark, ...]:
    parts = (mark.split(":", 2) for mark in cell.split())
    return tuple(Mark(int(start), int(end), need) for start, end, need in parts)


def _needs(lines: Iterable[str]) -> dict[str, Need]:
    rows = (map(str.strip, line[1:].split("|")) for line in lines if line.startswith("@"))
    return {key: Need(*rest) for key, *rest in rows}


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()
