"""Split text into sentences, as character offsets into it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from suggestmine.text.normalise import encodable
from suggestmine.text.scripts import UNSPACED

Span = tuple[int, int]

# sentencex scans for quote and bracket pairs; bounded pieces keep that linear on any input.
_MAX_PIECE_CHARS = 4000
# Longer than any real sentence: the rest is a run-on that would be useless as a quote.
MAX_SENTENCE_CHARS = 600

# A shorter line than this was ended on purpose, not wrapped.
_WRAP_MIN_CHARS = 55
_LINE = re.compile(r"[^\r\n]+")
_BULLET = re.compile(r"(?:[-*•+>]+|\(?\d{1,2}[.)])\s+")
_FACE = r"[\U0001f600-\U0001f64f\U0001f910-\U0001f92f\U0001f970-\U0001f97a]"
_EMOJI = r"[\U0001f300-\U0001faff\u2600-\u26ff\u2728\u2764\ufe0f\u200d]"
_EMOTICON = re.compile(r"(?<!\d)[:;=]['-]?[()]+(?!\w)")
# Stops that sentencex doesn't know. A picture may be a word ("the 🔍 icon"), but a face seldom is.
_CHAT_STOP = re.compile(
    rf"(?<=[^\W_])[!?]+(?=[^\W\d_]+(?:[\s,!'’]|\.?$))"
    rf"|(?:(?<!{_EMOJI})(?={_EMOJI}*?{_FACE}){_EMOJI}++|{_EMOTICON.pattern}) *(?=[^\W_])"
    rf"|(?<!{_EMOJI}){_EMOJI}++ *(?=[A-Z])"
)
# These need no space after them, and nor does a full stop between letters of a script without any.
_OTHER_STOP = re.compile(
    rf"[。｡！？؟۔।॥։።။។][。｡！？؟!?]*[」』）】”’)]*|(?<=[{UNSPACED}])[.．!?]+(?=[{UNSPACED}])"
)
# Most sentences have none of these, and so need no search for emoticons or those stops.
_CHAT_SIGN = re.compile(rf"[!?][^\W\d_]|[:;=]['-]?[()]|{_EMOJI}")
_GAPS = (". ", "! ", "? ", "; ", "；", "؛", ", ", "，", "、", "،", " ")
_WORD_CHAR = re.compile(r"[^\W_]")


def sentence_spans(text: str) -> list[Span]:
    """Offsets of each sentence that holds a letter or digit, without outer space or bullet."""
    spans: list[Span] = []
    for line in _unwrapped_lines(text):
        for start, end in _bounded(text, line, _MAX_PIECE_CHARS):
            for sentence in _split_piece(text, start, end):
                spans.extend(_bounded(text, sentence, MAX_SENTENCE_CHARS))
    trimmed = (_trim(text, span) for span in spans)
    return [(start, end) for start, end in trimmed if _WORD_CHAR.search(text, start, end)]


def split_sentences(text: str) -> list[str]:
    """The sentences themselves, or the whole text where it has none."""
    return [text[start:end] for start, end in sentence_spans(text)] or [text]


def _unwrapped_lines(text: str) -> list[Span]:
    """Lines, with those joined that an editor wrapped in the middle of a sentence."""
    lines: list[Span] = []
    last_length = 0
    for match in _LINE.finditer(text):
        start, end = match.span()
        wrapped = (
            last_length >= _WRAP_MIN_CHARS
            and text[lines[-1][1] : start] in ("\n", "\r", "\r\n")
            and text[lines[-1][1] - 1] not in ".!?:"
            and text[start].islower()
        )
        lines.append((lines.pop()[0] if wrapped else start, end))
        last_length = end - start
    return lines


def _split_piece(text: str, start: int, end: int) -> Iterator[Span]:
    start, end = _trim(text, (start, end))
    # sentencex never splits inside quotes, so a review that is quoted whole would stay whole.
    inset = 1 if end - start > 2 and text[start] == text[end - 1] == '"' else 0
    piece = encodable(text[start + inset : end - inset])
    # The bracket of ":(" would keep all up to the next ":)" in one sentence.
    is_chatty = _CHAT_SIGN.search(piece)
    masked = _EMOTICON.sub(lambda face: "~" * len(face[0]), piece) if is_chatty else piece
    ends = (boundary["end_index"] for boundary in get_sentence_boundaries("en", masked)[:-1])
    cuts = {cut for index in ends if _is_real_gap(text, cut := start + inset + index)}
    if is_chatty:
        cuts.update(start + inset + index for index in _chat_stops(piece))
    if not piece.isascii():
        cuts.update(start + inset + stop.end() for stop in _OTHER_STOP.finditer(piece))
    return pairwise([start, *sorted(cuts), end])


def _chat_stops(piece: str) -> Iterator[int]:
    for stop in _CHAT_STOP.finditer(piece):
        before = piece[: stop.start()].rsplit(maxsplit=1)
        if stop[0][0] in "!?":
            if "/" not in before[-1]:  # as in a web address
                yield stop.end()
        elif len(before) > 1:  # not "I ❤️ Notes"
            yield stop.end()


def _is_real_gap(text: str, position: int) -> bool:
    """With no space after the stop, only "word.Word" is one: not "app.js" or "3.x"."""
    before, after = text[position - 1], text[position : position + 2]
    return before.isspace() or before in "!?" or after[:1].isspace() or after.istitle()


def _bounded(text: str, span: Span, limit: int) -> Iterator[Span]:
    """Cover the span with pieces of at most `limit` characters, cut at the best gap."""
    start, end = span
    while end - start > limit:
        earliest, latest = start + limit // 2, start + limit
        gaps = (text.rfind(gap, earliest, latest) for gap in _GAPS)
        cut = next((gap + 1 for gap in gaps if gap >= 0), latest)
        yield start, cut
        start = cut
    yield start, end


def _trim(text: str, span: Span) -> Span:
    start, end = span
    piece = text[start:end]
    end = start + len(piece.rstrip())
    start = min(end, start + len(piece) - len(piece.lstrip()))
    bullet = _BULLET.match(text, start, end)
    return (bullet.end() if bullet else start), end
