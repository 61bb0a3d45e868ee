"""Give each group a title for today's members, and a theme. The encoder is not needed."""

from collections import defaultdict

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.grouping.themes import form_themes, join_themes
from suggestmine.grouping.titles import Member, title_of
from suggestmine.workspace import descriptions
from suggestmine.workspace.mentions import Placed, placed_mentions, vectors_of
from suggestmine.workspace.store import Database, get_setting, put_settings

_GROWTH_FOR_NEW_THEMES = 2


def describe_groups(db: Database, model: NeedsModel) -> None:
    _title_groups(db, model)
    if descriptions.without_theme(db):
        _sort_into_themes(db, model)


def _title_groups(db: Database, model: NeedsModel) -> None:
    stale, rows = descriptions.stale_titles(db), []
    for group_id, own in _by_group(placed_mentions(db, stale) if stale else []).items():
        members = [Member(m.phrase, m.sureness, m.people) for m in own]
        stock = None if all(m.is_tip for m in own) else model.stock_titles
        title = title_of(members, vectors_of(db, [m.key for m in own]), stock)
        rows.append((group_id, *title, stale[group_id]))
    descriptions.store_titles(db, rows)


def _sort_into_themes(db: Database, model: NeedsModel) -> None:
    """Themes hold from run to run, until the workspace has outgrown the one they were made for."""
    groups = _by_group([m for m in placed_mentions(db) if not m.is_tip])
    if not groups:
        return
    centres = unit_rows(
        np.array([vectors_of(db, [m.key for m in own]).sum(axis=0) for own in groups.values()])
    )
    people = np.array([sum(m.people for m in own) for own in groups.values()], np.float32)
    known = list(map(descriptions.stored_themes(db).get, groups))
    if any(known) and people.sum() < _GROWTH_FOR_NEW_THEMES * (get_setting(db, "themed") or np.inf):
        themes = join_themes(centres, people, known, model.stock_themes)
    else:
        themes = form_themes(centres, people, model.stock_themes)
        descriptions.forget_themes(db)
        put_settings(db, themed=int(people.sum()))
    descriptions.store_themes(db, dict(zip(groups, themes, strict=True)))


def _by_group(placed: list[Placed]) -> dict[str, list[Placed]]:
    groups = defaultdict(list)
    for mention in placed:
        groups[mention.group_id].append(mention)
    return groups
