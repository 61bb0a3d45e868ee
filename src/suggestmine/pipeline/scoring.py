"""The scoring stage: a batch of records in, their sentences with logits out.

It touches no workspace, so it runs unchanged on another machine.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, starmap

import numpy as np

from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.kinds import KINDS, OPENING_POST_CONTEXT, REPLY_CONTEXT
from suggestmine.text.machine_lines import code_blanked
from suggestmine.text.sentences import sentence_spans
from suggestmine.workspace.resume import ResumeCache
from suggestmine.workspace.sentences import Job, Scored, Sentence

_BATCH_CHARS = 600_000  # or the few that a student passes on would not fill their batches
_OF_POSTS = (OPENING_POST_CONTEXT, REPLY_CONTEXT)
# What survey tools write into a blank answer. To the model it reads as a complaint.
_NO_ANSWER = re.compile(
    r"\W{0,3}(did(n't| not) (answer|respond|comment)|not (answered|provided|given|completed)"
    r"|no (answer|response|comments?|reply|feedback)( given| provided| left)?"
    r"|unanswered|skipped|(left )?blank|missing|null|n/?a)\W{0,3}",
    re.IGNORECASE,
)


Scorer = Callable[[Iterable[list[Job]]], Iterator[list[Scored]]]


def in_batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += 20 + sum(len(text) for text, _ in job.passages)
        if size >= _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def score_batch(
    classifiers: Sequence[Classifier], jobs: Sequence[Job], cache: ResumeCache | None = None
) -> list[Scored]:
    """Each job by the classifier that it names."""
    unread = np.zeros((0, len(KINDS)), np.float32)
    answers = {
        reader: iter(_score(classifiers[reader], [j for j in jobs if j.reader == reader], cache))
        for reader in {job.reader for job in jobs}
        if reader is not None
    }
    return [
        Scored(job.key, None, bool(job.passages), [], unread, [])
        if job.reader is None
        else next(answers[job.reader])
        for job in jobs
    ]


def _score(classifier: Classifier, jobs: Sequence[Job], cache: ResumeCache | None) -> list[Scored]:
    rules, split = classifier.rules, list(map(_sentences, jobs))
    pairs = [
        (sentence.text, job.passages[sentence.passage][1])
        for job, sentences in zip(jobs, split, strict=True)
        for sentence in sentences
    ]

    def compute(wanted: list[tuple[str, str | None]]) -> list[bytes]:
        logits = classifier.logits([text for text, _ in wanted], [asked for _, asked in wanted])
        return [row.tobytes() for row in logits]

    answers = cache.through(classifier.fingerprint, pairs, compute) if cache else compute(pairs)
    logits = np.frombuffer(b"".join(answers), np.float32).reshape(
        -1, len(KINDS) + len(rules.domains)
    )
    counts = [len(sentences) for sentences in split]
    domains, kinds = rules.sentence_domains(logits, counts), logits[:, : len(KINDS)]
    places = starmap(slice, pairwise(accumulate(counts, initial=0)))
    return [
        Scored(job.key, job.reader, False, sentences, kinds[own], domains[own])
        for job, sentences, own in zip(jobs, split, places, strict=True)
    ]


def _sentences(job: Job) -> list[Sentence]:
    return [
        Sentence(number, start, end, text[start:end])
        for number, (text, context) in enumerate(job.passages)
        if not _NO_ANSWER.fullmatch(text)
        for start, end in sentence_spans(code_blanked(text) if context in _OF_POSTS else text)
    ]
