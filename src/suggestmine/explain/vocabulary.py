"""The words that can stand in a list of keywords."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from suggestmine.text.normalise import words
from suggestmine.text.scripts import UNSPACED

_LONGEST_WORD = 30
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_LISTED = """
    a about above after again against all almost also always am an and another any anyone anything
    are aren't around as at be because been before being below between both but by can can't cannot
    cant could couldn't did didn't didnt do does doesn't doesnt doing don't dont down during each
    either else etc even ever every few for from further get gets getting got had hadn't has hasn't
    have haven't having he he'd he'll he's her here hers herself him himself his how however i i'd
    i'll i'm i've if im in instead into is isn't it it'd it'll it's its itself ive just least less
    let let's like many may maybe me might more most much must my myself neither no nor not now of
    off on once one only onto or other others our ours ourselves out over own per please quite
    rather really same shall she she'd she'll she's should shouldn't since so some someone something
    still such than that that's the their theirs them themselves then there there's these they
    they'd they'll they're they've this those though through to too under until up upon us very via
    was wasn't we we'd we'll we're we've were weren't what what's when where whether which while who
    whom whose why will with within without won't would wouldn't yet you you'd you'll you're you've
    your yours yourself com http https www ll re ve nt n't lrb rrb youre
"""
FUNCTION_WORDS = frozenset(_LISTED.split())


@dataclass(frozen=True)
class Keyword:
    word: str
    score: float


def terms(text: str) -> list[str]:
    """Its words. In a script without spaces, each pair of neighbouring letters stands for one."""
    pairs = (a + b for run in _UNSPACED_RUN.findall(text) for a, b in pairwise(words(run)))
    return [*words(_UNSPACED_RUN.sub(" ", text)), *pairs]


def is_content_word(word: str) -> bool:
    """`word` is lower-cased. Names such as "g3" count; bare numbers don't."""
    return 1 < len(word) <= _LONGEST_WORD and word not in FUNCTION_WORDS and not word.isnumeric()


def best_first(scores: Mapping[str, float], top: int) -> list[Keyword]:
    """Those that score above zero; ties in alphabetical order."""
    ranked = sorted((-score, word) for word, score in scores.items() if score > 0)
    return [Keyword(word, -negated) for negated, word in ranked[:top]]
