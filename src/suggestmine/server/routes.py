"""The HTTP API."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Path, Query, Request

from suggestmine.acts import PostActs, triage
from suggestmine.editing import actions
from suggestmine.records import Thread
from suggestmine.server import bodies
from suggestmine.server.own_pack import Training
from suggestmine.server.site import Site
from suggestmine.workspace import naming, review
from suggestmine.workspace.naming import Change, Rejected, Tracked
from suggestmine.workspace.private_search import search_privately
from suggestmine.workspace.search import Hit
from suggestmine.workspace.store import transaction


def _site(request: Request) -> Site:
    return request.app.state.site


TheSite = Annotated[Site, Depends(_site)]
Limit = Annotated[int, Query(ge=1, le=bodies.MAX_ITEMS)]
Offset = Annotated[int, Query(ge=0, lt=2**53)]

router = APIRouter(
    prefix="/api",
    responses={
        "4XX": {"model": bodies.Problem, "description": "The request can't be used."},
        503: {"model": bodies.Problem, "description": "A run is writing, or a model is missing."},
    },
)


@router.post("/predict")
def predict(site: TheSite, body: bodies.PredictRequest) -> list[bodies.ScoredText]:
    """Say whether each text is a suggestion, with the workspace's pack. Nothing is stored."""
    texts, questions = [t.text for t in body.texts], [t.question for t in body.texts]
    answers = site.predict(texts, questions, body.prevalence)
    return [
        bodies.ScoredText(id=text.id, **vars(replace(answer, score=round(answer.score, 6))))
        for text, answer in zip(body.texts, answers, strict=True)
    ]


@router.post("/acts")
def acts(site: TheSite, body: bodies.ActsRequest) -> list[bodies.LabelledThread]:
    """Label each post with its dialogue acts, and each thread with its state. Nothing is stored."""
    threads = [thread.as_thread() for thread in body.threads]
    return list(map(_labelled, body.threads, threads, site.label(threads)))


@router.get("/search")
def search(
    site: TheSite,
    query: Annotated[str, Query(max_length=1000, description="Words that must all occur.")],
    kind: Annotated[str | None, Query(max_length=200)] = None,
    act: Annotated[str | None, Query(max_length=200)] = None,
    limit: Limit = 20,
    similar: Annotated[bool, Query(description="Take the query as a question.")] = False,
) -> list[Hit]:
    """Search the workspace, best match first."""
    if similar:
        return site.search_similar(query, kind, act, limit)
    with site.reading() as db, transaction(db, write=False):
        return search_privately(db, query, kind, act, limit)


@router.get("/queue")
def queue(
    site: TheSite, order: Literal["uncertain", "random"] = "uncertain", limit: Limit = 20
) -> bodies.Queue:
    """Sentences to judge, and the pack's accuracy on those judged from the random order."""
    draw = review.random_sample if order == "random" else review.least_certain
    with site.reading() as db, transaction(db, write=False):
        sentences = draw(db, site.feed.privacy(db), limit)
        return bodies.Queue(sentences=sentences, accuracy=review.measure_accuracy(db))


@router.post("/corrections", status_code=201)
def correct(
    site: TheSite, body: Annotated[actions.Correction, Body(discriminator="action")]
) -> Change:
    """Make one change, unless it is in force already. The exported files follow within seconds."""
    return site.editor.correct(body)


@router.get("/corrections")
def history(
    site: TheSite, limit: Limit = 20, before: Annotated[int | None, Query(ge=1, lt=2**53)] = None
) -> list[Change]:
    """The changes in force, latest first; or those before the change `before`."""
    with site.reading() as db, transaction(db, write=False):
        return naming.describe_changes(db, site.feed.privacy(db), limit, before)


@router.delete("/corrections/{change}", status_code=204)
def undo(site: TheSite, change: Annotated[int, Path(ge=1, lt=2**53)]) -> None:
    """Take back one change, unless a later one has replaced it."""
    site.editor.undo(change)


@router.get("/rejected")
def rejected(site: TheSite, limit: Limit = 20, offset: Offset = 0) -> list[Rejected]:
    """The findings that were rejected, latest first."""
    with site.reading() as db:
        return naming.rejected_findings(db, site.feed.privacy(db), limit, offset)


@router.get("/tracked")
def tracked(site: TheSite) -> list[Tracked]:
    """The needs that are tracked, even those that nobody has raised yet."""
    with site.reading() as db, transaction(db, write=False):
        return naming.describe_needs(db, site.feed.privacy(db))


@router.post("/training", status_code=202)
def train(site: TheSite) -> Training:
    """Start to refit the workspace's pack to its corrections. The workspace stays as it is."""
    site.own_pack.train()
    return site.own_pack.state()


@router.get("/training")
def training(site: TheSite) -> Training:
    """What is running, which pack is in use, and how the latest refit compares."""
    return site.own_pack.state()


@router.post("/training/switch", status_code=202)
def switch_pack(site: TheSite, body: bodies.Switch) -> Training:
    """Start to score and group the workspace with the latest refit, or with its base."""
    site.own_pack.switch(to_base=body.pack == "base")
    return site.own_pack.state()


def _labelled(
    given: bodies.ThreadToLabel, thread: Thread, found: Sequence[PostActs]
) -> bodies.LabelledThread:
    state = triage(thread, found)
    ids = {str(post.post_id): post.post_id for post in given.posts}  # a number stays a number
    return bodies.LabelledThread(
        thread_id=given.thread_id,
        status=state.status,
        solution_post_id=ids.get(state.solution_post_id or ""),
        self_solved=state.self_solved,
        summary=state.summary,
        posts=[
            bodies.LabelledPost(
                post_id=ids[own.post_id],
                act=own.act or None,
                acts=list(own.acts),
                confidence=round(own.confidence, 4),
                act_spans=dict(own.spans),
                act_outcome=own.outcome,
            )
            for own in found
        ],
    )
