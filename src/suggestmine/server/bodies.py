"""What the API takes and gives, but for `actions`. The OpenAPI document is made from these."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from suggestmine import records
from suggestmine.editing.actions import Name, Strict
from suggestmine.errors import InputError
from suggestmine.text.quotes import from_plain_post
from suggestmine.workspace.review import Accuracy, Candidate

MAX_ITEMS = 1000
Text = Annotated[str, StringConstraints(max_length=100_000)]
Id = Name | int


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
    language: str | None = Field(description="ISO 639-1; null for a text with no letters.")


class PostToLabel(BaseModel):
    post_id: Id
    text: Text
    author: Id | None = None
    time: datetime | None = None
    reply_to: Id | None = None
    labels: list[Name] = Field([], max_length=20, description="Known acts, which are kept.")
    accepted: bool = False
    staff: bool | None = None
    votes: int | None = None
    is_comment: bool | None = None
    is_closed: bool | None = Field(None, description="Of the thread, on its opening post.")
    is_bot: bool = False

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
            self.votes,
            self.is_comment,
            self.is_closed,
            self.is_bot,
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
    act: str | None = Field(description="Null in a language that the pack doesn't know.")
    acts: list[str]
    confidence: float
    act_spans: dict[str, tuple[int, int]] = Field(description="Each act's sentence: start, end.")
    act_outcome: str | None = Field(description="Of feedback: worked or failed.")


class LabelledThread(BaseModel):
    thread_id: Id
    status: str
    solution_post_id: Id | None
    self_solved: bool = Field(description="The asker's own solution settled it.")
    summary: str
    posts: list[LabelledPost]


class Queue(BaseModel):
    sentences: list[Candidate]
    accuracy: Accuracy


class Switch(Strict):
    pack: Literal["latest", "base"]


class Problem(BaseModel):
    detail: str = Field(description="One line: the cause and the cure.")
