"""Everything that the exported files say, read from a workspace at one moment."""

from dataclasses import asdict, dataclass
from typing import Any

from suggestmine.report.related_threads import Related, relate
from suggestmine.report.segments import Column, columns_of
from suggestmine.report.shown_threads import ShownThread, load_threads
from suggestmine.report.trends import News, Trends, find_news, find_trends
from suggestmine.workspace.findings import NO_KIND, Finding, Origin, load_findings, load_origins
from suggestmine.workspace.groups import (
    Group,
    Mention,
    Theme,
    load_groups,
    load_mentions,
    renamed_groups,
    shipping_days,
    themes_of,
)
from suggestmine.workspace.privacy import privacy_of
from suggestmine.workspace.runs import latest_runs
from suggestmine.workspace.search_entries import close_threads
from suggestmine.workspace.store import Database, get_setting, transaction
from suggestmine.workspace.summary import SUMMARY_FORMAT, Summary, summarise


@dataclass(frozen=True)
class Contents:
    unmasked_summary: Summary  # for who ran the command; no file may hold it
    summary: dict[str, Any]
    sources: list[str]
    runs: list[dict[str, Any]]
    kinds: list[str]  # those that the pack can name
    acts: list[str]
    acts_model: str | None
    areas: dict[str, str] | None
    is_anonymised: bool
    origins: list[Origin]
    columns: list[Column]
    findings: list[Finding]
    mentions: list[Mention]
    groups: list[Group]
    themes: list[Theme]
    threads: list[ShownThread]
    related: Related
    trends: Trends | None
    news: News | None
    shipped: dict[str, str]  # by group: the day that it was marked so
    renamed: set[str]  # the groups whose title is the user's

    @property
    def subject(self) -> str:
        """What was read, short enough for a title."""
        names = [source.replace("\\", "/").rpartition("/")[2] for source in self.sources]
        if len(names) > 2:
            return f"{names[0]} and {len(names) - 1} more files"
        return " and ".join(names) or "no records"

    @property
    def needs(self) -> list[Group]:
        return [group for group in self.groups if group.kind != "tip"]

    @property
    def tips(self) -> list[Group]:
        return [group for group in self.groups if group.kind == "tip"]


def read_contents(db: Database, *, anonymise: bool = False) -> Contents:
    """`anonymise` does so even where the workspace doesn't ask for it."""
    with transaction(db, write=False):
        privacy = privacy_of(db, anonymise=anonymise)
        origins_by_key = load_origins(db, privacy)
        origins = list(origins_by_key.values())
        findings = load_findings(db, origins_by_key, privacy)
        mentions = load_mentions(db, findings)
        groups = load_groups(db, mentions, privacy)
        threads = load_threads(db, privacy)
        summary = summarise(db, findings, len(groups))
        return Contents(
            unmasked_summary=summary,
            summary=privacy.everywhere({"format": SUMMARY_FORMAT} | asdict(summary)),
            sources=list(dict.fromkeys(origin.source for origin in origins)),
            runs=latest_runs(db),
            kinds=get_setting(db, "rules")["kinds"] or [NO_KIND],
            acts=get_setting(db, "acts") or [],
            acts_model=get_setting(db, "acts_model"),
            areas=privacy.everywhere(get_setting(db, "areas")),
            is_anonymised=privacy.is_on,
            origins=origins,
            columns=columns_of(origins, {finding.field.question for finding in findings}),
            findings=findings,
            mentions=mentions,
            groups=groups,
            themes=themes_of(groups),
            threads=threads,
            related=relate(threads, close_threads(db)),
            trends=find_trends(origins, [group for group in groups if group.kind != "tip"]),
            news=find_news(db, origins, groups),
            shipped=shipping_days(db),
            renamed=renamed_groups(db),
        )
