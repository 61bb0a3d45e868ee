"""Decide what each column of a table is for."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from suggestmine.readers.core.log import list_names
from suggestmine.readers.core.read_options import ROLES
from suggestmine.readers.core.values import as_link, as_rating
from suggestmine.readers.tables import names
from suggestmine.readers.tables.profile import Profile
from suggestmine.readers.tables.table import Table
from suggestmine.text.dates import parse_time

_POST_FLAGS = ("accepted", "staff", "private", "public")
# Questions about the respondent, whose short answers are typed but ask for nothing.
_ABOUT_RESPONDENT = re.compile(
    r"\bhow (?:many|long|old|often)\b|\byour (?:\w+ )?(?:role|job|title|age|gender|company|"
    r"organi[sz]ation|country|department|occupation)\?|"
    r"\bwhat is your \w* ?role|\bindustr(?:y|ies)\b",
    re.IGNORECASE,
)


@dataclass
class Columns:
    """Column names by purpose. `title` is one of `text`."""

    text: list[str]
    title: str | None
    questions: dict[str, str]
    roles: dict[str, str]
    segments: list[str]
    left_out: list[str]


def choose_columns(table: Table, sample: list[dict[str, str]]) -> Columns:
    """Flags come first, then what the layout knows, then names and cells."""
    return _Chooser(table, sample).choose()


class _Chooser:
    def __init__(self, table: Table, sample: list[dict[str, str]]) -> None:
        self.source, self.hints, self.sample = table.source, table.hints, sample
        self.options = table.source.options
        cells: dict[str, list[str]] = {name: [] for name in table.names or ()}
        for row in sample:
            for name, cell in row.items():
                cells.setdefault(name, []).append(cell)
        self.names = list(cells)
        self.profiles = {name: Profile(column) for name, column in cells.items()}
        self.distinct_rows = len({tuple(row.values()) for row in sample})
        asked = sum(map(names.is_question, self.names))
        self.survey = self.hints.survey or asked > len(self.names) / 3
        self.roles: dict[str, str] = {}

    def choose(self) -> Columns:
        text = list(dict.fromkeys(self._named(name, "--text") for name in self.options.text))
        self._assign_roles(taken=text or self.hints.text)
        free = [name for name in self.names if name not in self.roles.values()]
        usable = [name for name in free if not self._is_left_out(name)]
        text = text or self._guess_text(usable)
        if not text:
            raise self.source.error(
                f"no column holds free text. Found: {list_names(self.names, 12)}. "
                "Pick one with --text."
            )
        title = next((name for name in text if names.is_title(name) and len(text) > 1), None)
        rest = [name for name in free if name not in text and self.profiles[name].filled]
        segments = [name for name in rest if name in usable and self.profiles[name].is_short]
        questions = {name: q for name in text if names.is_question(q := name.strip())}
        return Columns(
            text=sorted(text, key=lambda name: name != title),
            title=title,
            questions=questions | self.hints.questions,
            roles=self.roles,
            segments=segments,
            left_out=[name for name in rest if name not in segments],
        )

    def _named(self, wanted: str, flag: str) -> str:
        """The column that a flag means: by name, by its question, or by the end of its path."""
        key = names.key_of(wanted)
        spellings: list[Callable[[str], bool]] = [
            lambda name: name == wanted,
            lambda name: names.key_of(name) == key,
            lambda name: names.key_of(self.hints.questions.get(name, name)) == key,
            lambda name: names.key_of(name.rpartition(".")[2]) == key,
            lambda name: names.key_of(name) == f"column{key}",
        ]
        for matches in spellings if key else spellings[:1]:
            if found := next(filter(matches, self.names), None):
                return found
        raise self.source.error(
            f'no column "{wanted}". Found: {list_names(self.names, 12)}. Pick one with {flag}.'
        )

    def _assign_roles(self, taken: list[str]) -> None:
        given = {role: name for role in ROLES if (name := getattr(self.options, role)) is not None}
        self.roles = {
            role: self._named(name, f"--{role.replace('_', '-')}")
            for role, name in given.items()
            if name
        }
        for role in ("thread", *ROLES, *_POST_FLAGS, "question"):
            needs_thread = role in ("reply_to", *_POST_FLAGS) and "thread" not in self.roles
            if role in given or role in self.roles or needs_thread:
                continue
            free = [name for name in self.names if name not in (*taken, *self.roles.values())]
            found = self.hints.roles[role] if role in self.hints.roles else self._guess(role, free)
            if found in self.names and found is not None:
                self.roles[role] = found

    def _guess(self, role: str, free: list[str]) -> str | None:
        ranks = {name: rank for name in free if (rank := names.role_rank(role, name)) is not None}
        candidates = sorted(ranks, key=ranks.__getitem__)
        candidates += [name for name in free if self._hints_at(role, name)]
        return next((name for name in candidates if self._fits(role, name)), None)

    def _hints_at(self, role: str, name: str) -> bool:
        """A weaker sign than a well-known name."""
        words, profile = names.words_of(name), self.profiles[name]
        if self._is_left_out(name):
            return False
        if role == "time":
            dated = {"date", "time", "timestamp", "created", "updated", "submitted"} & set(words)
            return (
                bool(dated) or profile.share(lambda cell: re.match(r"\d+[-/.]\d+[-/]", cell)) == 1
            )
        if role == "id":
            return name == "column 1" and profile.mean_words == 1 and len(self.names) > 1
        if role == "rating":
            return len(words) <= 3 and words[:1] in (("rating",), ("stars",))
        return role == "question" and len(words) == 2 and words[-1] == "question"

    def _fits(self, role: str, name: str) -> bool:
        profile = self.profiles[name]
        tests: dict[str, Callable[[], bool]] = {
            "id": lambda: (
                "thread" in self.roles
                or len(profile.counts) >= 0.8 * min(profile.filled, self.distinct_rows)
            ),
            "author": lambda: (
                not profile.is_contact
                and profile.mean_words < 5
                and name not in self.hints.left_out
                and not (self.survey and names.is_personal(name))
            ),
            "time": lambda: profile.share(parse_time) >= 0.6,
            "rating": lambda: profile.share(lambda cell: _is_rating(cell, name)) >= 0.6,
            "link": lambda: profile.share(as_link) >= 0.6,
            "thread": lambda: profile.mean_words < 15 and len(self.names) > 1,
            "question": lambda: self._is_question_column(name),
        }
        return profile.filled > 0 and tests.get(role, lambda: profile.mean_words < 3)()

    def _is_question_column(self, name: str) -> bool:
        """A survey's few questions, beside their answers. Customers' own questions are text."""
        profile = self.profiles[name]
        others = [other for other in self.names if other != name]
        answered = any(names.is_body(other) or names.is_weak_body(other) for other in others)
        return answered and profile.is_wordy and len(profile.counts) <= max(30, profile.filled / 10)

    def _is_left_out(self, name: str) -> bool:
        profile = self.profiles[name]
        if name in self.hints.left_out or profile.is_contact:
            return True
        wording = self.hints.questions.get(name, name)
        # "What do you think of our location?" and "Email feedback" ask for no one's address.
        asks_opinion = names.is_body(wording) or (
            names.is_question(wording) and profile.mean_words >= 4 and not profile.is_names
        )
        return names.is_reply(name) or (names.is_personal(wording) and not asks_opinion)

    def _guess_text(self, usable: list[str]) -> list[str]:
        known = [name for name in usable if name in self.hints.text]
        if self.hints.only_text:
            return known
        wordy = [
            name
            for name in usable
            if name not in self.hints.not_text
            and (self.profiles[name].is_wordy or not self.profiles[name].filled)
        ]
        wordy = [name for name in wordy if self.hints.survey or not names.is_about_a_thing(name)]
        titles = [name for name in wordy if names.is_title(name)]
        others = [name for name in wordy if name not in titles]
        bodies = [name for name in others if self._is_named_body(name)]
        chosen = {*known, *bodies, *(n for n in others if self._is_free_text(n, bool(bodies)))}
        if not any(self.profiles[name].filled for name in chosen):
            chosen.update(self._last_resort(others or titles, usable))
        chosen.update(name for name in titles if self._is_own_title(name, chosen))
        return self._without_copies([name for name in self.names if name in chosen])

    def _is_named_body(self, name: str) -> bool:
        profile = self.profiles[name]
        if names.is_question(name) or not names.is_body(name):
            return False
        return not (profile.is_choice and profile.mean_words < 2.5)

    def _is_free_text(self, name: str, has_body: bool) -> bool:
        profile = self.profiles[name]
        wording = self.hints.questions.get(name, name)
        if not profile.filled or profile.is_choice:
            return False
        if len(profile.counts) == 1 and profile.share(lambda cell: cell in name):
            return False  # a tick box, which repeats its label when ticked
        if self.survey or names.is_question(wording):
            if _ABOUT_RESPONDENT.search(wording) or profile.is_names:
                return profile.mean_words >= 5
            return profile.mean_words >= (1.2 if names.is_question(wording) else 2)
        if has_body and names.key_of(name) in ("response", "responsetext", "answer"):
            return False
        if names.is_weak_body(name):
            return profile.mean_words >= 3 and not profile.is_names
        return profile.mean_words >= (5 if has_body else 4) and not profile.is_names

    def _last_resort(self, wordy: list[str], usable: list[str]) -> list[str]:
        """Where nothing looks typed, the best-named column, or else the longest."""
        named = [name for name in self.names if names.is_body(name) and name in usable]
        named += [name for name in wordy if names.is_weak_body(name) and not self.survey]
        replies = [name for name in self.names if names.key_of(name) in ("reply", "replytext")]
        shortest = 1 if len(self.names) == 1 else 3
        long = [name for name in wordy if self.profiles[name].mean_words >= shortest]
        if self.hints.survey:
            long = []
        longest = sorted(long, key=lambda name: -self.profiles[name].mean_words)
        return (named or longest or replies)[:1]

    def _is_own_title(self, title: str, bodies: set[str]) -> bool:
        """Sites that have no title box fill one in from the product's name."""
        if "thread" in self.roles:
            return True
        most_bodies = max((len(self.profiles[name].counts) for name in bodies), default=0)
        profile = self.profiles[title]
        if profile.filled > 20 and len(profile.counts) < 0.1 * min(most_bodies, profile.filled):
            return False
        labels = [name for name in self.names if name != title and name not in bodies]
        titled = [row for row in self.sample[:300] if row.get(title, "").strip()]
        echoes = sum(_echoes(row[title], [row.get(name, "") for name in labels]) for row in titled)
        return echoes <= 0.7 * len(titled)

    def _without_copies(self, text: list[str]) -> list[str]:
        """Exports often hold a text twice, as "body" and "body_html" or "text_clean"."""
        if self.survey:
            return text
        kept: list[str] = []
        for name in sorted(text, key=lambda name: (names.is_title(name), len(name))):
            if not any(self._is_copy(name, other) for other in kept):
                kept.append(name)
        return [name for name in text if name in kept]

    def _is_copy(self, name: str, other: str) -> bool:
        pairs = [(row[name], row.get(other, "")) for row in self.sample[:100] if row.get(name)]
        same = sum(_bare(first) == _bare(second) for first, second in pairs)
        return same > 0.8 * len(pairs) > 0


def _is_rating(cell: str, name: str) -> bool:
    rating = as_rating(cell)
    # A "score" is as often a count of votes.
    return rating is not None and 0 <= rating <= (10 if "score" in name.lower() else 100)


def _echoes(title: str, labels: list[str]) -> bool:
    key = names.key_of(title)
    return any(len(label) >= 5 and label in key for label in map(names.key_of, labels))


def _bare(text: str) -> str:
    return re.sub(r"<[^<>]*>|&\w+;|\W", "", text[:2000]).lower()[:200]
