"""Labelled sentences, and reading them from a user's rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from suggestmine.errors import InputError
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.kinds import KINDS, OTHER_KINDS, SUGGESTION_KINDS
from suggestmine.text.normalise import comparison_key

_YES = {"1", "1.0", "true", "yes", "y", "t", "suggestion"}
_NO = {"0", "0.0", "false", "no", "n", "f", "none", "non-suggestion", "not a suggestion"}
_LABEL_COLUMNS = ("suggestion", "label", "is_suggestion")


@dataclass(frozen=True)
class Example:
    text: str
    kinds: frozenset[str]  # those that its label allows: two, where only yes or no was given
    domain: str | None = None
    context: str | None = None
    id: str | None = None
    family: str | None = None  # examples that share this stay on one side of a split
    weight: float = 1.0

    @classmethod
    def yes_or_no(cls, text: str, suggestion: bool, domain: str | None = None) -> "Example":
        return cls(text, SUGGESTION_KINDS if suggestion else OTHER_KINDS, domain)

    @property
    def suggestion(self) -> bool:
        return self.kinds <= SUGGESTION_KINDS

    @property
    def kind(self) -> str | None:
        return next(iter(self.kinds)) if len(self.kinds) == 1 else None


Asked = tuple[str, str | None]  # a sentence and its context
LabelledData = str | Path | Iterable[str | Path | Mapping[str, Any] | Example]


def load_examples(data: LabelledData, progress: Progress = QUIET) -> list[Example]:
    """From files or rows: `text`, `suggestion`, and optionally `kind`, `domain`, `question`."""
    examples: list[Example] = []
    rows: list[tuple[str, Mapping[str, Any]]] = []
    for item in [data] if isinstance(data, str | Path) else data:
        if isinstance(item, Example):
            examples.append(item)
        elif isinstance(item, Mapping):
            rows.append((f"row {len(rows) + 1}", item))
        else:
            examples += _parse_rows(_file_rows(item, progress), progress)
    examples += _parse_rows(rows, progress)
    if not examples:
        raise InputError('no labelled rows. Give rows with "text" and "suggestion" (1 or 0).')
    return examples


def without(examples: Iterable[Example], texts: Iterable[str]) -> list[Example]:
    """Drop the examples that recur among `texts`."""
    banned = set(map(comparison_key, texts))
    return [example for example in examples if comparison_key(example.text) not in banned]


def _file_rows(path: str | Path, progress: Progress) -> list[tuple[str, Mapping[str, Any]]]:
    from suggestmine.readers import ReadLog, ReadOptions, read_rows

    log = ReadLog()
    rows = list(read_rows(path, ReadOptions(strict=True), log))
    if not rows:
        raise InputError(f'{path}: no rows. Give rows with "text" and "suggestion" (1 or 0).')
    for warning in log.warnings:
        progress.say(warning)
    return [(f"{path}, line {line}", row) for line, row in rows]


def _parse_rows(rows: list[tuple[str, Mapping[str, Any]]], progress: Progress) -> list[Example]:
    cleaned = [
        (where, {str(k).strip().lower(): _cell(v) for k, v in row.items()}) for where, row in rows
    ]
    columns = list(dict.fromkeys(name for _, row in cleaned for name in row))
    label = next((name for name in _LABEL_COLUMNS if name in columns), "suggestion")
    if rows and ("text" not in columns or not {label, "kind"} & set(columns)):
        raise InputError(
            f'{rows[0][0]}: labelled data needs the columns "text" and "suggestion". '
            f"Found: {', '.join(columns)}. Rename them."
        )
    names_problems = any(row.get("kind", "").lower() == "problem" for _, row in cleaned)
    examples = []
    for where, row in cleaned:
        kinds = _allowed_kinds(where, row.get(label, ""), row.get("kind", ""))
        if row.get("text") and kinds:
            # In a file that marks problems, a "no" left unmarked is not one.
            kinds = frozenset({"none"}) if names_problems and kinds == OTHER_KINDS else kinds
            domain, context = row.get("domain", "").lower() or None, row.get("question") or None
            family = comparison_key(row.get("parent", "")) or None
            examples.append(Example(row["text"], kinds, domain, context, row.get("id"), family))
    if left_out := len(rows) - len(examples):
        progress.say(f"Left out {left_out} of {len(rows)} rows that have no text or no label.")
    return examples


def _cell(value: object) -> str:
    return "" if value is None or value != value else str(value).strip()  # NaN: an empty cell


def _allowed_kinds(where: str, label: str, kind: str) -> frozenset[str] | None:
    answer, named = label.lower(), kind.lower()
    if answer and answer not in _YES | _NO:
        raise InputError(f'{where}: unknown label "{label[:40]}". Use 1/0, yes/no or true/false.')
    if named and named not in KINDS:
        raise InputError(f'{where}: unknown kind "{kind[:40]}". Use {", ".join(KINDS)}.')
    allowed = SUGGESTION_KINDS if answer in _YES else OTHER_KINDS
    if not named:
        return allowed if answer else None
    if answer and named not in allowed:
        raise InputError(
            f'{where}: kind "{kind}" contradicts the label "{label}". '
            "Mark requests and tips 1, and problems and none 0."
        )
    return frozenset({named})
