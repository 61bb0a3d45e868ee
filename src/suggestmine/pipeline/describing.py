"""Give each group a title for today's members, and a theme. The encoder is not needed."""

from collections import defaultdict
from collections.abc import Collection
from itertools import compress

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.grouping.themes import form_themes, join_themes
from suggestmine.grouping.titles import Member, Voices, titles_of
from suggestmine.pipeline.mention_table import MentionTable
from suggestmine.text.language import ENGLISH
from suggestmine.workspace import descriptions
from suggestmine.workspace.mentions import Placed
from suggestmine.workspace.record_languages import main_language, never_said_in
from suggestmine.workspace.store import Database, get_setting, put_settings

_GROWTH_FOR_NEW_THEMES = 2


def describe_groups(db: Database, model: NeedsModel, groups: Collection[str] | None = None) -> None:
    """All groups, or only these."""
    table = MentionTable(db, groups)
    if groups is None:
        describe_all(db, model, table)
        return
    _title_groups(db, model, table)
    if _lacks_theme(db, table):
        _sort_into_themes(db, model, MentionTable(db), afresh=False, may_form=False)


def describe_all(
    db: Database, model: NeedsModel, table: MentionTable, *, afresh: bool = False
) -> None:
    """`afresh` forms the themes again."""
    _title_groups(db, model, table)
    if afresh or _lacks_theme(db, table):
        _sort_into_themes(db, model, table, afresh=afresh, may_form=True)


def _title_groups(db: Database, model: NeedsModel, table: MentionTable) -> None:
    """Those with no title for today's members."""
    groups, titled = _by_group(table.placed), descriptions.titled_members(db)
    checksums = {group: _checksum(own) for group, own in groups.items()}
    stale = [group for group, now in checksums.items() if titled.get(group, "") not in (now, None)]
    if not stale:
        return
    language = main_language(db)
    foreign = never_said_in(db, language, [m.key for group in stale for m in groups[group]])

    def voices(everyone: list[Placed]) -> Voices:
        own = [m for m in everyone if m.key not in foreign] or everyone
        members = [Member(m.phrase, m.sureness, m.people) for m in own]
        # The stock titles are English.
        only_quotes = all(m.is_tip for m in everyone) or language != ENGLISH
        return Voices(members, table.vectors_of(own), only_quotes)

    titles = titles_of((voices(groups[group]) for group in stale), model.stock_titles)
    rows = [(group, *title, checksums[group]) for group, title in zip(stale, titles, strict=True)]
    descriptions.store_titles(db, rows)


def _checksum(members: list[Placed]) -> str:
    parts = sum(m.checksum for m in members), sum(len(m.phrase) for m in members)
    return f"{len(members)}:{parts[0]}:{parts[1]}"


def _lacks_theme(db: Database, table: MentionTable) -> bool:
    themed = descriptions.stored_themes(db)
    return any(m.group_id not in themed and not m.is_tip for m in table.placed)


def _sort_into_themes(
    db: Database, model: NeedsModel, table: MentionTable, *, afresh: bool, may_form: bool
) -> None:
    """Themes hold from run to run, until the workspace has outgrown the one they were made for.
    Those that the user has corrected hold even then, with their groups."""
    groups = _by_group([m for m in table.placed if not m.is_tip])
    if not groups:
        return
    centres = unit_rows(np.array([table.vectors_of(own).sum(axis=0) for own in groups.values()]))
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
