"""Score statuses, solution posts and summaries on threads that the pack never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from suggestmine.acts import ActModel, ActScores, Triage, triage
from suggestmine.acts.evaluation import score_acts
from suggestmine.acts.labels import QUESTION, SOLUTION, without_labels
from suggestmine.acts.storage import Parameters
from suggestmine.acts.triaging import WAITING
from suggestmine.records import Thread
from suggestmine.reproduce.acts.corpora import HTTPD, hiding, source_of
from suggestmine.reproduce.acts.pack_scores import Detection, detection
from suggestmine.reproduce.acts.status_cases import SELF_SOLVED, Case
from suggestmine.reproduce.acts.vector_cache import cached_model

TEST_THIRD, ALL = "the test third", "both"


@dataclass(frozen=True)
class StatusScores:
    statuses: Mapping[str, ActScores]  # by test
    attention: Mapping[str, Detection]
    sentences: Mapping[str, tuple[int, int]]  # by act: how many were marked ones, and of how many
    solution_hits: int  # accepted answers that were picked
    first_answer_hits: int
    accepted_threads: int


def compare_with_rules(
    parameters: Parameters, cases: Sequence[Case], voted: Sequence[Thread]
) -> dict[str, StatusScores]:
    """The pack, and the same acts with only rules on top of them."""
    packs = {"learned": parameters, "rules": replace(parameters, statuses=None)}
    return {
        name: score_statuses(cached_model(name, own), cases, voted) for name, own in packs.items()
    }


def score_statuses(model: ActModel, cases: Sequence[Case], voted: Sequence[Thread]) -> StatusScores:
    results = list(zip(cases, triage_blind(model, [case.thread for case in cases]), strict=True))
    pairs = {
        name: [
            (case.status or "", SELF_SOLVED if state.self_solved else state.status)
            for case, state in results
            if name == ALL or (source_of(case.thread) == HTTPD) == (name == HTTPD)
        ]
        for name in (TEST_THIRD, HTTPD, ALL)
    }
    threads = [thread for thread in voted if any(post.accepted for post in thread.posts)]
    accepted = [next(post.post_id for post in t.posts if post.accepted) for t in threads]
    picked = [state.solution_post_id for state in triage_blind(model, threads)]
    first = [next(p.post_id for p in t.posts[1:] if not p.is_comment) for t in threads]
    return StatusScores(
        {name: score_acts(own) for name, own in pairs.items() if own},
        {
            name: detection((a in WAITING, b in WAITING) for a, b in own)
            for name, own in pairs.items()
            if own
        },
        {act: _marked_sentences(results, act) for act in (QUESTION, SOLUTION)},
        sum(map(str.__eq__, accepted, (post or "" for post in picked))),
        sum(map(str.__eq__, accepted, first)),
        len(threads),
    )


def triage_blind(model: ActModel, threads: Sequence[Thread]) -> list[Triage]:
    """With acceptance, votes and closing hidden, since they would decide the result."""
    blind = [hiding(without_labels(t), "accepted", "votes", "is_closed") for t in threads]
    return list(map(triage, blind, model.label(blind)))


def _marked_sentences(results: Sequence[tuple[Case, Triage]], act: str) -> tuple[int, int]:
    """Of the quotes from a post in which sentences were marked, those that are one of them."""
    hits = []
    for case, state in results:
        opening = case.thread.posts[0].post_id
        post_id, quote = (
            (opening, state.problem)
            if act == QUESTION
            else (state.solution_post_id, state.solution)
        )
        spans = case.sentences.get((post_id or "", act))
        if spans and quote and quote != case.thread.title:
            text = next(post.text for post in case.thread.posts if post.post_id == post_id)
            hits.append(any(text[start:end] in quote for start, end in spans))
    return sum(hits), len(hits)
