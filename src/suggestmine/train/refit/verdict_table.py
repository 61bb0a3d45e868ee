"""Labels and verdicts as tables of (sentences, kinds): true for each kind that one may be."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from suggestmine.suggestions.decision import DecisionRules, Verdicts
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import KINDS, NONE, PROBLEM, REQUEST, TIP
from suggestmine.train.refit.comparison import KindChange

Table = NDArray[np.bool_]


def of_labels(rules: DecisionRules, labels: Sequence[Example]) -> Table:
    table = np.array([[kind in label.kinds for kind in KINDS] for label in labels], bool)
    return _as_far_as_it_can_tell(rules, table.reshape(-1, len(KINDS)))


def of_verdicts(rules: DecisionRules, verdicts: Verdicts) -> Table:
    is_tip = np.array(verdicts.kinds, object) == KINDS[TIP]
    columns = [~verdicts.found, verdicts.is_suggestion & ~is_tip, is_tip, verdicts.is_problem]
    return _as_far_as_it_can_tell(rules, np.column_stack(columns))


def named_kinds(rules: DecisionRules, allowed: Table) -> dict[str, list[int]]:
    """Those to report, each with its columns. "suggestion" is for labels that say only yes."""
    kinds = {kind: [KINDS.index(kind)] for kind in rules.kinds}
    if not _tells_suggestions_apart(rules):
        kinds = {kind: own for kind, own in kinds.items() if own == [PROBLEM]}
    elif not (allowed[:, REQUEST] & allowed[:, TIP]).any():
        return kinds
    return {"suggestion": [REQUEST, TIP], **kinds}


def kind_change(
    columns: list[int], allowed: Table, said: Sequence[Table], findings: tuple[int, int] | None
) -> KindChange:
    """`said` holds the verdicts before and after."""
    surely, surely_not = ~np.delete(allowed, columns, 1).any(1), ~allowed[:, columns].any(1)
    before, after = (table[:, columns].any(1) for table in said)
    return KindChange(
        int(surely.sum()),
        (int((surely & ~before).sum()), int((surely & ~after).sum())),
        (int((surely_not & before).sum()), int((surely_not & after).sum())),
        findings,
    )


def _tells_suggestions_apart(rules: DecisionRules) -> bool:
    return {KINDS[REQUEST], KINDS[TIP]} <= set(rules.kinds)


def _as_far_as_it_can_tell(rules: DecisionRules, table: Table) -> Table:
    pairs = {(REQUEST, TIP): _tells_suggestions_apart(rules), (NONE, PROBLEM): bool(rules.problem)}
    for pair, can_tell in pairs.items():
        if not can_tell:
            table[:, pair] = table[:, pair].any(axis=1, keepdims=True)
    return table
