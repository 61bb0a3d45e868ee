"""For corpora too large for a workspace: findings as Parquet, partitioned by kind.

There are no groups, no report and no matching of records with earlier exports.
"""

import json
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice, tee
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from suggestmine.errors import InputError
from suggestmine.files import replacing, write_text
from suggestmine.pipeline.mine_options import MineOptions
from suggestmine.pipeline.routing import Router
from suggestmine.pipeline.scoring import Scorer, in_batches
from suggestmine.progress import Progress
from suggestmine.readers import ReadLog
from suggestmine.records import Record
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.text.language import Language
from suggestmine.text.normalise import short_hash
from suggestmine.workspace.sentences import Job, Scored
from suggestmine.workspace.sources import FOREIGN
from suggestmine.workspace.staging import context_of, storable
from suggestmine.workspace.store import DATABASE

PART_RECORDS = 100_000
STATE_FILE = "_summary.json"  # Parquet readers pass over names that start with an underscore
_TEXT = pyarrow.string()
_SCHEMA = pyarrow.schema(
    {
        **dict.fromkeys(("suggestion_id", "source", "record_id", "field"), _TEXT),
        **dict.fromkeys(("start", "end"), pyarrow.int64()),
        "text": _TEXT,
        "score": pyarrow.float64(),
        **dict.fromkeys(("domain", "author"), _TEXT),
        "time": pyarrow.timestamp("us", "UTC"),
        "language": _TEXT,
    }
)


@dataclass
class ParquetSummary:
    """Saved after each part, so that a later run can go on from there."""

    settings: str
    format: int = 1
    parts: int = 0
    read: int = 0  # records with text, in the parts written
    read_digest: str = ""
    records: int = 0
    sentences: int = 0
    kinds: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)


def write_parquet(
    folder: Path,
    records: Iterable[Record],
    log: ReadLog,
    router: Router,
    scorer: Scorer,
    options: MineOptions,
    progress: Progress,
) -> ParquetSummary:
    written, ahead = tee(record for record in records if record.passages)
    texts = ("\n".join(passage.text for passage in record.passages) for record in ahead)
    # A run that resumes names the earlier languages again, and so routes as one long run would.
    remaining = zip(written, router.each_language(texts), strict=True)
    settings = short_hash(router.chosen.fingerprint, options.prevalence, options.threshold)
    state = _resume(folder, settings, (record for record, _ in remaining))
    waiting: deque[tuple[Record, Language]] = deque()

    def jobs() -> Iterator[Job]:
        for record, language in remaining:
            waiting.append((record, language))
            post = record.placement
            own = () if post and post.staff and not post.opens else record.passages
            passages = [(passage.text, context_of(record, passage)) for passage in own]
            yield Job(0, passages, router.reader_of(language))

    results = (scored for batch in scorer(in_batches(jobs())) for scored in batch)
    while True:
        rows: dict[str, list[tuple[Any, ...]]] = {}
        before = state.read
        for scored in islice(results, PART_RECORDS):
            rules = router.rules_of(router.classifiers[scored.reader or 0])
            _add(state, rows, *waiting.popleft(), scored, rules, options)
            progress.step("Scoring records", state.read, None)
        if state.read == before:
            break
        _write_part(folder, state.parts, rows)
        state.parts += 1
        write_text(folder / STATE_FILE, json.dumps(asdict(state), indent=1))
    router.say_what_is_unread()
    state.skipped = dict(log.skipped + Counter({FOREIGN: state.read - state.records}))
    write_text(folder / STATE_FILE, json.dumps(asdict(state), indent=1))
    return state


def _resume(folder: Path, settings: str, records: Iterator[Record]) -> ParquetSummary:
    """Pass over the records that earlier parts hold, checking that they are the same."""
    if (folder / DATABASE).exists():
        raise InputError(f"{folder}: is a workspace. Write Parquet to another folder.")
    if not (folder / STATE_FILE).exists():
        return ParquetSummary(settings)
    try:
        state = ParquetSummary(**json.loads((folder / STATE_FILE).read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(
            f"{folder / STATE_FILE}: damaged or too new. Use another folder."
        ) from error
    seen = ""
    for record in islice(records, state.read):
        seen = _chained(seen, record)
    if (state.settings, state.read_digest) != (settings, seen):
        raise InputError(
            f"{folder}: holds Parquet from other input or settings. Use another folder."
        )
    return state


def _chained(earlier: str, record: Record) -> str:
    return short_hash(earlier, record.id, *(passage.text for passage in record.passages))


def _add(
    state: ParquetSummary,
    rows: dict[str, list[tuple[Any, ...]]],
    record: Record,
    language: Language,
    scored: Scored,
    rules: DecisionRules,
    options: MineOptions,
) -> None:
    state.read += 1
    state.read_digest = _chained(state.read_digest, record)
    state.records += not scored.is_foreign
    state.sentences += len(scored.sentences)
    verdicts = rules.judge(scored.logits, options.prevalence, options.threshold)
    for index in verdicts.found.nonzero()[0]:
        passage, start, end, text = scored.sentences[index]
        kind = verdicts.kinds[index] or "suggestion"
        state.kinds[kind] = state.kinds.get(kind, 0) + 1
        place = (record.source, record.id, record.passages[passage].field, start, end)
        answer = (text, round(float(verdicts.finding_score[index]), 4), scored.domains[index])
        row = (
            f"s{short_hash(state.read_digest, index)}",
            *place,
            *answer,
            record.author,
            record.time,
            language.code,
        )
        rows.setdefault(kind, []).append(tuple(map(storable, row)))


def _write_part(folder: Path, number: int, rows: dict[str, list[tuple[Any, ...]]]) -> None:
    for kind, own in rows.items():
        (folder / f"kind={kind}").mkdir(exist_ok=True)
        table = pyarrow.table([list(column) for column in zip(*own, strict=True)], schema=_SCHEMA)
        with replacing(folder / f"kind={kind}" / f"part-{number:06}.parquet") as draft:
            pyarrow.parquet.write_table(table, draft)
