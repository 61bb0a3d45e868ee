"""What the API takes and gives. The OpenAPI document is made from these."""

import sqlite3
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from suggestmine import records
from suggestmine.errors import InputError
from suggestmine.text.quotes import from_plain_post
from suggestmine.workspace import corrections
from suggestmine.workspace.corrections import Change
from suggestmine.workspace.review import Accuracy, Candidate

MAX_ITEMS = 1000
Name = Annotated[str, StringConstraints(min_length=1, max_length=1000)]
Text = Annotated[str, StringConstraints(max_length=100_000)]
Id = Name | int
Ids = Annotated[list[Name], Field(min_length=1, max_length=10_000)]


class Strict(BaseModel):
    """A misspelt field is an error, not a default."""

    model_config = ConfigDict(extra="forbid")


class TextToScore(BaseModel):
    id: Id | None = None
    text: Text
    question: Text | None = Field(None, description="The survey question that the text answers.")


class PredictRequest(Strict):
    texts: list[TextToScore] = Field(max_length=MAX_ITEMS)
    prevalence: float | None = Field(None, gt=0, lt=1, description="The share of suggestions.")


class ScoredText(BaseModel):
    id: Id | None
    suggestion: bool
    score: float
    kind: str | None
    domain: str
    sentence: str = Field(description="The text's strongest sentence, which the answer is for.")
    natures: list[str] = Field(description="Those that the whole text holds: wish, fault.")


class PostToLabel(BaseModel):
    post_id: Id
    text: Text
    author: Id | None = None
    time: datetime | None = None
    reply_to: Id | None = None
    labels: list[Name] = Field([], max_length=20, description="Known acts, which are kept.")
    accepted: bool = False
    staff: bool | None = None

    def as_post(self) -> records.Post:
        cleaned = from_plain_post(self.text)
        return records.Post(
            str(self.post_id),
            self.text,
            None if self.author is None else str(self.author),
            self.time and self.time.replace(tzinfo=self.time.tzinfo or UTC),
            None if self.reply_to is None else str(self.reply_to),
            tuple(self.labels),
            self.accepted,
            self.staff,
            cleaned.had_quote,
            cleaned.had_code,
            cleaned.had_link,
        )


class ThreadToLabel(BaseModel):
    thread_id: Id
    title: Text | None = None
    posts: list[PostToLabel] = Field(max_length=5000)

    def as_thread(self) -> records.Thread:
        posts = tuple(post.as_post() for post in self.posts)
        if len({post.post_id for post in posts}) < len(posts):
            raise InputError(f"thread {self.thread_id!r} repeats a post id. Give each its own.")
        return records.Thread(str(self.thread_id), posts, self.title)


class ActsRequest(Strict):
    threads: list[ThreadToLabel] = Field(max_length=MAX_ITEMS)


class LabelledPost(BaseModel):
    post_id: Id
    act: str
    acts: list[str]
    confidence: float
    act_spans: dict[str, tuple[int, int]] = Field(description="Each act's sentence: start, end.")
    act_outcome: str | None = Field(description="Of feedback: worked or failed.")


class LabelledThread(BaseModel):
    thread_id: Id
    status: str
    solution_post_id: Id | None
    summary: str
    posts: list[LabelledPost]


class Queue(BaseModel):
    sentences: list[Candidate]
    accuracy: Accuracy


class Problem(BaseModel):
    detail: str = Field(description="One line: the cause and the cure.")


class SetKind(Strict):
    """Give sentences a kind; `none` rejects them."""

    action: Literal["kind"]
    suggestion_ids: Ids
    kind: Literal["none", "request", "tip", "problem", "suggestion"]
    sample: bool = Field(False, description="They came from the queue's random sample.")

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.set_kind(db, self.suggestion_ids, self.kind, sample=self.sample)


class Rename(Strict):
    """Title a group; an empty title brings back the automatic one."""

    action: Literal["rename"]
    group_id: Name
    title: str = Field(max_length=200)

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.rename_group(db, self.group_id, self.title)


class SetStatus(Strict):
    """Say what became of a group; null opens it again."""

    action: Literal["status"]
    group_id: Name
    status: Literal["planned", "shipped", "declined"] | None

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.set_status(db, self.group_id, self.status or "")


class Merge(Strict):
    """Move a whole group into another."""

    action: Literal["merge"]
    group_id: Name
    into: Name

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.merge_groups(db, self.group_id, self.into)


class Split(Strict):
    """Move findings, and any with equal text, to a new group."""

    action: Literal["split"]
    suggestion_ids: Ids
    group_id: Name | None = Field(
        None, description="The group to leave; their main one by default."
    )

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.split_group(db, self.suggestion_ids, self.group_id)


class Move(Strict):
    """Move findings, and any with equal text, to another group."""

    action: Literal["move"]
    suggestion_ids: Ids
    into: Name
    group_id: Name | None = Field(
        None, description="The group to leave; their main one by default."
    )

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.move_findings(db, self.suggestion_ids, self.into, self.group_id)


class SetAct(Strict):
    """Give a post its act."""

    action: Literal["act"]
    thread_id: Name
    post_id: Name
    act: Name
    outcome: Literal["worked", "failed"] | None = None

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.set_act(db, self.thread_id, self.post_id, self.act, self.outcome or "")


class SetHandled(Strict):
    """Take a thread off the list of those that need attention, until it gets another post."""

    action: Literal["handled"]
    thread_id: Name
    handled: bool

    def apply(self, db: sqlite3.Connection) -> Change:
        return corrections.set_handled(db, self.thread_id, self.handled)


Correction = SetKind | Rename | SetStatus | Merge | Split | Move | SetAct | SetHandled
