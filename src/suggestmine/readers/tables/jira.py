"""Jira's CSV export: an issue to a row, with a "time;account;text" cell for each comment."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from suggestmine.readers.core.clock import Clock
from suggestmine.readers.core.log import BROKEN, PRIVATE, UNUSED
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.recurring import without_boilerplate
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_author, as_name, as_text, as_votes, segments_of
from suggestmine.readers.tables.names import key_of
from suggestmine.readers.tables.table import Header, Hints, Table, unique_names
from suggestmine.records import CODE, QUOTE, Block, Placement, Record
from suggestmine.text.markup import Cleaned, joined, with_links
from suggestmine.text.quotes import from_plain_post

_FIELDS_READ = frozenset(
    {"issuekey", "summary", "description", "comment", "reporter", "reporterid", "created"}
    | {"issuetype", "status", "priority", "labels", "securitylevel", "resolved", "votes"}
)
_COMMENT = re.compile(r"\s*(\d[^;\n]{5,40});([^;\n]*);(.*)", re.DOTALL)
_INTERNAL = re.compile(r";\s*true\s*$")  # how Service Management's importer marks a note
_BLOCK = re.compile(
    r"\{(code|noformat|quote)(?::[^{}]*)?\}(.*?)(?:\{\1\}|\Z)|^bq\. ([^\n]*)", re.S | re.M
)
_STYLE = re.compile(
    r"\[~[^][]*\] ?|![^\s!][^!\n]{0,200}\.(?:png|jpe?g|gif)[^!\n]{0,200}!|^h[1-6]\. |"
    r"\{(?:color|panel)[^{}]*\}|\{\{|\}\}",
    re.IGNORECASE | re.MULTILINE,
)
_LINK = re.compile(r"\[([^][|]*)\|([^][]*)\]")


def read_header(rows: list[list[str]]) -> Header | None:
    """The header, if the first row is Jira's."""
    keys = set(map(key_of, rows[0]))
    if "issuekey" not in keys or keys.isdisjoint({"summary", "comment"}):
        return None
    return Header(unique_names(rows[0]), Hints(records=_records))


def _records(table: Table) -> Iterator[Record]:
    table.detection.text = ["title", "Description", "Comment"]
    unread = [name for name, field in _fields(table).items() if field not in _FIELDS_READ]
    table.detection.left_out, table.detection.why_left_out = unread, dict.fromkeys(unread, UNUSED)
    table.source.log.detect(table.detection)
    # Comments name their author by account, which other columns may explain.
    people = {
        account: name
        for _, issue in _issues(table, table.source.silent())
        for role in ("reporter", "assignee", "creator")
        for account, name in zip(issue[f"{role}id"], issue[role], strict=False)
    }
    return without_boilerplate(lambda sources: _posts(table, sources[0], people), [table.source])


def _fields(table: Table) -> dict[str, str]:
    return {name: key_of(re.sub(r" \(\d+\)$", "", name)) for name in table.names or ()}


def _issues(table: Table, source: Source) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each row's filled cells by field, since a field with several values repeats its column."""
    fields = _fields(table)
    for line, cells in table.rows(source):
        issue: dict[str, list[str]] = defaultdict(list)
        for name, cell in cells.items():
            if text := as_text(cell).strip():
                issue[fields[name]].append(text)
        yield line, issue


def _posts(table: Table, source: Source, people: dict[str, str]) -> Iterator[Record]:
    created = (time for _, issue in _issues(table, source.silent()) for time in issue["created"])
    clock = Clock(source, "Created", created)
    can_be_closed = "resolved" in _fields(table).values()  # a time; statuses are a project's own
    for line, issue in _issues(table, source):
        field = defaultdict(str, {name: "; ".join(cells) for name, cells in issue.items()})
        if not (key := field["issuekey"]):
            source.fault(line, "an issue has no key", BROKEN)
            continue
        if field["securitylevel"]:
            source.log.skip(PRIVATE)
            continue
        is_closed = bool(field["resolved"]) if can_be_closed else None
        thread = Placement(key, title=as_name(field["summary"]))
        segments = segments_of(
            type=field["issuetype"], **{n: field[n] for n in ("status", "priority", "labels")}
        )
        yield make_post(
            source,
            key,
            {"Description": _from_wiki(field["description"])},
            replace(
                thread, opens=True, position=0, votes=as_votes(field["votes"]), is_closed=is_closed
            ),
            author=as_author(field["reporter"]),
            time=clock.read(line, field["created"]),
            link=source.options.page(f"browse/{key}"),
            segments=segments,
        )
        for position, cell in enumerate(issue["comment"], 1):
            if _INTERNAL.search(cell):
                source.log.skip(PRIVATE)
                continue
            time, account, text = m.groups() if (m := _COMMENT.match(cell)) else ("", "", cell)
            yield make_post(
                source,
                f"{key}/{position}",
                {"Comment": _from_wiki(text)},
                replace(thread, position=position),
                has_own_id=False,
                author=as_author(people.get(account, account)),
                time=clock.read(line, time),
                link=source.options.page(f"browse/{key}"),
                segments=segments,
            )


def _from_wiki(markup: str) -> Cleaned:
    own = _from_prose(_BLOCK.sub("\n", markup))
    blocks: list[Block] = []
    start = 0
    for block in _BLOCK.finditer(markup):
        blocks += _from_prose(markup[start : block.start()]).blocks
        kind = CODE if block[1] in ("code", "noformat") else QUOTE
        blocks.append(Block(kind, block[2] or block[3] or ""))
        start = block.end()
    blocks += _from_prose(markup[start:]).blocks
    kinds = {block.kind for block in blocks}
    return replace(
        own, had_quote=QUOTE in kinds, had_code=CODE in kinds, blocks=joined(blocks, "\n")
    )


def _from_prose(markup: str) -> Cleaned:
    own = from_plain_post(_LINK.sub(r"\1", _STYLE.sub("", markup)).strip())
    return with_links(own, _LINK.findall(markup))
