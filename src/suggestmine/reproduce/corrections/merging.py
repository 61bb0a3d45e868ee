"""Correct the largest groups in half of a set, train, and mine the other half afresh."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from suggestmine.progress import Progress
from suggestmine.reproduce.corrections.reviewing import REFIT, Mine
from suggestmine.reproduce.needs.measuring import (
    cut_export,
    mined_groups,
    reference_needs,
    table_rows,
)
from suggestmine.reproduce.needs.pairing import Records, paired_f1
from suggestmine.reproduce.packs.need_labels import TEST_SETS
from suggestmine.reproduce.packs.own_labels import Sources
from suggestmine.train.choosing import train
from suggestmine.workspace.corrections import merge_groups, move_findings
from suggestmine.workspace.history import UnknownTargetError
from suggestmine.workspace.store import open_workspace

_GROUPS_READ = 40


def measure(sources: Sources, mine: Mine, progress: Progress) -> Iterator[str]:
    yield "| Set | Merges and moves | Recommended | Top-ten F1 before | After |"
    yield "|---" * 5 + "|"
    every = []
    for number, name in enumerate(TEST_SETS):
        progress.step("Merging", number, len(TEST_SETS))
        with TemporaryDirectory() as folder:
            trials = list(_trials(sources.data / "needs" / f"{name}.csv", Path(folder), mine))
        every += trials
        yield _line(name, trials)
    yield _line("All", every)


def correct_groups(workspace: Path, needs: Records) -> int:
    """Merge the groups that are one need, and move each quote that is plainly of another group's.
    Returns how many changes that took."""
    homes: dict[str, str] = {}
    meant: dict[str, str] = {}
    for group, records in islice(mined_groups(workspace)[0].items(), _GROUPS_READ):
        shared, need = max((len(records & own), need) for need, own in needs.items())
        if 2 * shared >= len(records):
            meant[group] = need
            homes.setdefault(need, group)
    merges = {group: homes[need] for group, need in meant.items() if homes[need] != group}
    moves = {}
    for row in table_rows(workspace / "mentions.csv"):
        raised = [need for need, own in needs.items() if row["record_id"] in own]
        is_one_need = row["group_id"] in meant and len(raised) == 1 and raised[0] in homes
        if is_one_need and raised[0] != meant[row["group_id"]]:
            moves[row["text"], row["group_id"]] = row["suggestion_id"], homes[raised[0]]
    with open_workspace(workspace) as db:
        for group, into in merges.items():
            merge_groups(db, group, into)
        for (_, group), (finding, into) in moves.items():
            with suppress(UnknownTargetError):  # it has gone along with an equal text
                move_findings(db, [finding], into, merges.get(group, group))
    return len(merges) + len(moves)


def _trials(export: Path, folder: Path, mine: Mine) -> Iterator[tuple[int, bool, float, float]]:
    """Each half is corrected in turn."""
    needs, _ = reference_needs(export)

    def score(half: Path, workspace: Path) -> float:
        ids = {next(iter(row.values())) for row in table_rows(half)}
        own = {need: records & ids for need, records in needs.items()}
        return paired_f1(own, mined_groups(workspace)[0])

    before = {}
    for half in cut_export(export, 2, folder):
        mine(half, half.with_suffix(""))
        before[half] = score(half, half.with_suffix(""))
    for corrected, other in permutations(before):
        workspace, pack, fresh = (corrected.with_suffix(end) for end in ("", ".pack", ".fresh"))
        changes = correct_groups(workspace, needs)
        is_better = bool(changes) and train(workspace, pack, REFIT).is_better
        mine(other, fresh, model=pack if changes else None)
        yield changes, is_better, before[other], score(other, fresh)


def _line(name: str, trials: list[tuple[int, bool, float, float]]) -> str:
    changes, _, before, after = np.mean(trials, axis=0)
    recommended = f"{sum(trial[1] for trial in trials)} of {len(trials)}"
    return f"| {name} | {changes:.0f} | {recommended} | {before:.3f} | {after:.3f} |"
