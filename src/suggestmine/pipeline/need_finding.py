"""Mark the mentions of a workspace's new findings, and put them in groups and areas."""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

import numpy as np

from suggestmine.grouping.assignment import Candidate, admit, assign_groups
from suggestmine.grouping.carrying import carry_ids
from suggestmine.grouping.marking import Marked, mark
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.meaning import embed_typed
from suggestmine.pipeline.mention_table import MentionTable
from suggestmine.pipeline.routing import Router
from suggestmine.progress import Progress
from suggestmine.suggestions.areas import AreaSorter
from suggestmine.workspace import mentions
from suggestmine.workspace.groups import corrected_groups
from suggestmine.workspace.resume import ResumeCache
from suggestmine.workspace.store import Database, get_setting, put_settings

_PAGE = 2000


def find_needs(
    db: Database, router: Router, cache: ResumeCache, progress: Progress, *, regroup: bool
) -> MentionTable:
    """Without `regroup`, earlier mentions keep their groups."""
    earlier = mentions.current_groups(db) if regroup else None
    if regroup:
        mentions.forget_groups(db)
    elif get_setting(db, "has_format_1_groups"):
        progress.say(
            "This workspace keeps the groups that an earlier version made. Add --regroup once for "
            "better ones; your titles, statuses, merges and rejections carry over."
        )
    _mark_findings(db, router, cache, progress)
    model, table = router.needs, MentionTable(db)
    if table.has_new:
        _group_mentions(db, table, model, earlier)
        _admit_near_misses(db, table, model)
    if table.has_new:  # the other mentions of those sentences
        _group_mentions(db, table, model, None)
    return table


def sort_into_areas(db: Database, areas: Mapping[str, str], model: NeedsModel) -> None:
    if get_setting(db, "areas_in_use") != areas:
        mentions.forget_areas(db)
        put_settings(db, areas_in_use=areas)
    if wordings := mentions.without_area(db):
        embed = partial(embed_typed, db, model)
        sorter = AreaSorter(areas, embed, model.stock_themes.project, model.closeness.floor)
        for start in range(0, len(wordings), _PAGE):
            page = wordings[start : start + _PAGE]
            names = sorter.sort(mentions.vectors_of(db, page))
            mentions.store_areas(db, zip(page, names, strict=True))


def _mark_findings(db: Database, router: Router, cache: ResumeCache, progress: Progress) -> None:
    waiting = defaultdict(list)
    for wording, text, language, marked_by in mentions.to_mark(db, router.needs.fingerprint):
        if (model := router.needs_for(language)).fingerprint != marked_by:
            waiting[model].append((wording, text))
    done, total = 0, sum(map(len, waiting.values()))
    for model, own in waiting.items():
        for start in range(0, len(own), _PAGE):
            progress.step("Marking needs", done + start, total)
            wordings, texts = zip(*own[start : start + _PAGE], strict=True)
            answers = cache.through(model.fingerprint, texts, partial(_marks, model))
            marked = dict(zip(wordings, map(_loaded, answers), strict=True))
            mentions.store_mentions(db, marked, model.fingerprint)
        done += len(own)
    progress.step("Marking needs", total, total)


def _marks(model: NeedsModel, texts: list[str]) -> list[bytes]:
    return list(map(_saved, mark(model, texts)))


def _group_mentions(
    db: Database, table: MentionTable, model: NeedsModel, earlier: Mapping[str, str] | None
) -> None:
    """With the `earlier` groups, start afresh and hand their ids on."""
    placed = table.placed
    candidates = [
        Candidate(m.key, m.is_tip)
        if earlier is not None or (m.is_new and not m.is_moved)
        else Candidate(m.key, m.is_tip, m.group_id, m.is_moved)
        for m in placed
    ]
    found = assign_groups(candidates, table, model.closeness)
    if earlier:
        keys, moved = [m.key for m in placed], [m.key for m in placed if m.is_moved]
        groups = dict(zip(keys, found, strict=True))
        groups = carry_ids(groups, earlier, corrected_groups(db), moved)
        found = [groups[key] for key in keys]
    table.place({m.key: group for m, group in zip(placed, found, strict=True) if m.is_new})


def _admit_near_misses(db: Database, table: MentionTable, model: NeedsModel) -> None:
    keys, placed = mentions.near_misses(db), [m for m in table.placed if not m.is_tip]
    if keys and placed:
        near, vectors = mentions.vectors_of(db, keys), table.vectors_of(placed)
        groups = admit(near, [m.group_id for m in placed], vectors, model.closeness)
        table.place({key: group for key, group in zip(keys, groups, strict=True) if group})


def _saved(marked: list[Marked]) -> bytes:
    vectors = np.array([m.vector for m in marked], "<f2")
    return json.dumps([m[:-1] for m in marked]).encode() + b"\n" + vectors.tobytes()


def _loaded(saved: bytes) -> list[Marked]:
    head, tail = saved.split(b"\n", 1)
    rows = json.loads(head)
    vectors = np.frombuffer(tail, "<f2").reshape(len(rows), -1)
    return [Marked._make((*row, vector)) for row, vector in zip(rows, vectors, strict=True)]
