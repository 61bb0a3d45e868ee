"""The corrections that the HTTP API and an assistant can make, one class for each `action`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from suggestmine.errors import InputError
from suggestmine.workspace import corrections, theme_corrections, tracked_needs
from suggestmine.workspace.store import Database

Name = Annotated[str, StringConstraints(min_length=1, max_length=1000)]
Ids = Annotated[list[Name], Field(min_length=1, max_length=10_000)]
Title = Annotated[str, Field(max_length=200)]
Leaving = Annotated[
    Name | None, Field(description="The group to leave; their main one by default.")
]


class Strict(BaseModel):
    """A misspelt field is an error, not a default."""

    model_config = ConfigDict(extra="forbid")


class Action(Strict):
    seen: int | None = Field(
        None,
        ge=0,
        lt=2**53,
        description="The last change that you know of. Replacing a later one is refused.",
    )


class SetKind(Action):
    """Give sentences a kind; `none` rejects them."""

    action: Literal["kind"]
    suggestion_ids: Ids
    kind: Literal["none", "request", "tip", "problem", "suggestion"]
    sample: bool = Field(False, description="They came from the queue's random sample.")

    def apply(self, db: Database) -> int:
        return corrections.set_kind(db, self.suggestion_ids, self.kind, sample=self.sample)


class Rename(Action):
    """Title a group; an empty title brings back the automatic one."""

    action: Literal["rename"]
    group_id: Name
    title: Title

    def apply(self, db: Database) -> int:
        return corrections.rename_group(db, self.group_id, self.title)


class SetStatus(Action):
    """Say what became of a group; null opens it again."""

    action: Literal["status"]
    group_id: Name
    status: Literal["planned", "shipped", "declined"] | None

    def apply(self, db: Database) -> int:
        return corrections.set_status(db, self.group_id, self.status or "")


class Merge(Action):
    """Move a whole group into another."""

    action: Literal["merge"]
    group_id: Name
    into: Name
    prevail: bool = Field(False, description="Its title and status replace those of `into`.")

    def apply(self, db: Database) -> int:
        return corrections.merge_groups(db, self.group_id, self.into, prevail=self.prevail)


class Split(Action):
    """Move findings, and any with equal text, to a new group."""

    action: Literal["split"]
    suggestion_ids: Ids
    group_id: Leaving = None

    def apply(self, db: Database) -> int:
        return corrections.split_group(db, self.suggestion_ids, self.group_id)


class Move(Action):
    """Move findings, and any with equal text, to another group."""

    action: Literal["move"]
    suggestion_ids: Ids
    into: Name
    group_id: Leaving = None

    def apply(self, db: Database) -> int:
        return corrections.move_findings(db, self.suggestion_ids, self.into, self.group_id)


class Track(Action):
    """Start a group that collects the mentions like a description or some findings."""

    action: Literal["track"]
    description: Title = ""
    suggestion_ids: list[Name] = Field([], max_length=100)
    group_id: Leaving = None

    def apply(self, db: Database) -> int:
        return tracked_needs.track_need(db, self.description, self.suggestion_ids, self.group_id)


class SetTheme(Action):
    """Move groups to the theme `into`, or to a new one with this title."""

    action: Literal["theme"]
    group_ids: Ids
    into: Name | None = None
    title: Title | None = None

    def apply(self, db: Database) -> int:
        if (self.into is None) == (self.title is None):
            raise InputError("say which theme with one of `into` and `title`.")
        if self.into:
            return theme_corrections.move_groups(db, self.group_ids, self.into)
        return theme_corrections.add_theme(db, self.group_ids, self.title or "")


class RenameTheme(Action):
    """Title a theme; an empty title brings back the automatic one."""

    action: Literal["rename_theme"]
    theme_id: Name
    title: Title

    def apply(self, db: Database) -> int:
        return theme_corrections.rename_theme(db, self.theme_id, self.title)


class MergeThemes(Action):
    """Move all of a theme's groups, and those to come, into another."""

    action: Literal["merge_themes"]
    theme_id: Name
    into: Name

    def apply(self, db: Database) -> int:
        return theme_corrections.merge_themes(db, self.theme_id, self.into)


class SetAct(Action):
    """Give a post its act."""

    action: Literal["act"]
    thread_id: Name
    post_id: Name
    act: Name
    outcome: Literal["worked", "failed"] | None = None

    def apply(self, db: Database) -> int:
        return corrections.set_act(db, self.thread_id, self.post_id, self.act, self.outcome or "")


class SetHandled(Action):
    """Take a thread off the list of those that need attention, until it gets another post."""

    action: Literal["handled"]
    thread_id: Name
    handled: bool

    def apply(self, db: Database) -> int:
        return corrections.set_handled(db, self.thread_id, self.handled)


Correction = (
    SetKind
    | Rename
    | SetStatus
    | Merge
    | Split
    | Move
    | Track
    | SetTheme
    | RenameTheme
    | MergeThemes
    | SetAct
    | SetHandled
)
