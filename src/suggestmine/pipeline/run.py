"""One run of `mine`: every stage, in one transaction on the workspace."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from suggestmine.acts import ActModel
from suggestmine.encoder.cores import cores, numpy_threads
from suggestmine.encoder.packs import load_pack
from suggestmine.errors import InputError
from suggestmine.pipeline.describing import describe_all
from suggestmine.pipeline.highlights import store_attention
from suggestmine.pipeline.judging import judge_sentences, route_records, score_waiting
from suggestmine.pipeline.mention_table import MentionTable
from suggestmine.pipeline.mine_options import MineOptions
from suggestmine.pipeline.need_finding import find_needs, sort_into_areas
from suggestmine.pipeline.routing import Router
from suggestmine.pipeline.scorers import make_scorer
from suggestmine.pipeline.similarity import Similarity
from suggestmine.pipeline.thread_labelling import label_threads
from suggestmine.pipeline.tracking import collect_tracked
from suggestmine.progress import Progress
from suggestmine.readers import ReadLog
from suggestmine.records import Record
from suggestmine.workspace.erasing import erase_if_due
from suggestmine.workspace.history import advance_revision
from suggestmine.workspace.ingest import Intake, has_text, ingest
from suggestmine.workspace.record_languages import settle_main_language
from suggestmine.workspace.resume import ResumeCache, resume_cache
from suggestmine.workspace.runs import count_runs, log_run
from suggestmine.workspace.sources import FOREIGN, REMOVED, REPEATED, count_foreign
from suggestmine.workspace.store import (
    Database,
    open_workspace,
    put_settings,
    transaction,
)
from suggestmine.workspace.threads import has_threads
from suggestmine.workspace.tracked_needs import tracked_needs


@dataclass(frozen=True)
class Reading:
    name: str
    records: Iterable[Record]
    log: ReadLog


def run_stages(
    folder: Path, reading: Reading | None, options: MineOptions, progress: Progress
) -> None:
    """With no `reading`, bring what the workspace holds in line with `options`."""
    with open_workspace(folder, create=reading is not None) as db:
        erase_if_due(db, folder)  # after a removal that was cut short
    with (
        open_workspace(folder) as db,
        resume_cache(folder) as resume,
        transaction(db),
        numpy_threads(cores()),
    ):
        if options.acts_model:
            load_pack(options.acts_model, "acts")  # a mistyped name must not be remembered
        options = options.settled(db)
        router = Router(str(options.model), options.running, options.languages, progress)
        run = count_runs(db) + 1
        intake = None
        if reading:
            intake = ingest(db, _counted(reading.records, progress), run, reading.log)
        if not has_text(db):
            raise InputError(_nothing_to_mine(folder, reading, intake))
        route_records(db, router)
        scorer = make_scorer(router.classifiers, resume, options.ray)
        first_new = score_waiting(db, router, scorer, progress)
        settle_main_language(db)
        judge_sentences(db, router, options, first_new)
        _find_and_group(db, router, options, resume, progress)
        if reading or first_new or options.regroup:  # a new threshold must not load the model
            store_attention(db, router.classifiers, first_new)
        if has_threads(db):
            label_threads(
                db, ActModel.load(str(options.acts_model), options.running), resume, progress
            )
            Similarity(options.running, progress).compare_threads(db)
        if reading and intake:
            _log_run(db, run, intake, reading.log)
        advance_revision(db, is_run=True)
        router.say_what_is_unread()


def _find_and_group(
    db: Database,
    router: Router,
    options: MineOptions,
    resume: ResumeCache,
    progress: Progress,
) -> None:
    rules, needs = router.chosen.rules, router.needs
    table = find_needs(db, router, resume, progress, regroup=options.regroup)
    if tracked_needs(db):
        collect_tracked(db, needs)
        table = MentionTable(db)
    describe_all(db, needs, table, afresh=options.regroup)
    if options.areas:
        sort_into_areas(db, options.areas, needs)
    threshold = options.threshold or rules.suggestion.threshold(options.prevalence)
    put_settings(
        db,
        model_name=router.chosen.pack.name,
        rules=asdict(rules),
        threshold_in_use=round(threshold, 4),
    )


def _counted(records: Iterable[Record], progress: Progress) -> Iterator[Record]:
    for count, record in enumerate(records, 1):
        if count % 1000 == 0:
            progress.step("Reading records", count, None)
        yield record


def _nothing_to_mine(folder: Path, reading: Reading | None, intake: Intake | None) -> str:
    if reading is None:
        return f"{folder}: nothing has been mined here yet. Give a file to mine."
    if intake and intake.removed:
        return f"{reading.name}: all its records were {REMOVED}, and stay out. Give another file."
    skipped = ", ".join(f"{count} {reason}" for reason, count in reading.log.skipped.items())
    return f"{reading.name}: no text to mine ({skipped or 'no rows'}). Check it, or use --text."


def _log_run(db: Database, run: int, intake: Intake, log: ReadLog) -> None:
    held_back = {
        FOREIGN: count_foreign(db, run),
        REPEATED: intake.repeated,
        REMOVED: intake.removed,
    }
    entry = {
        "new": intake.new,
        "changed": intake.changed,
        "unchanged": intake.unchanged,
        "skipped": log.skipped + Counter(held_back),
        "warnings": log.warnings,
        "detected": [asdict(detection) for detection in log.detected],
    }
    log_run(db, run, entry)
