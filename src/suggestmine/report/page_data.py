"""The data behind the page, in two parts: what the lists need, and the long texts for later.

A table travels as its column names and a list of rows; `static/data.js` makes objects of it.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from suggestmine.explain.vocabulary import FUNCTION_WORDS
from suggestmine.report.contents import Contents
from suggestmine.report.segments import Column
from suggestmine.report.shown_threads import ShownPost
from suggestmine.report.thread_data import cut_blocks, post_chars, related_data
from suggestmine.workspace.findings import NO_KIND, Field, Finding
from suggestmine.workspace.groups import Group
from suggestmine.workspace.store import timestamp

Json = dict[str, Any]

# Compressed, so much text takes about 8 MB. Past it, the surroundings of quotes are cut.
TEXT_BUDGET_CHARS = 14_000_000
_MARGINS = (20_000, 2000, 1000, 600, 400, 250, 150, 80)


def overview_data(contents: Contents) -> Json:
    values = [_numbered_values(column) for column in contents.columns]
    trends, news = contents.trends, contents.news
    return {
        "subject": contents.subject,
        "sources": contents.sources,
        "summary": contents.summary,
        "people": contents.summary["people"],
        "runs": contents.runs,
        "kinds": contents.kinds,
        "acts": contents.acts,
        "actsModel": contents.acts_model,
        "areas": contents.areas,
        "isAnonymised": contents.is_anonymised,
        "dates": trends
        and {
            "first": trends.first_day,
            "last": trends.last_day,
            "chartFrom": trends.chart_from,
        },
        "news": news and {"day": news.day, "records": news.records},
        "columns": [
            {"name": column.name, "role": column.role, "values": list(own)}
            for column, own in zip(contents.columns, values, strict=True)
        ],
        "records": _records(contents, values),
        "findings": _findings(contents),
        "groups": _groups(contents),
        "threads": _threads(contents),
        "related": related_data(contents),
        "functionWords": sorted(FUNCTION_WORDS),
    }


def text_data(contents: Contents) -> Json:
    """The reviews around the quotes, by passage, and the posts of each thread."""
    spans: dict[int, tuple[Field, int, int]] = {}
    for finding in contents.findings:  # in reading order
        _, start, _ = spans.get(finding.field.key, (None, finding.start, None))
        spans[finding.field.key] = (finding.field, start, finding.end)
    post_lengths = [post_chars(post) for thread in contents.threads for post in thread.posts]
    margin = _affordable_margin(list(spans.values()), post_lengths)
    passages = {}
    for key, (field, start, end) in spans.items():
        offset = max(0, start - margin)
        text = field.text[offset : end + margin]
        passages[key] = [text, offset, end + margin < len(field.text), field.question]
    return {"passages": passages, "posts": [_posts(t.posts, 2 * margin) for t in contents.threads]}


def partial_data(contents: Contents) -> Json:
    """For a page that has all the records, where `contents` has only some groups and threads. A
    record that is quoted for the first time needs its names."""
    quoted = {finding.origin.key for finding in contents.findings}
    return text_data(contents) | {
        "records": [
            (
                index,
                {"id": origin.record_id, "author": origin.author, "link": _web_link(origin.link)},
            )
            for index, origin in enumerate(contents.origins)
            if origin.key in quoted
        ],
        "findings": _findings(contents),
        "groups": _groups(contents),
        "threads": _threads(contents),
    }


def _affordable_margin(spans: list[tuple[Field, int, int]], post_lengths: list[int]) -> int:
    inside = sum(end - start for _, start, end in spans)
    sides = np.array([(start, len(field.text) - end) for field, start, end in spans], np.int64)
    posts = np.array(post_lengths, np.int64)
    for margin in _MARGINS:
        around = np.minimum(sides, margin).sum() + np.minimum(posts, 2 * margin).sum()
        if inside + around <= TEXT_BUDGET_CHARS:
            break
    return margin


def _table(columns: str, rows: Iterable[Sequence[object]]) -> Json:
    return {"columns": columns.split(), "rows": list(rows)}


def _numbered_values(column: Column) -> dict[str, int]:
    values = dict.fromkeys(value for own in column.values.values() for value in own)
    return {value: index for index, value in enumerate(values)}


def _records(contents: Contents, values: list[dict[str, int]]) -> Json:
    """Every record, since shares are of all who wrote. Only a quoted one is named."""
    sources = {source: index for index, source in enumerate(contents.sources)}
    threads: dict[str | None, int] = {t.stored_id: i for i, t in enumerate(contents.threads)}
    new_run = contents.news and contents.news.run
    quoted = {finding.origin.key for finding in contents.findings}
    columns = [(c.values, numbers) for c, numbers in zip(contents.columns, values, strict=True)]
    return _table(
        "source person day rating isNew thread segments id author link",
        (
            (
                sources[origin.source],
                origin.person,
                origin.time and origin.time[:10],
                origin.rating,
                int(origin.first_run == new_run),
                threads.get(origin.thread_id),
                [[numbers[value] for value in own.get(origin.key, ())] for own, numbers in columns],
                *(origin.record_id, origin.author, _web_link(origin.link)) * (origin.key in quoted),
            )
            for origin in contents.origins
        ),
    )


def _findings(contents: Contents) -> Json:
    records = {origin.key: index for index, origin in enumerate(contents.origins)}
    return _table(
        "id group record passage start text kind domain score act isCorrected attention span",
        (
            (
                finding.suggestion_id,
                index,
                records[finding.origin.key],
                finding.field.key,
                finding.start,
                finding.text,
                finding.kind or NO_KIND,
                finding.domain,
                round(finding.score, 2),
                finding.act,
                int(finding.is_corrected),
                finding.attention,
                span,
            )
            for index, group in enumerate(contents.groups)
            for finding, span in _quotes(group)
        ),
    )


def _quotes(group: Group) -> list[tuple[Finding, tuple[int, int]]]:
    """The lead, then the latest first; each with the part of its sentence that raises the need."""
    spans: dict[str, tuple[int, int]] = {}
    for mention in group.mentions:  # in reading order
        key, offset = mention.finding.suggestion_id, mention.finding.start
        start, _ = spans.get(key, (mention.start - offset, 0))
        spans[key] = (start, mention.end - offset)
    others = [member for member in group.members if member is not group.lead]
    others.sort(key=lambda member: (member.origin.time or "", member.score), reverse=True)
    return [(member, spans[member.suggestion_id]) for member in (group.lead, *others)]


def _groups(contents: Contents) -> Json:
    return _table(
        "id title kind nature theme themeId status shippedOn isRenamed",
        (
            (
                group.group_id,
                group.title,
                group.kind or NO_KIND,
                group.nature,
                group.theme,
                group.theme_id,
                group.status,
                contents.shipped.get(group.group_id),
                int(group.group_id in contents.renamed),
            )
            for group in contents.groups
        ),
    )


def _threads(contents: Contents) -> Json:
    return _table(
        "id title status needsAttention isHandled hasNewPosts hasOpening waitingSince"
        " staffReplied lastTime postCount link problem solution outcome selfSolved solutionFailed"
        " repostIds",
        (
            (
                thread.thread_id,
                thread.title,
                thread.triage.status,
                thread.needs_attention,
                thread.is_handled,
                thread.has_new_posts,
                thread.has_opening,
                timestamp(thread.triage.waiting_since),
                thread.triage.staff_replied,
                thread.last_time,
                len(thread.posts),
                _web_link(thread.posts[0].link),
                thread.triage.problem,
                thread.triage.solution,
                thread.triage.outcome,
                thread.triage.self_solved,
                thread.triage.solution_failed,
                thread.repost_ids,
            )
            for thread in contents.threads
        ),
    )


def _posts(posts: Sequence[ShownPost], max_chars: int) -> Json:
    opener = posts[0].post.author
    places: dict[str | None, int] = {shown.post.post_id: n for n, shown in enumerate(posts)}
    return _table(
        "id author isOpener time link text isCut act spans outcome isGiven staff accepted"
        " isSolution blocks replyTo isComment isBot votes repostId",
        (
            (
                shown.post_id,
                shown.author,
                opener is not None and shown.post.author == opener,
                timestamp(shown.post.time),
                _web_link(shown.link),
                shown.post.text[:max_chars],
                len(shown.post.text) > max_chars,
                shown.acts.act,
                {act: shown.acts.spans.get(act) for act in shown.acts.acts},
                shown.acts.outcome,
                shown.acts.given,
                shown.post.staff,
                shown.post.accepted,
                shown.is_solution,
                cut_blocks(shown.blocks, max_chars),
                places.get(shown.post.reply_to),
                shown.post.is_comment,
                shown.post.is_bot,
                shown.post.votes,
                None if shown.thread_id == posts[0].thread_id else shown.thread_id,
            )
            for shown in posts
        ),
    )


def _web_link(link: str | None) -> str | None:
    return link if link and link.lower().startswith(("http://", "https://")) else None
