"""Make a model's answers one change to the workspace."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from suggestmine.assistant.following import follow, group_ids, rehouse
from suggestmine.assistant.questions import NO_NEED, Listed
from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.assignment import centre
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.grouping.themes import join_themes
from suggestmine.pipeline.describing import describe_groups
from suggestmine.workspace import history, refinements
from suggestmine.workspace.mentions import placed_mentions, vectors_of
from suggestmine.workspace.refinements import Open
from suggestmine.workspace.store import Database


@dataclass(frozen=True)
class Answers:
    """Needs are numbered from 1, the known ones first. Mentions go by their keys."""

    model: str
    known: list[str]  # group ids
    listed: list[Listed]
    concerned: set[str]  # those without a place follow those with one
    places: dict[str, int] = field(default_factory=dict)
    unanswered: set[str] = field(default_factory=set)


class Rearranged(NamedTuple):
    change: int
    needs: int
    moved: int


def rearrange(
    db: Database,
    model: NeedsModel,
    mentions: Sequence[Open],
    admitted: Mapping[str, str],
    answers: Answers,
) -> Rearranged:
    """Inside a transaction. `admitted` has the kind of each mention that was no finding."""
    change, known = history.next_change(db), dict(enumerate(answers.known, 1))
    vectors = vectors_of(db, [mention.key for mention in mentions])
    floor = centre(model.closeness, vectors)
    rows = {mention.key: row for row, mention in enumerate(mentions)}
    places = {row: answers.places[key] for key, row in rows.items() if key in answers.places}
    others = [row for key, row in rows.items() if key in answers.concerned and row not in places]
    places |= follow(mentions, vectors, places, others, floor)
    gone = set(answers.known) - refinements.with_members(db, answers.known)  # merged meanwhile
    places = {row: need for row, need in places.items() if known.get(need) not in gone}

    ids = group_ids(mentions, places, known, change)
    homes = {row: ids[need] for row, need in places.items() if need != NO_NEED}
    taken = {*ids.values(), *answers.known}
    strays = [row for row in places if row not in homes and mentions[row].group_id in taken]
    homes |= rehouse(mentions, vectors, strays, floor, change)

    moves = {mentions[row]: group for row, group in homes.items()}
    new = {ids[n]: need for n, need in enumerate(answers.listed, len(known) + 1) if n in ids}
    refinements.record_refinement(
        db,
        answers.model,
        moves,
        {group: need.title for group, need in new.items()},
        {key: kind for key, kind in admitted.items() if rows[key] in homes},
        rows.keys() - answers.unanswered,
    )
    settled = refinements.name_themes(db, change, {g: need.theme for g, need in new.items()})
    refinements.add_to_themes(db, change, _other_themes(db, model, settled, moves))
    describe_groups(db, model)
    return Rearranged(change, len(new), sum(m.group_id != group for m, group in moves.items()))


def centres_of(db: Database, groups: Sequence[str] | None) -> tuple[list[str], Floats, Floats]:
    """Of these groups, or of all but the tips': their ids, centres and people."""
    members = defaultdict(list)
    for mention in placed_mentions(db, groups):
        if groups or not mention.is_tip:
            members[mention.group_id].append(mention)
    sums = [vectors_of(db, [m.key for m in own]).sum(axis=0) for own in members.values()]
    people = [sum(m.people for m in own) for own in members.values()]
    return list(members), unit_rows(np.array(sums)), np.array(people, np.float32)


def _other_themes(
    db: Database, model: NeedsModel, settled: Mapping[str, str], moves: Mapping[Open, str]
) -> dict[str, str]:
    """The groups that the model didn't name take the nearest of its themes and the user's. So do
    those that it emptied, whose ids --regroup may bring back."""
    groups, centres, people = centres_of(db, None)
    if not any(known := list(map(settled.get, groups))):
        return {}
    themes = dict(zip(groups, join_themes(centres, people, known, model.stock_themes), strict=True))
    left = {m.group_id: themes[group] for m, group in moves.items() if m.group_id}
    return {group: theme for group, theme in (left | themes).items() if group not in settled}
