"""The thing that a sentence asks for, without the asking: always a slice of the sentence."""

import re
from functools import lru_cache

from suggestmine.text.normalise import words

_FUNCTION_WORDS = """
    a about again all also am an and any anything app are as at be because been being better but by
    can could did do does even for from get great had has have he her here him his how i i'd i'm
    i've if in into is it it's its just like make maybe me might much my nice of on one or our out
    please really she should so some something soon still such than thank thanks that that's the
    their them then there there's these they thing things this those to too up us very was we were
    what when which who will wish with would you your able ability add added feature fix issue need
    needs option possible problem way after always before can't cannot cant didn't doesn't doesnt
    don't dont every how however isn't many more most never no not now off only other over same use
    used using want well where while why without won't"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_TURNING_WORDS = """
    no not never can't cannot cant didn't doesn't doesnt don't dont isn't won't without more too
    off up out"""
_IDLE_WORDS = FUNCTION_WORDS - set(_TURNING_WORDS.split())


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})".replace("_", " ")


_VERY = f"(?:{_any_of('also really very so much even just still definitely super highly')} ){{0,3}}"
_GOOD = _any_of(
    "nicer? great good helpful useful cool better awesome amazing perfect handy welcome ideal "
    "fun lovely wonderful fantastic beneficial appreciated"
)
_WOULD_BE_GOOD = f"(?:would|will|might|['’]d) {_VERY}(?:be|have been) {_VERY}{_GOOD}"
_SOMEONE = _any_of("i we you you_guys they u there it the_app")
_SOMEONE_COULD = f"(?:{_SOMEONE} {_any_of('could can would was were had')} (?:be )?)"
_TO_HAVE = "to (?:have |see |be able to )?"
_COMPLAINT = _any_of("suggestion request complaint problem issue gripe downside tip wish hope")
_WAYS_TO_ASK = (
    f"{_WOULD_BE_GOOD},? (?:{_TO_HAVE}|if {_SOMEONE_COULD}?)",
    f"(?:would|['’]d) {_VERY}(?:like|love|prefer) (?:{_TO_HAVE}|(?:it )?if {_SOMEONE_COULD}?)?",
    f"(?:wish|hope|if only) (?!is |was |would be |list)(?:that )?{_SOMEONE_COULD}?",
    "(?:can|could) (?:you|u|we) (?:guys )?(?:please )?(?:have |get )?",
    f"(?:you|they) {_VERY}(?:should|need to|ought to) {_VERY}",
    f"there {_VERY}(?:should|needs to) be ",
    f"(?:i|we) (?:would )?{_VERY}(?:suggest|recommend) (?!(?:it|this|them) )(?:that )?",
    f"{_COMPLAINT}(?: is| was| would be|:) (?:that |to )?",
    f"any chance (?:of |{_SOMEONE_COULD})",
    "(?:please|pls|plz|kindly),? ",
)
_ASKING = re.compile(rf"\b(?:{'|'.join(_WAYS_TO_ASK)})", re.IGNORECASE)
_FILLER = _any_of(
    "also and but however so plus maybe perhaps just please unfortunately sadly otherwise "
    "i_think i_feel"
)
_OPENER = re.compile(rf"\W{{0,4}}(?:{_FILLER},? )+", re.IGNORECASE)
_CLOSER = re.compile(
    rf"[ ,](?:{_WOULD_BE_GOOD}|please|thanks|thank you)(?: too| though| as well)?\W*$",
    re.IGNORECASE,
)
_PRAISE = _any_of(
    "love like great good nice excellent fine ok okay friendly clean well comfortable quiet "
    "pleasant spacious decent helpful adequate best happy"
)
_PRAISE_THEN_BUT = re.compile(
    rf"\b{_PRAISE}\b.{{0,80}}?\b(?:but|however|although|except),? ", re.IGNORECASE
)
_CUE = _any_of("should needs? could would wish please hope avoid try")
_BUT_THEN_CUE = re.compile(
    rf"(?:\b(?:but|however),?| [-–]) (?=.{{0,60}}?\b{_CUE}\b)", re.IGNORECASE
)
_AROUND_WORDS = ".,;:!?…\"'“”()-–—*"
_MAX_CHARS, _GIST_WORDS = 2000, 12


@lru_cache(maxsize=10_000)
def content_words(text: str) -> frozenset[str]:
    """Cut to five letters, so that "export" and "exporting" count as one."""
    return frozenset(w.removesuffix("s")[:5] for w in words(text) if w not in FUNCTION_WORDS)


def gist(phrase: str) -> str:
    """The words that the encoder reads. They group as well as the whole, at half the cost."""
    tokens = (token.strip(_AROUND_WORDS) for token in phrase.replace("’", "'").split())
    telling = [token for token in tokens if token and token.lower() not in _IDLE_WORDS]
    return " ".join(telling[:_GIST_WORDS]) or phrase


@lru_cache(maxsize=50_000)
def core_phrase(sentence: str) -> str:
    """From "Love it, but please add a dark mode!" this takes "add a dark mode"."""
    phrase = sentence[:_MAX_CHARS]
    for cut in (_PRAISE_THEN_BUT.search, _after_preamble, _ASKING.search, _OPENER.match):
        if (match := cut(phrase)) and _stands_alone(phrase[match.end() :], phrase[: match.start()]):
            phrase = phrase[match.end() :]
    if (match := _CLOSER.search(phrase)) and content_words(phrase[: match.start()]):
        phrase = phrase[: match.start()]
    stray = ")" if "(" not in phrase else ""  # its partner went with the preamble
    return phrase.strip(f" \t\r\n.,;:!?…{stray}") or sentence


def asks(text: str) -> bool:
    return bool(re.search(rf"(?i)\b{_CUE}\b", text))


def _after_preamble(phrase: str) -> re.Match[str] | None:
    """The "but" or dash that the asking follows, if nothing was asked before it."""
    match = _BUT_THEN_CUE.search(phrase)
    if not match or asks(phrase[: match.start()]):
        return None
    return match if len(content_words(phrase[match.end() :])) > 2 else None


def _stands_alone(rest: str, before: str) -> bool:
    """In "the old layout was clearer, please bring it back", the end needs the start."""
    points_back = {"it", "this", "that", "them", "one"} & set(words(rest)[:4])
    if content_words(before) and points_back:
        return len(content_words(rest)) >= 3
    return bool(content_words(rest))
