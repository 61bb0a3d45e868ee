"""Mentions gathered into their groups, and groups into themes, ranked."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from suggestmine.grouping.marking import nature_of, span_of
from suggestmine.suggestions.kinds import KINDS
from suggestmine.text.normalise import clipped, stems
from suggestmine.workspace.descriptions import (
    corrected_values,
    current_themes,
    shown_themes,
    stored_titles,
)
from suggestmine.workspace.findings import Finding, Origin, load_findings, load_origins_of
from suggestmine.workspace.mentions import in_groups
from suggestmine.workspace.privacy import Privacy

_READABLE_CHARS = range(30, 220)
_title_stems = lru_cache(maxsize=64)(stems)


@dataclass(slots=True)
class Mention:
    finding: Finding
    start: int  # in the finding's field
    end: int
    wish: float | None  # None for a tip, and until a needs model has read it
    group_id: str

    @property
    def text(self) -> str:
        return self.finding.field.text[self.start : self.end]

    @property
    def nature(self) -> str | None:
        return None if self.wish is None else nature_of(self.wish)


@dataclass(frozen=True, slots=True)
class Group:
    group_id: str
    title: str
    kind: str | None
    nature: str | None
    theme: str | None  # its title
    theme_id: str | None
    status: str  # planned, shipped, declined or ""
    people: int
    mentions: list[Mention]
    members: list[Finding]  # each once
    lead: Finding  # the quote to show first


@dataclass(frozen=True, slots=True)
class Theme:
    theme_id: str
    title: str
    people: int
    mentions: int
    groups: list[Group]


def load_mentions(
    db: sqlite3.Connection, findings: list[Finding], groups: Collection[str] | None = None
) -> list[Mention]:
    """In reading order, of all groups or of these."""
    by_finding = defaultdict(list)
    among, values = in_groups(groups)
    columns = "suggestion_id, text, phrase, iif(kind = 'tip', NULL, wish), group_id"
    for suggestion_id, text, phrase, wish, group_id in db.execute(
        f"SELECT {columns} FROM found_mentions WHERE {among}", values
    ):
        by_finding[suggestion_id].append((span_of(phrase, text), group_id, wish))
    return [
        Mention(finding, finding.start + start, finding.start + end, wish, group_id)
        for finding in findings
        for (start, end), group_id, wish in sorted(by_finding[finding.suggestion_id])
    ]


def load_groups(db: sqlite3.Connection, mentions: list[Mention], privacy: Privacy) -> list[Group]:
    """Most people first."""
    by_group = defaultdict(list)
    for mention in mentions:
        by_group[mention.group_id].append(mention)
    titles = stored_titles(db, by_group)
    themes = shown_themes(db, current_themes(db, by_group), privacy)
    renamed, statuses = corrected_values(db, "title"), corrected_values(db, "status")
    groups = []
    for group_id, own in by_group.items():
        members = list({m.finding.suggestion_id: m.finding for m in own}.values())
        title = privacy.text(renamed.get(group_id) or _title(titles.get(group_id), own))
        kind = _commonest_kind(members)
        wishes = [mention.wish for mention in own if mention.wish is not None]
        nature = nature_of(sum(wishes) / len(wishes)) if wishes else None
        theme, theme_id = (None, None) if kind == "tip" else themes.get(group_id, (None, None))
        about = (title, kind, nature, theme, theme_id, statuses.get(group_id, ""))
        groups.append(Group(group_id, *about, _people(members), own, members, _lead(own, title)))
    return sorted(groups, key=lambda g: (-g.people, -len(g.members), -g.lead.score, g.group_id))


def load_some_groups(
    db: sqlite3.Connection,
    ids: Collection[str],
    privacy: Privacy,
    origins: dict[int, Origin] | None = None,
) -> list[Group]:
    """Those that have members, in a time that doesn't grow with the workspace."""
    among, values = in_groups(ids)
    rows = db.execute(f"SELECT suggestion_id FROM found_mentions WHERE {among}", values)
    found = [suggestion_id for (suggestion_id,) in rows]
    findings = load_findings(db, origins or load_origins_of(db, found, privacy), privacy, found)
    return load_groups(db, load_mentions(db, findings, ids), privacy)


def themes_of(groups: list[Group]) -> list[Theme]:
    """Most people first."""
    by_theme = defaultdict(list)
    for group in groups:
        if group.theme and group.theme_id:
            by_theme[group.theme_id, group.theme].append(group)
    themes = [
        Theme(
            *named,
            _people(member for group in own for member in group.members),
            sum(len(group.mentions) for group in own),
            own,
        )
        for named, own in by_theme.items()
    ]
    return sorted(themes, key=lambda theme: (-theme.people, -theme.mentions, theme.title))


def renamed_groups(db: sqlite3.Connection) -> set[str]:
    query = "SELECT target FROM corrected_by_user WHERE subject = 'title' AND value != ''"
    return {group_id for (group_id,) in db.execute(query)}


def shipping_days(db: sqlite3.Connection) -> dict[str, str]:
    """The day on which each shipped group was marked so."""
    rows = db.execute(
        "SELECT target, substr(max(time), 1, 10) FROM corrections JOIN corrected"
        " USING (subject, target, value) WHERE subject = 'status' AND value = 'shipped' GROUP BY 1"
    )
    return dict(rows.fetchall())


def corrected_groups(db: sqlite3.Connection) -> set[str]:
    """Those that were named, given a status or moved into, or that the user gave a theme."""
    rows = db.execute(
        "SELECT target FROM corrected WHERE subject IN ('title', 'status') AND value != ''"
        " UNION SELECT target FROM corrected_by_user WHERE subject = 'theme'"
        " UNION SELECT value FROM corrected WHERE subject = 'group'"
    )
    return {group_id for (group_id,) in rows}


def _people(findings: Iterable[Finding]) -> int:
    return len({finding.origin.person for finding in findings})


def _title(stored: tuple[str, bool] | None, mentions: list[Mention]) -> str:
    """A quoted title must be in a member as it is shown: it may be of one that has left, or hold a
    piece of an address that is too small for the mask to recognise."""
    title, is_quote = stored or ("", True)
    quoted = title.rstrip("…").lower()
    if title and (not is_quote or any(quoted in m.finding.text.lower() for m in mentions)):
        return title
    return clipped(max(mentions, key=lambda mention: (mention.finding.score, mention.text)).text)


def _commonest_kind(members: list[Finding]) -> str | None:
    if len(members) == 1:
        return members[0].kind
    counts = Counter(member.kind for member in members)
    return max((*KINDS, None), key=counts.__getitem__)


def fitness_to_lead(sentence: str, phrase: str, title: str) -> float:
    """Readable length comes first, and then how like the title its mention is."""
    said, wanted = stems(phrase), _title_stems(title)
    return (len(sentence) in _READABLE_CHARS) + len(said & wanted) / (1 + len(said | wanted))


def _lead(mentions: list[Mention], title: str) -> Finding:
    def rank(mention: Mention) -> tuple[float, bool, float, str]:
        finding = mention.finding
        fitness = fitness_to_lead(finding.text, mention.text, title)
        return fitness, bool(finding.attention), finding.score, finding.suggestion_id

    return (max(mentions, key=rank) if len(mentions) > 1 else mentions[0]).finding
