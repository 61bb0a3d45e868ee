"""Score a pack with our six acts on the model-labelled test and on unseen forums."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from suggestmine.acts import ActModel, ActScores, PostActs, triage
from suggestmine.acts.evaluation import score_acts
from suggestmine.acts.labels import (
    CLARIFICATION_REQUEST,
    FEEDBACK,
    SOLUTION,
    gold_of,
    read_gold,
    without_labels,
)
from suggestmine.records import Post, Thread
from suggestmine.reproduce.acts.corpora import GOOD, HTTPD, Split, hiding

HELD_OUT = "held-out threads"
_RESAMPLES = 1000
# LEDA's acts are not ours. These are the nearest, and a message may have many.
_LEDA_ACTS = {
    SOLUTION: {"Answer", "ProposeAction"},
    FEEDBACK: {"Agreement", "Disagreement", "Thanking"},
    CLARIFICATION_REQUEST: {"ClarificationElicitation"},
}
Labelled = list[tuple[Thread, list[PostActs]]]


@dataclass(frozen=True)
class Detection:
    """A yes-or-no decision, beside the F1 of always saying yes."""

    precision: float
    recall: float
    f1: float
    always_f1: float
    cases: int


@dataclass(frozen=True)
class PackScores:
    main_acts: Mapping[str, ActScores]
    interval: tuple[float, float]  # 95%, of the held-out macro-F1, resampling threads
    detections: Mapping[str, Detection]
    statuses: ActScores  # triage from inferred acts, against triage from the labels


def held_out(sources: Mapping[str, Split]) -> list[Thread]:
    return [thread for split in sources.values() if split.train for thread in split.test]


def score_pack(
    model: ActModel, sources: Mapping[str, Split], qatar: Sequence[Thread], leda: Sequence[Thread]
) -> PackScores:
    def label(threads: Sequence[Thread]) -> Labelled:
        return list(zip(threads, model.label(map(without_labels, threads)), strict=True))

    threads = held_out(sources)
    held, mail = label(threads), label(sources[HTTPD].test)
    tests = {HELD_OUT: held}
    for name, split in sources.items():
        if split.train:
            tests[f"of those, {name}"] = [p for p in held if p[0].thread_id.startswith(f"{name}/")]
    tests["held-out, no reply links or times"] = label(
        [hiding(thread, "reply_to", "time") for thread in threads]
    )
    tests["held-out, no authors either"] = label(
        [hiding(thread, "reply_to", "time", "author") for thread in threads]
    )
    tests[f"{HTTPD} (unseen)"] = mail
    detections = {"Qatar Living test (unseen): `solution` against Good": _good(label(qatar))}
    detections |= _leda(label(leda)) | _details(held + mail)
    return PackScores(
        {name: score_acts(_main_pairs(labelled)) for name, labelled in tests.items()},
        _interval(held),
        detections,
        score_acts([_statuses(model, *pair) for pair in held + mail]),
    )


def _posts(labelled: Labelled, skip: int = 0) -> list[tuple[Post, PostActs]]:
    pairs = (zip(thread.posts[skip:], found[skip:], strict=True) for thread, found in labelled)
    return [(post, acts) for thread in pairs for post, acts in thread if post.labels]


def _main_pairs(labelled: Labelled) -> list[tuple[str, str]]:
    return [(read_gold(post).acts[0], found.act) for post, found in _posts(labelled)]


def _interval(labelled: Labelled) -> tuple[float, float]:
    by_thread = [_main_pairs([pair]) for pair in labelled]
    draws = np.random.default_rng(0).integers(len(by_thread), size=(_RESAMPLES, len(by_thread)))
    scores = [score_acts([pair for i in draw for pair in by_thread[i]]).macro_f1 for draw in draws]
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)


def detection(pairs: Iterable[tuple[bool, bool]]) -> Detection:
    counts = Counter(pairs)
    hits, cases = counts[True, True], counts.total()
    real, called = hits + counts[True, False], hits + counts[False, True]
    f1, always_f1 = 2 * hits / max(real + called, 1), 2 * real / max(real + cases, 1)
    return Detection(hits / max(called, 1), hits / max(real, 1), f1, always_f1, cases)


def _good(labelled: Labelled) -> Detection:
    return detection((GOOD in p.labels, found.act == SOLUTION) for p, found in _posts(labelled))


def _leda(labelled: Labelled) -> dict[str, Detection]:
    return {
        f"LEDA replies (unseen): `{act}` against {', '.join(sorted(theirs))}": detection(
            (bool(theirs & set(post.labels)), act in found.acts)
            for post, found in _posts(labelled, skip=1)
        )
        for act, theirs in _LEDA_ACTS.items()
    }


def _details(labelled: Labelled) -> dict[str, Detection]:
    posts = [(read_gold(post), found) for post, found in _posts(labelled)]
    acts = {act for gold, _ in posts for act in gold.acts}
    further = detection(
        (act in gold.acts, act in found.acts)
        for gold, found in posts
        if found.act in gold.acts
        for act in acts - {found.act}
    )
    return {
        f"Held-out and {HTTPD}: feedback that `{outcome}`": detection(
            (gold.outcome == outcome, found.outcome == outcome) for gold, found in posts
        )
        for outcome in ("worked", "failed")
    } | {f"Held-out and {HTTPD}: a further act, beside a right main one": further}


def _statuses(model: ActModel, thread: Thread, found: list[PostActs]) -> tuple[str, str]:
    """Accepted answers are hidden, since they would decide the status on both sides."""
    unmarked = replace(thread, posts=tuple(replace(post, accepted=False) for post in thread.posts))
    given = [
        replace(acts, outcome=gold.outcome, merit=None)
        for acts, gold in zip(next(model.label([thread])), gold_of([thread]), strict=True)
    ]
    return triage(unmarked, given).status, triage(unmarked, found).status
