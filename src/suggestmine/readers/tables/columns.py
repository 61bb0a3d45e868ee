"""Decide what each column of a table is for."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from suggestmine.readers.core.log import PERSONAL, REPLIES, UNUSED, list_names
from suggestmine.readers.core.read_options import ROLES
from suggestmine.readers.core.values import as_link, as_rating
from suggestmine.readers.tables import names
from suggestmine.readers.tables.glossary import in_english
from suggestmine.readers.tables.profile import MOST, Profile
from suggestmine.readers.tables.sample import Sample
from suggestmine.readers.tables.table import Table
from suggestmine.text.dates import parse_time

_POST_FLAGS = ("accepted", "staff")
_EXAMPLES = {"time": "2024-01-31", "rating": "a number"}
_NOUNS = {"time": ("date", "timestamp"), "rating": ("rating", "stars")}
_DATED = {*_NOUNS["time"], "time", "created", "updated", "submitted"}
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
    left_out: dict[str, str]  # column: why


def choose_columns(table: Table, sample: Sample) -> Columns:
    """Flags come first, then what the layout knows, then cells and names."""
    return _Chooser(table, sample).choose()


class _Chooser:
    def __init__(self, table: Table, sample: Sample) -> None:
        self.source, self.hints, self.sample = table.source, table.hints, sample.rows
        self.options = table.source.options
        self.profiles = {name: Profile(cells) for name, cells in sample.columns().items()}
        self.names = list(self.profiles)
        self.why: dict[str, str] = {}  # the reason for each column that is not mined
        asked = sum(map(names.is_question, self.names))
        self.survey = self.hints.survey or asked > len(self.names) / 3
        self.roles: dict[str, str] = {}

    def choose(self) -> Columns:
        text = list(dict.fromkeys(self._named(name, "--text") for name in self.options.text))
        self._assign_roles(taken=text or self.hints.text)
        free = [name for name in self.names if name not in self.roles.values()]
        self.why = {name: why for name in free if (why := self._why_left_out(name))}
        usable = [name for name in free if name not in self.why]
        text = text or self._guess_text(usable)
        if not text:
            raise self.source.error(
                f"no column holds free text. Found: {list_names(self.names, 12)}. "
                "Pick one with --text."
            )
        title = next((name for name in text if names.is_title(name) and len(text) > 1), None)
        rest = [name for name in free if name not in text and self.profiles[name].filled]
        kept = [name for name in rest if name in usable and self.why.get(name) != REPLIES]
        segments = [name for name in kept if self.profiles[name].is_short]
        questions = {name: asked for name in text if (asked := names.as_question(name))}
        self._warn_of_unread([name for name in rest if name not in self.why])
        return Columns(
            text=sorted(text, key=lambda name: name != title),
            title=title,
            questions=questions | self.hints.questions,
            roles=self.roles,
            segments=segments,
            left_out={name: self.why.get(name, UNUSED) for name in rest if name not in segments},
        )

    def _warn_of_unread(self, rest: list[str]) -> None:
        """Of columns that have no reason to be passed over: text, or what looks like a role's."""
        prose = [name for name in rest if self.profiles[name].has_prose]
        unmined = [name for name in prose if name not in self.hints.not_text]
        if unmined and not self.options.text:
            self.source.lose(
                f"{list_names(unmined)} seems to hold text, but is not mined. "
                "Name the columns to mine with --text."
            )
        for role, example in _EXAMPLES.items():
            if role in self.roles or getattr(self.options, role) is not None:
                continue
            if unread := [n for n in rest if _is_plainly(role, n) and not self._fits(role, n)]:
                self.source.warn(
                    f"{list_names(unread[:1])} looks like the {role}, but can't be read as one. "
                    f"Write it as {example}, or pick another column with --{role}."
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
            if found and found in self.names:
                self.roles[role] = found

    def _guess(self, role: str, free: list[str]) -> str | None:
        ranks = {name: rank for name in free if (rank := names.role_rank(role, name)) is not None}
        candidates = sorted(ranks, key=ranks.__getitem__)
        candidates += self._likely(role, [name for name in free if not self._why_left_out(name)])
        return next((name for name in candidates if self._fits(role, name)), None)

    def _likely(self, role: str, free: list[str]) -> list[str]:
        """Weaker signs than a well-known name."""
        if role == "time":
            dated = [name for name in free if _DATED.intersection(in_english(name))]
            return dated + [name for name in free if self.profiles[name].is_dates]
        if role == "rating":
            rated = [name for name in free if _says_rating(name) and len(in_english(name)) <= 3]
            # Under a header that means nothing to us, one column of 1 to 5 is the rating.
            if not any(map(names.is_known, self.names)) and not self.survey:
                rated += [name for name in free if self.profiles[name].is_five_stars]
            return rated if len(rated) == 1 else []  # of several, each rates one aspect
        if role == "id" and "column 1" in free and len(self.names) > 1:
            first = self.profiles["column 1"]
            return ["column 1"] if first.mean_words == 1 and not first.is_dates else []
        return [name for name in free if role == "question" and in_english(name)[1:] == (role,)]

    def _fits(self, role: str, name: str) -> bool:
        profile = self.profiles[name]
        if not profile.filled:
            return False
        match role:
            case "id":
                return "thread" in self.roles or self._tells_rows_apart(name)
            case "author":
                is_kept_back = names.is_personal(name) and (self.survey or profile.is_contact)
                return profile.mean_words < 5 and not (is_kept_back or name in self.hints.left_out)
            case "time":
                return profile.share(parse_time) >= MOST and not profile.is_prose
            case "rating":  # a "score" is as often a count of votes
                top = 100 if _says_rating(name) else 10
                return profile.share(lambda cell: _is_rating(cell, top)) >= MOST
            case "link":
                return profile.share(as_link) >= MOST
            case "thread":
                return profile.mean_words < 15 and len(self.names) > 1
            case "question":
                return self._is_question_column(name)
        return profile.mean_words < 3

    def _tells_rows_apart(self, name: str) -> bool:
        """A row that a scraper saved twice differs only in the data frame's index."""
        index = {"column 1", "Unnamed: 0", "index"} - {name}
        rows = [row for row in self.sample if row.get(name, "").strip()]
        distinct = {tuple(cell for key, cell in row.items() if key not in index) for row in rows}
        return len({row[name] for row in rows}) >= 0.8 * len(distinct)

    def _is_question_column(self, name: str) -> bool:
        """A survey's few questions, beside their answers. Customers' own questions are text."""
        profile = self.profiles[name]
        answered = any(names.is_weak_body(other) for other in self.names if other != name)
        return answered and profile.is_wordy and len(profile.counts) <= max(30, profile.filled / 10)

    def _why_left_out(self, name: str) -> str | None:
        """The reason why a column is neither mined nor kept, if there is one."""
        profile, wording = self.profiles[name], self.hints.questions.get(name, name)
        if name in self.hints.left_out:
            return self.hints.left_out[name]
        if names.is_reply(name):
            return REPLIES
        is_person = names.role_rank("author", name) is not None and profile.is_names
        is_person |= self.survey and profile.is_full_names and name not in self.hints.text
        # "Feedback on email support" asks for no one's address, as its cells show.
        is_opinion = names.is_body(wording) or (profile.is_prose and len(in_english(wording)) > 2)
        is_asked_for = names.is_personal(wording) and not is_opinion
        return PERSONAL if profile.is_contact or is_person or is_asked_for else None

    def _guess_text(self, usable: list[str]) -> list[str]:
        known = [name for name in usable if name in self.hints.text]
        if self.hints.only_text:
            return known
        wordy = [name for name in usable if name not in self.hints.not_text]
        wordy = [n for n in wordy if self.profiles[n].is_wordy or not self.profiles[n].filled]
        things = [name for name in wordy if names.is_about_a_thing(name) and not self.hints.survey]
        wordy = [name for name in wordy if name not in things]
        titles = [name for name in wordy if names.is_title(name)]
        others = [name for name in wordy if name not in titles]
        bodies = [name for name in others if self._is_named_body(name)]
        chosen = {*known, *bodies, *(n for n in others if self._is_free_text(n))}
        replies = self._replies_among(chosen - {*known, *bodies}, bodies)
        self.why |= dict.fromkeys(replies, REPLIES)
        chosen -= replies
        if not any(self.profiles[name].filled for name in chosen):
            chosen.update(self._last_resort(others or titles, usable))
        chosen.update(name for name in titles if self._is_own_title(name, chosen))
        self.why |= dict.fromkeys({*things, *titles} - chosen, "about the product")
        return self._without_copies([name for name in self.names if name in chosen])

    def _replies_among(self, unnamed: set[str], bodies: list[str]) -> set[str]:
        """Beside the customer's own words, a "Response" is the maker's, and so are set phrases."""
        if self.survey:
            return set()
        answers = {name for name in unnamed if in_english(name)[:1] in (("response",), ("answer",))}
        stock = {n for n in unnamed if self.profiles[n].is_formulaic and not _asks_customer(n)}
        has_own = any(not self.profiles[name].is_formulaic for name in {*bodies, *unnamed})
        return (answers if bodies else set()) | (stock if has_own else set())

    def _is_named_body(self, name: str) -> bool:
        profile = self.profiles[name]
        if names.is_question(name) or not names.is_body(name):
            return False
        return not (profile.is_choice and profile.mean_words < 2.5)

    def _is_free_text(self, name: str) -> bool:
        profile = self.profiles[name]
        wording = self.hints.questions.get(name, name)
        is_tick_box = len(profile.counts) == 1 and profile.share(lambda cell: cell in name)
        if profile.is_choice or is_tick_box:
            return False
        if self.survey or names.is_question(wording):
            if _ABOUT_RESPONDENT.search(wording) or profile.is_names:
                return profile.mean_words >= 5
            return profile.mean_words >= (1.2 if names.is_question(wording) else 2)
        return profile.mean_words >= (3 if names.is_weak_body(name) else 4) and not profile.is_names

    def _last_resort(self, wordy: list[str], usable: list[str]) -> list[str]:
        """Where nothing looks typed, the best-named column, or else the longest."""
        named = [name for name in usable if names.is_body(name)]
        named += [name for name in wordy if names.is_weak_body(name) and not self.survey]
        shortest = 1 if len(self.names) == 1 else 3
        words = {name: self.profiles[name].mean_words for name in wordy if not self.hints.survey}
        long = sorted((name for name in words if words[name] >= shortest), key=lambda n: -words[n])
        replies = [name for name in self.names if names.key_of(name) in ("reply", "replytext")]
        return (named or long or replies)[:1]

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
            if any(self._is_copy(name, other) for other in kept):
                self.why[name] = "a copy of the text"
            else:
                kept.append(name)
        return [name for name in text if name in kept]

    def _is_copy(self, name: str, other: str) -> bool:
        pairs = [(row[name], row.get(other, "")) for row in self.sample[:100] if row.get(name)]
        same = sum(_bare(first) == _bare(second) for first, second in pairs)
        return same > 0.8 * len(pairs) > 0


def _asks_customer(name: str) -> bool:
    """True of "Q2" and "Reasons for leaving", however alike the answers are."""
    return bool(names.as_question(name)) or name[-1:].isdigit() or names.is_weak_body(name)


def _is_plainly(role: str, name: str) -> bool:
    """Whether the name can mean nothing else, unlike "Score" or "Response time"."""
    return names.noun_of(name) in _NOUNS[role] or in_english(name) == (role,)


def _says_rating(name: str) -> bool:
    return any(word in _NOUNS["rating"] for word in in_english(name))


def _is_rating(cell: str, top: int) -> bool:
    return (rating := as_rating(cell)) is not None and 0 <= rating <= top


def _echoes(title: str, labels: list[str]) -> bool:
    key = names.key_of(title)
    return any(len(label) >= 5 and label in key for label in map(names.key_of, labels))


def _bare(text: str) -> str:
    return re.sub(r"<[^<>]*>|&\w+;|\W", "", text[:2000]).lower()[:200]
