"""Our model-labelled sentences, looked up in the public files, and our model-written ones."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from suggestmine.errors import InputError
from suggestmine.readers import read
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import KINDS, OPENING_POST_CONTEXT, OTHER_DOMAIN, REPLY_CONTEXT
from suggestmine.text.normalise import short_hash
from suggestmine.workspace.staging import context_of

KIND_OF_LETTER = {kind[0].upper(): kind for kind in KINDS}
_DOMAIN_OF_FOLDER = {
    "nhs": "healthcare",
    "stackexchange": OTHER_DOMAIN,
    "skytrax": "travel",
    "clothing": "retail",
    "polis": OTHER_DOMAIN,
}
_DOMAIN_OF_TOPIC = {"airline": "travel", "forum": None}
# A sixth of the written sentences get one of these, so that a context alone says nothing.
_NEUTRAL_CONTEXTS = (
    OPENING_POST_CONTEXT,
    REPLY_CONTEXT,
    OPENING_POST_CONTEXT,
    "Any other comments?",
)
LABELS = Path(__file__).parents[4] / "datasets"  # only a clone has it


@dataclass(frozen=True)
class Sources:
    data: Path
    exports: Path

    def path(self, name: str) -> Path:
        root, rest = name.split("/", 1)
        return (self.data if root == "data" else self.exports) / rest


def check_of(text: str) -> str:
    """Enough of a hash to notice that a label's offsets no longer slice its sentence."""
    return short_hash(text)[:4]


def labelled_sentences(sources: Sources, name: str | Path) -> list[Example]:
    """Of a file in `kinds/`, or a path. Each example's `family` is "file#record"."""
    by_file: dict[str, list[dict[str, str]]] = defaultdict(list)
    for row in label_rows(LABELS / "kinds" / name):
        by_file[row["file"]].append(row)
    return [example for file, rows in by_file.items() for example in resolve(sources, file, rows)]


def written_sentences() -> list[Example]:
    examples = []
    for path in sorted(in_clone(LABELS / "kinds" / "written").glob("*.tsv")):
        topic = path.stem.removeprefix("survey-").split("-")[0]
        for row in label_rows(path):
            lot = int(short_hash(row["text"]), 16) % (6 * len(_NEUTRAL_CONTEXTS))
            spare = _NEUTRAL_CONTEXTS[lot] if lot < len(_NEUTRAL_CONTEXTS) else None
            kinds, domain = (
                frozenset({KIND_OF_LETTER[row["kind"]]}),
                _DOMAIN_OF_TOPIC.get(topic, topic),
            )
            examples.append(
                Example(_hurried(row["text"]), kinds, domain, row["question"] or spare, path.stem)
            )
    return examples


def _hurried(text: str) -> str:
    """People drop commas and full stops more often than a model writing as them does."""
    lot = int(short_hash("hurried", text), 16) % 10
    return text.replace(", ", " ") if lot < 2 else text.rstrip(".") if lot == 2 else text


def resolve(sources: Sources, file: str, rows: list[dict[str, str]]) -> Iterator[Example]:
    records = {record.id: record for record in read(sources.path(file))}
    domain = _DOMAIN_OF_FOLDER.get(file.split("/")[1], "software")
    for row in rows:
        try:
            record = records[row["record"]]
            passage = record.passages[int(row["passage"])]
            text = passage.text[int(row["start"]) : int(row["end"])]
            if check_of(text) != row["check"]:
                raise KeyError(row["check"])
        except LookupError:
            raise InputError(
                f"{sources.path(file)}: record {row['record']} is not the one that was labelled. "
                "Use the files that datasets/README.md names."
            ) from None
        kinds, family = frozenset({KIND_OF_LETTER[row["kind"]]}), f"{file}#{record.id}"
        yield Example(text, kinds, domain, context_of(record, passage), file, family)


def label_rows(path: Path) -> list[dict[str, str]]:
    with in_clone(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def in_clone(path: Path) -> Path:
    if not path.exists():
        raise InputError(
            f"{path}: not found. Install a clone of suggestmine with `pip install -e`."
        )
    return path
