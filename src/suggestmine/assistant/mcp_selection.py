"""The people, needs and themes that the filters leave: `report/static/selection.js`, in Python."""

from collections.abc import Sequence
from dataclasses import replace

from suggestmine.assistant.mcp_filters import Filters, chosen_values, one_of
from suggestmine.errors import InputError
from suggestmine.report.contents import Contents
from suggestmine.text.normalise import clipped, stems
from suggestmine.workspace.findings import Finding, Origin
from suggestmine.workspace.groups import Group, themes_of
from suggestmine.workspace.history import UnknownTargetError
from suggestmine.workspace.search import texts_with_words

_TITLE_CANDIDATES = 200


class Selection:
    """A theme is given as one group of all its needs' findings, so it has the same figures."""

    def __init__(self, contents: Contents, filters: Filters) -> None:
        self.origins = _origins(contents, filters)
        self.people = len({origin.person for origin in self.origins})
        counted = {finding.suggestion_id for finding in _findings(contents, filters, self.origins)}
        narrowed = (_narrowed(g, counted, g.group_id in contents.renamed) for g in contents.groups)
        self._groups = sorted(filter(None, narrowed), key=lambda g: (-g.people, -len(g.members)))
        self._ids = {group.group_id for group in contents.groups}
        of_tips = "tip" in (filters.show, filters.kind) or not contents.needs
        # Claims are corrected over all of these, so that opening a theme changes none of them.
        self.tested = [group for group in self._groups if (group.kind == "tip") == of_tips]
        in_any_theme = [
            group
            for group in self.tested
            if filters.show in (None, "tip", group.nature)
            and filters.status in (None, group.status or "open")
        ]
        theme = filters.theme and _theme_id(contents, filters.theme)
        self.needs = [group for group in in_any_theme if theme in (None, group.theme_id)]
        self.tested_themes = [
            pooled(own.theme_id, own.title, own.groups) for own in themes_of(in_any_theme)
        ]
        self.themes = [own for own in self.tested_themes if theme in (None, own.group_id)]

    def group(self, group_id: str) -> Group:
        if group_id not in self._ids:
            raise UnknownTargetError("group", group_id)
        for group in self._groups:
            if group.group_id == group_id:
                return group
        raise InputError(f"nobody raises {group_id} under these filters. Leave some out.")


def pooled(name: str, title: str, groups: Sequence[Group]) -> Group:
    """Each finding and each person once."""
    members = list({m.suggestion_id: m for group in groups for m in group.members}.values())
    mentions = [mention for group in groups for mention in group.mentions]
    about = (None, None, None, None, "")
    return Group(name, title, *about, _people(members), mentions, members, groups[0].lead)


def _origins(contents: Contents, filters: Filters) -> list[Origin]:
    own = contents.origins
    for column, values in chosen_values(contents, filters):
        own = [o for o in own if not values.isdisjoint(column.values.get(o.key, ()))]
    if filters.since:
        own = [o for o in own if o.time and o.time[:10] >= filters.since.isoformat()]
    if filters.until:
        own = [o for o in own if o.time and o.time[:10] <= filters.until.isoformat()]
    if filters.min_rating is not None:
        own = [o for o in own if o.rating is not None and o.rating >= filters.min_rating]
    if filters.max_rating is not None:
        own = [o for o in own if o.rating is not None and o.rating <= filters.max_rating]
    if filters.only_new:
        if not contents.news:
            raise InputError("all the records came in one import. Leave out only_new.")
        own = [o for o in own if o.first_run == contents.news.run]
    return own


def _findings(contents: Contents, filters: Filters, origins: list[Origin]) -> list[Finding]:
    records = {origin.key for origin in origins}
    own = [f for f in contents.findings if f.origin.key in records]
    if filters.kind:
        own = [f for f in own if f.kind == filters.kind]
    if filters.domain:
        domain = one_of(sorted({f.domain for f in contents.findings}), filters.domain, "domain")
        own = [f for f in own if f.domain == domain]
    if filters.words:  # in the texts as they are shown, so a masked name finds nothing
        queries = [filters.words] if isinstance(filters.words, str) else filters.words
        texts = [finding.text for finding in own]
        own = [own[index] for query in queries for index in texts_with_words(texts, query)]
    return own


def _theme_id(contents: Contents, name: str) -> str:
    if any(theme.theme_id == name for theme in contents.themes):
        return name
    ids = {theme.title: theme.theme_id for theme in contents.themes}
    return ids[one_of(ids, name, "theme")]


def _narrowed(group: Group, counted: set[str], is_renamed: bool) -> Group | None:
    members = [member for member in group.members if member.suggestion_id in counted]
    if len(members) in (0, len(group.members)):
        return group if members else None
    mentions = [mention for mention in group.mentions if mention.finding.suggestion_id in counted]
    wanted = stems(group.title)

    def likeness(text: str) -> float:
        return len(wanted & stems(text)) / (len(wanted | stems(text)) or 1)

    def is_quoted_by(findings: list[Finding]) -> bool:
        return any(group.title.rstrip("…").lower() in own.text.lower() for own in findings)

    nearest = max(mentions[:_TITLE_CANDIDATES], key=lambda mention: likeness(mention.text))
    # A title that quotes someone whom the filters leave out gives way to the nearest who is in.
    stands = is_renamed or is_quoted_by(members) or not is_quoted_by(group.members)
    return replace(
        group,
        title=group.title if stands else clipped(nearest.text),
        people=_people(members),
        mentions=mentions,
        members=members,
        lead=group.lead if group.lead.suggestion_id in counted else nearest.finding,
    )


def _people(findings: list[Finding]) -> int:
    return len({finding.origin.person for finding in findings})
