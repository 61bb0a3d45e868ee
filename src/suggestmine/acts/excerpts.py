"""The part of a post that the models read: a bounded number of its own sentences."""

import re
from dataclasses import dataclass

from suggestmine.records import Thread
from suggestmine.text.sentences import Span, sentence_spans

# What a post does shows at its start and its end, so a long one costs no more than these.
_HEAD_CHARS, _TAIL_CHARS = 1500, 500
_KEY_SENTENCE_WORDS = 28
_KEY_SENTENCE_CHARS = 200
_SUBJECT_CHARS = _SIGNATURE_CHARS = 200

_REPLY_MARK = re.compile(r"\s*(?:re\s*:\s*)+", re.IGNORECASE)
_REPEATED_START = re.compile(r"(\S.{6,80}?)\s+(?=\1)")
_NOT_OWN_WORDS = re.compile(r"^```.*?(?:^```|\Z)|^>[^\n]*", re.MULTILINE | re.DOTALL)
_SIGNATURE_RULE = re.compile(r"[*_=~-]{5,}")
_TAG = re.compile(r"</?(?:a|img|p|br|div|span|font|b|i|em|strong|object|param|embed)\b[^<>]*>")
_GREETING = re.compile(r"(?:hi|hello|hey|dear)(?:\W+\w+){0,2}\W*", re.IGNORECASE)
LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$[^$\s](?:[^$\n]{0,200}[^$\s])?\$(?!\d)")
_MENTION = re.compile(r"(?<!\w)@[\w.-]+[:,]?")


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span | None  # into the post's text; None for the title that an opening post borrows
    text: str  # with links, formulas and names, which only say the topic, replaced


@dataclass(frozen=True, slots=True)
class Excerpt:
    sentences: tuple[Sentence, ...]
    key: tuple[int, ...]  # the few sentences that are worth the encoder's time

    @property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)

    def key_texts(self) -> list[str]:
        return [_clipped(self.sentences[index].text) for index in self.key]


def read_excerpt(thread: Thread) -> list[Excerpt]:
    """An excerpt of each post of the thread."""
    if not thread.posts:
        return []
    subject = thread.title or thread.posts[0].text
    found = []
    for index, post in enumerate(thread.posts):
        opens = index == 0 and thread.has_opening
        text = _NOT_OWN_WORDS.sub(lambda match: "\n" * len(match[0]), post.text)  # offsets hold
        start = 0 if opens else _body_start(text, subject)
        sentences = _sentences(text[: _body_end(text, start)].rstrip(), start)
        if opens and thread.title and not post.text.startswith(thread.title):
            sentences.insert(0, Sentence(None, _masked(thread.title[:_SUBJECT_CHARS])))
        found.append(Excerpt(tuple(sentences), _key_sentences(sentences)))
    return found


def _body_start(text: str, subject: str) -> int:
    """Skip a subject line that a forum put before the post: "Re: title", or its first words."""
    mark = _REPLY_MARK.match(text)
    if mark is None:
        repeat = _REPEATED_START.match(text[:_SUBJECT_CHARS])
        return repeat.end() if repeat else 0
    start = end = mark.end()
    for ours, theirs in zip(text[start : start + _SUBJECT_CHARS], subject, strict=False):
        if ours != theirs:
            break
        end += 1
    if text.startswith("...", end):
        return end + 3
    if text[end : end + 1].strip():  # the match stopped inside a word of the body
        return max(start, text.rfind(" ", start, end))
    return end


def _body_end(text: str, start: int) -> int:
    """Leave out a short signature under a ruled line."""
    rule = _SIGNATURE_RULE.search(text, max(start, len(text) - _SIGNATURE_CHARS))
    return rule.start() if rule and text[start : rule.start()].strip() else len(text)


def _sentences(text: str, start: int) -> list[Sentence]:
    def spans(first: int, last: int) -> list[Span]:
        return [(first + a, first + b) for a, b in sentence_spans(text[first:last])]

    start = max(start, len(text) - len(text.lstrip()))
    if len(text) - start <= _HEAD_CHARS + _TAIL_CHARS:
        kept = spans(start, len(text))
    else:  # each cut falls inside a sentence, which is dropped
        head, tail = spans(start, start + _HEAD_CHARS), spans(len(text) - _TAIL_CHARS, len(text))
        kept = (head[:-1] or head) + (tail[1:] or tail)
    sentences = [Sentence((a, b), _masked(text[a:b])) for a, b in kept]
    if len(sentences) > 1 and _GREETING.fullmatch(sentences[0].text):
        del sentences[0]
    return sentences


def _masked(text: str) -> str:
    plain = _MENTION.sub("@", _FORMULA.sub("x", LINK.sub("URL", _TAG.sub(" ", text))))
    return " ".join(plain.replace("’", "'").split())


def _key_sentences(sentences: list[Sentence]) -> tuple[int, ...]:
    """The first two, the first later question, and the last that is more than a signature."""
    later = range(2, len(sentences))
    question = [index for index in later if "?" in sentences[index].text][:1]
    closing = [index for index in later if sentences[index].text.count(" ") >= 2][-1:]
    return tuple(sorted({*range(min(2, len(sentences))), *question, *closing}))


def _clipped(text: str) -> str:
    words = text.split()
    if len(words) > _KEY_SENTENCE_WORDS:
        tail = _KEY_SENTENCE_WORDS // 4
        words = words[: _KEY_SENTENCE_WORDS - tail] + words[-tail:]
    return " ".join(words)[:_KEY_SENTENCE_CHARS]
