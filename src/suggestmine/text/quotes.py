"""Tell the sender's own words in a mail or plain-text post from quotes, code and signatures."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from suggestmine.records import ASIDE, CODE, PROSE, QUOTE, Block
from suggestmine.text.machine_lines import LIST_ITEM, WRAP_COLUMN, machine_lines
from suggestmine.text.markup import URL, Cleaned, from_cell, from_html, joined

_QUOTED = re.compile(r"\s{0,8}>(?![=.:_<]|\d)|\s{0,8}[A-Z]{2,3}> ")
_WROTE = re.compile(
    r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|写道|"
    r"пишет)\b.{0,80}[:：]\s*$|^Quoting .{1,150}:\s*$",
    re.IGNORECASE,
)
_WROTE_START = re.compile(r"\s*(?:On|Am|Le|El|Em|Il|Op|Den) .*\d")
_ATTRIBUTION_LINES = 3
# "From", as mail programs write it above a quoted mail.
_HEADER_START = re.compile(
    r"\s*\*?(?:From|Von|De|Van|Da|Från|Fra|Frá|Od|Lähettäjä|Feladó|Kimden|De la|Dari|Từ|От|Від|"
    r"Από|מאת|من|จาก|发件人|寄件者|差出人|보낸 사람) ?[:：]"
)
_LABELLED = re.compile(r"\s*\*?[^\W\d][\w ]{0,20}[:：]")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_HEADER_NEXT = re.compile(
    r"\s*\*?(?:Sent|Date|To|Subject|Gesendet|Datum|Envoyé|Enviado(?: el)?|"
    r"Verzonden|发送时间) ?[:：]"
)
_OLD_MAIL = r"(?<!-)-{2,} ?(?:Original|Forwarded|Ursprüngliche) (?:Message|Nachricht) ?-{2,}"
# Some phones write a reply, that rule and the old mail's header on one line.
_RUN_ON = re.compile(f"({_OLD_MAIL})(?={_HEADER_START.pattern})", re.IGNORECASE)
# Nothing after one of these lines is the sender's own.
_END_OF_MESSAGE = re.compile(
    rf"\s*(?:-- ?|{_OLD_MAIL}|"
    r"Begin forwarded message:|-+BEGIN PGP SIGNATURE-+|##- Please type your reply.*|"
    r"To unsubscribe(?:,| from this| send).*|You (?:received|are receiving) this (?:message )?be.*|"
    r"(?:CONFIDENTIALITY NOTICE|DISCLAIMER:).*|"
    r"(?:This|The information (?:contained )?in this) (?:e-?mail|message|communication)"
    r".{0,80}(?:confidential|privileged|intended (?:only|solely)).*)\s*$",
    re.IGNORECASE,
)
_NOISE = re.compile(
    r"\s*(?:(?:Sent from|Get Outlook for) (?:my |Mail|Yahoo|iOS|Android).{0,40}|[-_=*~]{4,}|"
    r"-+BEGIN PGP SIGNED MESSAGE-+|Hash: SHA\d+|\[(?:image|cid):[^\]]*\])\s*$"
)
_SIGN_OFF = re.compile(
    r"\s*(?:(?:(?:thanks|thank you) (?:and|&) )?(?:with )?(?:best |kind |warm |kindest )?regards|"
    r"best(?: wishes)?|cheers|(?:yours )?sincerely|(?:many )?thanks|thank you)[,.!]?\s*$",
    re.IGNORECASE,
)
_SIGNATURE_LINES = 10
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$")
_BBCODE_BLOCK = re.compile(r"\[(/?)(quote|code)(?:[= ][^\[\]]{0,200})?\]", re.IGNORECASE)
_BBCODE_STYLE = re.compile(r"\[/?(?:[biu]|url|img|color|size|list)(?:=[^\[\]]{0,300})?\]")
_WIDEST_WRAPPED_LINE = 100


def from_mail(body: str) -> Cleaned:
    """The sender's own words in a plain-text mail, with hard-wrapped lines joined."""
    parted = (
        [line] if _QUOTED.match(line) else _RUN_ON.split(line, 1) for line in body.splitlines()
    )
    lines = _sorted_lines([part for parts in parted for part in parts])
    for index, is_code in enumerate(machine_lines(_own(lines))):
        if is_code:
            lines[index] = Block(CODE, lines[index].text)
    for index in range(_signature_start(_own(lines)), len(lines)):
        if lines[index].kind == PROSE:
            lines[index] = Block(ASIDE, lines[index].text)
    text = "\n".join(_unwrapped(_own(lines)))
    kinds = {line.kind for line in lines}
    blocks = _as_blocks(lines, unwrap=True)
    return Cleaned(text, QUOTE in kinds, CODE in kinds, bool(URL.search(text)), blocks)


def from_html_mail(markup: str) -> Cleaned:
    """The same for an HTML mail, whose quotes may be marked by tags or only by their wording."""
    visible = from_html(markup)
    lines = []
    for block in visible.blocks:
        if block.kind == PROSE:  # each line is a paragraph, and HTML lost the space after "--"
            lines += [f"{line} \n" for line in block.text.split("\n")]
        elif block.kind == CODE:
            lines += ["```", block.text, "```"]
        else:
            lines += [f"> {line}" for line in block.text.split("\n")]
    own = from_mail("\n".join(lines))
    # Links go with the first prose, since a block's words are no longer where they were.
    links = tuple(link for block in visible.blocks if block.kind == PROSE for link in block.links)
    first = next((block for block in own.blocks if block.kind == PROSE), None)
    blocks = tuple(replace(block, links=links) if block is first else block for block in own.blocks)
    had_quote, had_code = visible.had_quote or own.had_quote, visible.had_code or own.had_code
    return Cleaned(own.text, had_quote, had_code, visible.had_link, blocks)


def from_plain_post(body: str) -> Cleaned:
    """A post of unknown markup. One that has none is kept character for character."""
    cell = from_cell(body)
    parts = bbcode_blocks(cell.text)
    text = without_bbcode(cell.text)
    lines = _sorted_lines(text.splitlines())
    if any(line.kind != PROSE for line in lines):
        text = "\n".join(line for line in _own(lines) if line.strip())
    kinds = {block.kind for block in (*parts, *lines)}
    return Cleaned(
        text,
        cell.had_quote or QUOTE in kinds,
        cell.had_code or CODE in kinds,
        cell.had_link or bool(URL.search(body)),
        cell.blocks or (_plain_blocks(parts) if kinds != {PROSE} else ()),
    )


def _plain_blocks(parts: list[Block]) -> tuple[Block, ...]:
    """The parts, with the quotes and fenced code in their prose made blocks of their own."""
    lines = (
        _sorted_lines(part.text.splitlines()) if part.kind == PROSE else [part] for part in parts
    )
    return _as_blocks([line for own in lines for line in own], unwrap=False)


def without_quotes(body: str) -> str:
    """The text with quotes and signatures blanked, and any other markup left as it is."""
    return "\n".join(_own(_sorted_lines(body.splitlines())))


def without_bbcode(text: str) -> str:
    """The text outside [quote] and [code] blocks."""
    return "\n".join(part.text for part in bbcode_blocks(text) if part.kind == PROSE)


def bbcode_blocks(text: str) -> list[Block]:
    """The text split at its outermost [quote] and [code] tags, without its other tags."""
    if "[/" not in text:
        return [Block(PROSE, text)]
    parts: list[Block] = []
    kind, depth, start = PROSE, 0, 0
    for tag in _BBCODE_BLOCK.finditer(text):
        parts.append(Block(kind, text[start : tag.start()]))
        depth, start = max(0, depth + (-1 if tag[1] else 1)), tag.end()
        if not depth or kind == PROSE:
            kind = tag[2].lower() if depth else PROSE
    parts.append(Block(PROSE, text[start:]))  # a tag that is never closed hides nothing
    return [
        part if part.kind == CODE else Block(part.kind, _BBCODE_STYLE.sub("", part.text))
        for part in parts
        if part.text
    ]


def _own(lines: list[Block]) -> list[str]:
    """With all else blanked, so that answers between quotes stay apart."""
    return [line.text if line.kind == PROSE else "" for line in lines]


def _sorted_lines(lines: list[str]) -> list[Block]:
    """A block for each line."""
    done: list[Block] = []
    in_fence = False
    for index, line in enumerate(lines):
        following = [later for later in lines[index + 1 : index + 7] if later.strip()][:4]
        kind = PROSE
        if _FENCE.match(line):
            in_fence, kind, line = not in_fence, CODE, ""
        elif in_fence:
            kind = CODE
        elif _NOISE.match(line) or _is_divider(line, lines[index + 1 : index + 3]):
            kind, line = ASIDE, ""
        elif _QUOTED.match(line):
            kind = QUOTE
        elif _END_OF_MESSAGE.match(line):
            return [*done, *_after_the_end(lines[index:])]
        elif _HEADER_START.match(line) and _is_header(following):
            return done + [Block(QUOTE, later) for later in lines[index:]]
        elif following and (above := _attribution(_own(done[1 - _ATTRIBUTION_LINES :]), line)) >= 0:
            is_marked = _QUOTED.match(following[0])
            if is_marked or above or _WROTE_START.match(line):
                kind = QUOTE
                done[index - above :] = [Block(kind, text) for text in lines[index - above : index]]
                if not is_marked:  # the old mail follows all the same
                    return done + [Block(kind, later) for later in lines[index:]]
        done.append(Block(kind, line))
    return done


def _after_the_end(lines: list[str]) -> Iterator[Block]:
    kind = ASIDE
    for line in lines:
        kind = QUOTE if _QUOTED.match(line) or _HEADER_START.match(line) else kind
        yield Block(kind, line)


def _is_divider(line: str, below: list[str]) -> bool:
    """A signature's mark is "-- ", or has the signature right under it. This has a sentence."""
    if line.lstrip() != "--" or len(below) < 2 or below[0].strip():
        return False
    return _is_sentence(below[1]) and not _END_OF_MESSAGE.match(below[1])


def _is_sentence(line: str) -> bool:
    return sum(word.isalpha() and word.islower() for word in line.split()) >= 3


def _is_header(following: list[str]) -> bool:
    """In any language, the sender is followed by labelled lines, one of them with a date."""
    labelled = [line for line in following if _LABELLED.match(line)]
    is_dated = len(labelled) > 1 and any(map(_YEAR.search, labelled))
    return is_dated or any(map(_HEADER_NEXT.match, following))


def _attribution(previous: list[str], line: str) -> int:
    """For a line like "On Monday, Ann wrote:", how many lines above it began. Otherwise -1."""
    if len(line) > 300 or not _WROTE.search(line):
        return -1
    for above, text in enumerate([line, *reversed(previous)]):
        if _WROTE_START.match(text):
            return above
        if not text.strip():
            break
    return 0


def _signature_start(lines: list[str]) -> int:
    """The name and contact lines under a closing "Regards,", but no further sentence."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    for index in reversed(filled[1:][-_SIGNATURE_LINES:]):
        if _SIGN_OFF.match(lines[index]):
            return index + 1
        if _is_sentence(lines[index]):
            break
    return len(lines)


def _as_blocks(lines: list[Block], *, unwrap: bool) -> tuple[Block, ...]:
    filled: list[Block] = []
    for line in lines:  # a blank line ends no block
        kind = line.kind if line.text.strip() or not filled else filled[-1].kind
        filled.append(Block(kind, line.text.removeprefix(">") if kind == QUOTE else line.text))
    runs = [
        (kind, [line.text for line in run]) for kind, run in groupby(filled, attrgetter("kind"))
    ]
    return joined(
        Block(kind, "\n".join(_unwrapped(run) if unwrap and kind == PROSE else run))
        for kind, run in runs
    )


def _unwrapped(lines: list[str]) -> list[str]:
    paragraphs: list[list[str]] = []
    previous = ""
    for line in lines:
        if words := line.split():
            overflowed = len(previous) + len(words[0]) >= WRAP_COLUMN
            runs_on = words[0][0].islower() and previous[-1:] not in ".!?:" and len(previous) > 20
            wrapped = runs_on or (overflowed and len(previous) <= _WIDEST_WRAPPED_LINE)
            if previous and wrapped and not (LIST_ITEM.match(line) or _SIGN_OFF.match(line)):
                paragraphs[-1].extend(words)
            else:
                paragraphs.append(words)
        previous = line.rstrip()
    return [" ".join(words) for words in paragraphs]
