"""A workspace's corrections, as training data."""

import json
from pathlib import Path
from typing import Any

from suggestmine.errors import InputError
from suggestmine.progress import Progress
from suggestmine.readers import items_of
from suggestmine.records import Thread
from suggestmine.suggestions.examples import Example, LabelledData, load_examples
from suggestmine.suggestions.kinds import SUGGESTION_KINDS
from suggestmine.workspace.store import DATABASE, Database, open_workspace
from suggestmine.workspace.threads import all_threads


def load_labelled(data: LabelledData, progress: Progress) -> list[Example]:
    """As `load_examples`, where a path may be a workspace too, and the rows a data frame."""
    items: list[Any] = []
    for item in items_of(data):
        if is_workspace(item):
            items += labelled_examples(Path(item))
        else:
            items.append({} if item is None else item)
    return load_examples(items, progress)


def is_workspace(item: object) -> bool:
    return isinstance(item, str | Path) and (Path(item) / DATABASE).is_file()


def labelled_examples(folder: Path) -> list[Example]:
    with open_workspace(folder) as db:
        examples = judged_sentences(db)
    if not examples:
        raise InputError(
            f"{folder}: no sentence is labelled yet. Label some in `suggestmine serve`."
        )
    return examples


def judged_sentences(db: Database) -> list[Example]:
    """Each correction's detail holds `text` and `context`."""
    query = "SELECT target, value, detail FROM corrected WHERE subject = 'kind' ORDER BY target"
    examples = []
    for suggestion_id, kind, stored in db.execute(query):
        detail = json.loads(stored)
        kinds = SUGGESTION_KINDS if kind == "suggestion" else frozenset({kind})
        examples.append(Example(detail["text"], kinds, None, detail["context"], suggestion_id))
    return examples


def labelled_threads(folder: Path) -> list[Thread]:
    """Every thread; the posts whose act the user set are labelled, and the rest are not."""
    with open_workspace(folder) as db:
        return [stored.thread for stored in all_threads(db)]
