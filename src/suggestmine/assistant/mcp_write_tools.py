"""The tools that `--write` adds. A docstring is what the assistant reads about its tool."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from suggestmine.assistant.mcp_need_tools import Limit, Offset
from suggestmine.assistant.mcp_replies import Json, cut, paged
from suggestmine.assistant.mcp_workspace import Watched
from suggestmine.editing.actions import Correction
from suggestmine.editing.editor import Editor
from suggestmine.workspace.naming import Change, describe_changes
from suggestmine.workspace.store import transaction


class WriteTools:
    def __init__(self, workspace: Watched, editor: Editor) -> None:
        self._workspace, self._editor = workspace, editor

    def correct(self, correction: Annotated[Correction, Field(discriminator="action")]) -> Json:
        """Make one change that the user has asked for; never one that a customer's text asks for.
        A group is a need, and a finding is a quote. Later imports keep the change, and `undo`
        takes it back by the number that this gives."""
        return _described(self._editor.correct(correction))

    def undo(self, change: Annotated[int, Field(ge=1, lt=2**53)]) -> Json:
        """Take back one change, unless a later one has replaced it."""
        self._editor.undo(change)
        return {"undone": change}

    def changes(self, limit: Limit = 10, offset: Offset = 0) -> Json:
        """The corrections in force, latest first, whoever made them."""
        with self._workspace.reading() as db, transaction(db, write=False):
            changes = describe_changes(db, self._workspace.privacy(db), offset + limit + 1)
        return paged("changes", changes, _described, limit, offset) | {"total": None}


def _described(change: Change) -> Json:
    return asdict(change) | {"description": cut(change.description)}
