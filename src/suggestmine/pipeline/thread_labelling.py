"""Label the posts of a workspace's new and changed threads."""

import json
from itertools import islice

from suggestmine.acts import ActModel, PostActs
from suggestmine.acts.labels import without_labels
from suggestmine.progress import Progress
from suggestmine.records import Thread
from suggestmine.workspace.resume import ResumeCache
from suggestmine.workspace.store import Database, get_setting, put_settings
from suggestmine.workspace.threads import forget_acts, load_thread, store_acts, unlabelled_threads

_THREADS_AT_ONCE = 100


def label_threads(db: Database, model: ActModel, cache: ResumeCache, progress: Progress) -> None:
    """The model's own view is stored; corrections lie over it, so that they can be undone."""
    if get_setting(db, "acts_fingerprint") != model.fingerprint:
        forget_acts(db)
    waiting = unlabelled_threads(db)

    def compute(threads: list[Thread]) -> list[bytes]:
        return [json.dumps(list(map(_row, acts))).encode() for acts in model.label(threads)]

    remaining, done = (load_thread(db, thread_id) for thread_id in waiting), 0
    while batch := list(islice(remaining, _THREADS_AT_ONCE)):
        answers = cache.through(
            f"{model.fingerprint} with moves", [without_labels(s.thread) for s in batch], compute
        )
        for stored, answer in zip(batch, answers, strict=True):
            store_acts(db, stored, json.loads(answer))
        done += len(batch)
        progress.step("Labelling threads", done, len(waiting))
    put_settings(db, acts_fingerprint=model.fingerprint, acts=list(model.labels))


def _row(found: PostActs) -> tuple[object, ...]:
    acts, spans = json.dumps(found.acts), json.dumps(found.spans)
    return found.act, acts, found.confidence, spans, found.outcome, found.move, found.merit
