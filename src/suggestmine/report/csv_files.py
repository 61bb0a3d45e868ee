"""The CSV files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from suggestmine.files import write_csv
from suggestmine.report.contents import Contents
from suggestmine.workspace.store import timestamp

Rows = Iterator[Sequence[object]]

TABLE_FILES = (
    "suggestions.csv",
    "mentions.csv",
    "groups.csv",
    "themes.csv",
    "posts.csv",
    "threads.csv",
)
_SUGGESTIONS = (
    "suggestion_id source record_id field start end text kind score domain group_id author time"
    " act link"
)
_GROUPS = "group_id title kind people mentions status theme_id nature"
_MENTIONS = "suggestion_id source record_id field start end text group_id nature language rating"
_THEMES = "theme_id title people mentions"
_POSTS = "thread_id post_id act acts confidence"
_THREADS = "thread_id title status solution_post_id summary waiting_since staff_replied handled"
_THREADS += " link earlier_answers same_question_as asked_by self_solved reposts"


def need_tables(contents: Contents) -> dict[str, tuple[list[str], Rows]]:
    """By name: the header and the rows."""
    themes = ((t.theme_id, t.title, t.people, t.mentions) for t in contents.themes)
    segments = list({name: None for f in contents.findings for name in f.origin.segments})
    ours = _MENTIONS.split()
    header = [*ours, *(f"segment {name}" if name.lower() in ours else name for name in segments)]
    return {
        "suggestions": (_SUGGESTIONS.split(), _suggestions(contents)),
        "groups": (_GROUPS.split(), _groups(contents)),
        "themes": (_THEMES.split(), themes),
        "mentions": (header, _mentions(contents, segments)),
    }


def write_tables(folder: Path, contents: Contents) -> None:
    for name, table in need_tables(contents).items():
        write_csv(folder / f"{name}.csv", *table)
    if contents.threads:
        write_csv(folder / "posts.csv", _POSTS.split(), _posts(contents))
        write_csv(folder / "threads.csv", _THREADS.split(), _threads(contents))


def _suggestions(contents: Contents) -> Rows:
    for finding in contents.findings:
        origin = finding.origin
        yield (
            finding.suggestion_id,
            origin.source,
            origin.record_id,
            finding.field.name,
            finding.start,
            finding.end,
            finding.text,
            finding.kind,
            round(finding.score, 4),
            finding.domain,
            finding.group_id,
            origin.author,
            origin.time,
            finding.act,
            origin.link,
        )


def _mentions(contents: Contents, segments: list[str]) -> Rows:
    for mention in contents.mentions:
        finding, origin = mention.finding, mention.finding.origin
        yield (
            finding.suggestion_id,
            origin.source,
            origin.record_id,
            finding.field.name,
            mention.start,
            mention.end,
            mention.text,
            mention.group_id,
            mention.nature,
            origin.language,
            origin.rating,
            *map(origin.segments.get, segments),
        )


def _groups(contents: Contents) -> Rows:
    for g in contents.groups:
        yield g.group_id, g.title, g.kind, g.people, len(g.mentions), g.status, g.theme_id, g.nature


def _posts(contents: Contents) -> Rows:
    for thread in contents.threads:
        for post in thread.posts:
            act, acts, confidence = post.acts.act, post.acts.acts, post.acts.confidence
            sureness = round(confidence, 4) if act else None
            yield thread.thread_id, post.post_id, act, ";".join(acts), sureness


def _threads(contents: Contents) -> Rows:
    repeated = {
        t.stored_id: repeats for repeats in contents.related.repeats for t in repeats.threads
    }
    for thread in contents.threads:
        repeats = repeated.get(thread.stored_id)
        yield (
            thread.thread_id,
            thread.title,
            thread.triage.status,
            next((post.post_id for post in thread.posts if post.is_solution), None),
            thread.triage.summary,
            timestamp(thread.triage.waiting_since),
            _flag(thread.triage.staff_replied),
            _flag(thread.is_settled),
            thread.posts[0].link,
            ";".join(other.thread_id for other in contents.related.answers_to(thread)),
            repeats and repeats.threads[0].thread_id,
            repeats.people if repeats else 1,
            _flag(thread.triage.self_solved),
            ";".join(thread.repost_ids),
        )


def _flag(value: bool | None) -> str | None:
    return None if value is None else str(value).lower()
