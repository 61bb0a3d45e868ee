"""Choose what a model is shown, so that the questions and their longest replies fit the budget.

One question has samples of the leading groups. The others have those groups' mentions and their
doubtful neighbours, in their sentences: all of them in a small workspace, and a sample in a large.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from suggestmine.assistant import questions
from suggestmine.assistant.known_cases import known_cases
from suggestmine.assistant.questions import TOKENS_OF_A_TITLE, TOKENS_TO_PLACE, Listed, tokens_in
from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.workspace.refinements import Backlog, Open, Quote

LEAST_BUDGET, LEAST_TOKENS_OF_A_MENTION = 8000, 20
_REQUEST = questions.CONTEXT - 50  # leaves room to say what was wrong with a reply
_MOST_NEEDS, _TOKENS_FOR_EACH_NEED = 40, 190
_SHARE_FOR_LISTING = 0.3
_MOST_GROUPS, _MOST_SAMPLES = 250, 14
_PHRASE_CHARS, _CONTEXT_CHARS, _SAMPLE_CONTEXT = 160, 110, 24
_DOUBT = 0.1  # how far under the pack's floor a group's neighbours reach
_WEIGHT_OF_DOUBT, _DOUBTFUL_FOR_EACH_MENTION = 0.1, 1
_OUR_SIGNS = str.maketrans("[]|", "()/")

Quoting = Callable[[Sequence[Open]], dict[Open, Quote]]


@dataclass(frozen=True)
class Material:
    """The vectors are centred."""

    backlog: Backlog
    vectors: Floats  # of its mentions
    known_centres: Floats
    floor: float
    doubtful: dict[
        Open, float
    ]  # the main mentions of sentences under the threshold, with their doubt
    doubtful_vectors: Floats
    quoting: Quoting


@dataclass
class Batch:
    lines: list[str] = field(default_factory=list)
    mentions: list[Open] = field(default_factory=list)  # as the lines number them

    @property
    def tokens(self) -> int:
        return tokens_in("\n".join(self.lines)) + TOKENS_TO_PLACE * len(self.mentions)


@dataclass(frozen=True)
class Agenda:
    groups: list[str]  # the ids of those in the listing, in its order
    listing: questions.Question[list[Listed]] | None
    batches: list[Batch]
    concerned: set[str]  # the mentions in and near the leading groups, shown or not
    texts: list[str]  # every line that has users' words
    most_tokens: int


def draw_up(material: Material, budget: int) -> Agenda:
    backlog, quoting = material.backlog, material.quoting
    titles = [need.title for need in backlog.known]
    size = min(_REQUEST, int(_SHARE_FOR_LISTING * budget))
    most = min(_MOST_NEEDS, size // _TOKENS_FOR_EACH_NEED)
    about = (titles, backlog.themes, most, backlog.language)
    room = size - questions.listing([""], *about).most_tokens
    leading = _leading_groups(backlog)
    samples = _fitting(_sample_lines(leading, backlog.mentions, quoting), room)
    groups = list(leading)[: len(samples)]
    listing = questions.listing(samples, *about) if samples else None

    sums = [material.vectors[leading[group]].sum(axis=0) for group in groups]
    if not (sums or titles):
        return Agenda([], None, [], set(), [], 0)
    centres = unit_rows(np.array([*material.known_centres, *sums]))
    concerned, others = _by_concern(material, centres, groups)
    ranked = [*concerned, *others, *_worth_a_look(material, centres[: len(titles) + most])]
    spent = known_cases().most_tokens + (listing.most_tokens if listing else 0)
    heading = questions.placing(titles, [""], 0, {}).most_tokens
    heading += most * TOKENS_OF_A_TITLE if listing else 0
    batches = _affordable(ranked, quoting, budget - spent, heading)
    texts = [*samples, *(line for batch in batches for line in batch.lines)]
    spent += sum(heading + batch.tokens for batch in batches)
    return Agenda(groups, listing, batches, {m.key for m in concerned}, texts, spent)


def _leading_groups(backlog: Backlog) -> dict[str, list[int]]:
    """Rows of the mentions, by group, most people first. None, if no two people agree."""
    known, rows = {need.group_id for need in backlog.known}, defaultdict(list)
    for row, mention in enumerate(backlog.mentions):
        if mention.group_id and mention.group_id not in known:
            rows[mention.group_id].append(row)
    people = {group: sum(backlog.mentions[r].people for r in own) for group, own in rows.items()}
    ranked = sorted(rows, key=lambda group: (-people[group], group))[:_MOST_GROUPS]
    return {group: rows[group] for group in ranked} if sum(people.values()) > 1 else {}


def _sample_lines(
    leading: dict[str, list[int]], mentions: Sequence[Open], quoting: Quoting
) -> Iterator[str]:
    """Keys are hashes, so the first few of a group are a fair sample."""
    for number, rows in enumerate(leading.values(), 1):
        own = sorted((mentions[row] for row in rows), key=lambda m: (-m.people, m.key))
        count = min(_MOST_SAMPLES, math.ceil(2.5 * math.sqrt(len(own))))
        quotes = quoting(own[:count]).values()
        phrases = dict.fromkeys(map(_sample, quotes))
        yield f"{number} ({sum(mention.people for mention in own)}) {' | '.join(phrases)}"


def _sample(quote: Quote) -> str:
    """A word or two say little alone, and get their neighbours."""
    text, start, end = quote[:3]
    if len(text[start:end].split()) > 2:
        return _flat(text[start:end][:_PHRASE_CHARS])
    around = _cut(text[:start], 0, _SAMPLE_CONTEXT), _cut(text[end:], _SAMPLE_CONTEXT, 0)
    return _flat(text[start:end][:_PHRASE_CHARS].join(around))


def _fitting(lines: Iterator[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if (room := room - tokens_in(line) - 2) < 0:
            break
        kept.append(line)
    return kept


def _by_concern(
    material: Material, centres: Floats, groups: Sequence[str]
) -> tuple[list[Open], list[Open]]:
    """The mentions in or near a leading group, in no order of nearness, so that the first of them
    are a fair sample; and the others, nearest first."""
    backlog, reach = material.backlog, material.floor - _DOUBT
    leading = {*groups, *(need.group_id for need in backlog.known)}
    nearness = dict(zip(backlog.mentions, (material.vectors @ centres.T).max(axis=1), strict=True))
    concerned = {m for m, near in nearness.items() if m.group_id in leading or near >= reach}
    return (
        sorted(concerned, key=lambda mention: (-mention.people, mention.key)),
        sorted(nearness.keys() - concerned, key=lambda mention: (-nearness[mention], mention.key)),
    )


def _worth_a_look(material: Material, centres: Floats) -> list[Open]:
    """The sentences under the threshold that are likeliest to raise a leading need after all."""
    merit = (material.doubtful_vectors @ centres.T).max(axis=1)
    merit += _WEIGHT_OF_DOUBT * np.log(list(material.doubtful.values()))
    count = _DOUBTFUL_FOR_EACH_MENTION * len(material.backlog.mentions)
    doubtful = list(material.doubtful)
    return [doubtful[row] for row in np.argsort(-merit, kind="stable")[:count]]


def _affordable(ranked: list[Open], quoting: Quoting, budget: int, heading: int) -> list[Batch]:
    """As many of the first as fit."""
    count = min(len(ranked), max(0, budget) // LEAST_TOKENS_OF_A_MENTION)
    quotes = list(quoting(ranked[:count]).items())
    while True:
        batches = _batches(quotes[:count], _REQUEST - heading)
        cost = sum(heading + batch.tokens for batch in batches)
        if not batches or cost <= budget:
            return batches
        count = min(count - 1, count * budget // cost)


def _batches(quotes: list[tuple[Open, Quote]], room: int) -> list[Batch]:
    """In reading order, a line for each passage, so that its sentences explain each other."""
    ordered = sorted(quotes, key=lambda item: (item[1].question, item[1].place, item[0].key))
    batches, used, asked = [Batch()], 0, ""
    for _, passage in groupby(ordered, lambda item: item[1].place[0]):
        for own in _runs(list(passage), room):
            question = own[0][1].question
            heading = f"(Asked: {_flat(question[:_PHRASE_CHARS]) or 'nothing'})"
            cost = tokens_in(_line([q for _, q in own], 100)) + 2 + TOKENS_TO_PLACE * len(own)
            if batches[-1].mentions and used + cost + tokens_in(heading) + 2 > room:
                batches, used, asked = [*batches, Batch()], 0, ""
            if question != asked:
                batches[-1].lines.append(heading)
                used, asked = used + tokens_in(heading) + 2, question
            batches[-1].lines.append(_line([q for _, q in own], len(batches[-1].mentions) + 1))
            batches[-1].mentions += [mention for mention, _ in own]
            used += cost
    return [batch for batch in batches if batch.mentions]


def _runs(own: list[tuple[Open, Quote]], room: int) -> list[list[tuple[Open, Quote]]]:
    """A passage's mentions, in parts that each fit a request."""
    cost = tokens_in(_line([quote for _, quote in own], 100)) + TOKENS_TO_PLACE * len(own)
    if len(own) == 1 or cost <= room // 2:
        return [own]
    return _runs(own[: len(own) // 2], room) + _runs(own[len(own) // 2 :], room)


def _line(quotes: Sequence[Quote], first: int) -> str:
    """Their sentences, with each mention marked and numbered, and long stretches cut."""
    pieces = []
    for _, same in groupby(enumerate(quotes, first), lambda item: item[1].place[:2]):
        sentence, done = "", 0
        for number, quote in same:
            before = quote.text[done : quote.start]
            kept = _cut(before, _CONTEXT_CHARS // 2 if done else 0, _CONTEXT_CHARS)
            phrase = _cut(quote.text[quote.start : quote.end], _PHRASE_CHARS, 0)
            sentence += f"{kept}[{number} {phrase}]"
            done = max(done, quote.end)
        pieces.append(sentence + _cut(quote.text[done:], _CONTEXT_CHARS, 0))
    return " ".join(" ".join(pieces).split())


def _cut(text: str, head: int, tail: int) -> str:
    if len(text) > head + tail:
        text = f"{text[:head].rsplit(' ', 1)[0]}…{text[len(text) - tail :].split(' ', 1)[-1]}"
    return text.translate(_OUR_SIGNS)


def _flat(text: str) -> str:
    """Users' words can't pass for another line or mention."""
    return " ".join(text.translate(_OUR_SIGNS).split())
