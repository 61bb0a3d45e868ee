"""Give each group a title for today's members, and a theme. The encoder is not needed."""

from collections import defaultdict
from collections.abc import Collection
from itertools import compress

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.grouping.themes import form_themes, join_themes
from suggestmine.grouping.titles import Member, title_of
from suggestmine.text.language import ENGLISH
from suggestmine.workspace import descriptions
from suggestmine.workspace.mentions import Placed, placed_mentions, vectors_of
from suggestmine.workspace.record_languages import main_language, said_in
from suggestmine.workspace.store import Database, get_setting, put_settings

_GROWTH_FOR_NEW_THEMES = 2


def describe_groups(
    db: Database, model: NeedsModel, groups: Collection[str] | None = None, *, afresh: bool = False
) -> None:
    """All groups, or only these. `afresh` forms the themes again."""
    _title_groups(db, model, groups)
    if afresh or descriptions.without_theme(db, groups):
        _sort_into_themes(db, model, afresh, may_form=groups is None)


def _title_groups(db: Database, model: NeedsModel, groups: Collection[str] | None) -> None:
    stale, rows, language = descriptions.stale_titles(db, groups), [], main_language(db)
    placed = placed_mentions(db, stale) if stale else []
    in_main = said_in(db, language, [m.key for m in placed])
    for group_id, everyone in _by_group(placed).items():
        own = [m for m in everyone if m.key in in_main] or everyone
        members = [Member(m.phrase, m.sureness, m.people) for m in own]
        # The stock titles are English.
        only_quotes = all(m.is_tip for m in everyone) or language != ENGLISH
        vectors = vectors_of(db, [m.key for m in own])
        title = title_of(members, vectors, model.stock_titles, only_quotes=only_quotes)
        rows.append((group_id, *title, stale[group_id]))
    descriptions.store_titles(db, rows)


def _sort_into_themes(db: Database, model: NeedsModel, afresh: bool, *, may_form: bool) -> None:
    """Themes hold from run to run, until the workspace has outgrown the one they were made for.
    Those that the user has corrected hold even then, with their groups."""
    groups = _by_group([m for m in placed_mentions(db) if not m.is_tip])
    if not groups:
        return
    centres = unit_rows(
        np.array([vectors_of(db, [m.key for m in own]).sum(axis=0) for own in groups.values()])
    )
    people = np.array([sum(m.people for m in own) for own in groups.values()], np.float32)
    stored, hers = descriptions.stored_themes(db), descriptions.corrected_themes(db)
    moved = descriptions.corrected_values(db, "theme")
    known = list(map((stored | moved).get, groups))
    themes = dict.fromkeys(groups, "")
    if any(known):
        joined = join_themes(centres, people, known, model.stock_themes)
        themes = dict(zip(groups, joined, strict=True))
    is_outgrown = people.sum() >= _GROWTH_FOR_NEW_THEMES * (get_setting(db, "themed") or np.inf)
    if afresh or not any(known) or (may_form and is_outgrown):
        if (free := np.array([theme not in hers for theme in themes.values()])).any():
            phrases = [[m.phrase for m in own] for own in compress(groups.values(), free)]
            formed = form_themes(centres[free], people[free], phrases, model.stock_themes, hers)
            themes.update(zip(compress(groups, free), formed, strict=True))
        descriptions.forget_themes(db)
        put_settings(db, themed=int(people.sum()))
    # An undo returns a moved group to the model's choice.
    descriptions.store_themes(db, themes | {g: stored[g] for g in moved if g in stored})


def _by_group(placed: list[Placed]) -> dict[str, list[Placed]]:
    groups = defaultdict(list)
    for mention in placed:
        groups[mention.group_id].append(mention)
    return groups
