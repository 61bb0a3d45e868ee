"""Our sets in other languages, and minibar's French reviews. datasets/README.md has the formats."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from suggestmine.grouping.need_sets import Mark, MarkedSentence, Need, NeedSet
from suggestmine.reproduce.packs.need_labels import labelled_set, written_sentence, written_set
from suggestmine.reproduce.packs.own_labels import (
    KIND_OF_LETTER,
    LABELS,
    Sources,
    in_clone,
    label_rows,
)

_FOLDER = LABELS / "languages"


class Translation(NamedTuple):
    language: str
    own: NeedSet  # under its English set's name, and with that set's needs
    originals: list[MarkedSentence]


def translations() -> list[Translation]:
    found = []
    for path in _files("translated", "*.tsv"):
        by_set: dict[str, dict[int, str]] = defaultdict(dict)
        for row in path.read_text(encoding="utf-8").splitlines():
            name, line, text = row.split("\t")
            by_set[name][int(line)] = text
        found += [_translation(path.stem, name, texts) for name, texts in by_set.items()]
    return found


def phrases() -> list[Translation]:
    """The commonest needs in each language's everyday words. A whole phrase is the mention."""
    rows = label_rows(_FOLDER / "phrases.tsv")
    needs = {row["en"]: Need(row["nature"], "", row["en"]) for row in rows if row["nature"]}

    def column(language: str) -> list[MarkedSentence]:
        return [
            MarkedSentence(
                row[language],
                KIND_OF_LETTER[row["kind"]],
                (Mark(0, len(row[language]), row["en"]),) * (row["en"] in needs),
            )
            for row in rows
        ]

    _, _, _, *languages = rows[0]
    return [
        Translation(ll, NeedSet("phrases", needs, column(ll)), column("en")) for ll in languages
    ]


def native_sets() -> list[NeedSet]:
    return list(map(written_set, _files("native", "*.txt")))


def real_sets(sources: Sources) -> list[NeedSet]:
    return [labelled_set(sources, path) for path in _files("labelled", "*.tsv")]


def _translation(language: str, name: str, texts: Mapping[int, str]) -> Translation:
    path = LABELS / "needs" / "written" / f"{name}.txt"
    english, lines = written_set(path), path.read_text(encoding="utf-8").splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if line[0] != "@"]
    by_line = dict(zip(numbers, english.sentences, strict=True))
    originals = [by_line[number] for number in texts]
    sentences = list(map(_translated, originals, texts.values()))
    return Translation(language, replace(english, sentences=sentences), originals)


def _translated(original: MarkedSentence, marked: str) -> MarkedSentence:
    sentence = written_sentence(original.kind, marked, "")
    pairs = zip(sentence.marks, original.marks, strict=True)
    return replace(sentence, marks=tuple(ours._replace(need=theirs.need) for ours, theirs in pairs))


def _files(folder: str, pattern: str) -> list[Path]:
    return sorted(in_clone(_FOLDER / folder).glob(pattern))
