"""Which pack reads which language.

The chosen pack reads the languages that it knows, and whatever is in doubt. The multilingual pack
reads the rest, once there is reason to fetch its encoder.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from suggestmine.encoder.availability import is_at_hand
from suggestmine.encoder.locating import locate
from suggestmine.encoder.packs import shipped_names
from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError, SetupError
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.text.language import ENGLISH, UNDETERMINED, Language, identify_languages

MULTILINGUAL = "multilingual"
MODES = AUTO, ALL, ENGLISH_ONLY = ("auto", "all", "english")
DOWNLOAD_MB = 480
_FOREIGN_ONE_IN = 20
_TEXTS_AT_ONCE = 4096


def checked_mode(mode: str | None) -> str:
    mode = mode or os.environ.get("SUGGESTMINE_LANGUAGES") or AUTO
    if mode not in MODES:
        raise InputError(f'unknown value "{mode}" for languages. Use one of: {", ".join(MODES)}.')
    return mode


class Router:
    def __init__(
        self,
        model: str | Path,
        options: RunOptions,
        mode: str | None = None,
        progress: Progress = QUIET,
    ) -> None:
        self._mode, self._options, self._progress = checked_mode(mode), options, progress
        self.chosen = Classifier(model, options)
        self.needs = NeedsModel(options=options, beside=self.chosen.pack)
        self.classifiers = [self.chosen]  # the multilingual one joins it
        self._seen: Counter[Language] = Counter()
        self._has_failed = False

    @property
    def is_multilingual(self) -> bool:
        return len(self.classifiers) > 1

    @cached_property
    def _multilingual(self) -> Classifier:
        return Classifier(MULTILINGUAL, self._options)

    @cached_property
    def _multilingual_needs(self) -> NeedsModel:
        return NeedsModel(MULTILINGUAL, self._options)

    @cached_property
    def _its_languages(self) -> list[str]:
        return self._multilingual.rules.languages if MULTILINGUAL in shipped_names() else []

    def consider(self, languages: Mapping[Language, int], *, is_in_use: bool = False) -> None:
        """Note more texts, and bring the multilingual pack in if all those seen call for it.
        `is_in_use` says that it has read some of them, whose findings must stay."""
        self._seen.update(languages)
        if self.is_multilingual or self._has_failed or self._mode == ENGLISH_ONLY:
            return
        if not any(self._could_read(language) for language in self._seen):
            return
        pack = self._multilingual
        is_here = is_at_hand(pack.encoder, pack.pack, self._options)
        if is_in_use and not is_here and not self._options.offline:
            self._progress.say(
                f"This workspace uses the multilingual encoder. Its {DOWNLOAD_MB} MB will be "
                "downloaded if there is anything new for it to read."
            )
        if is_in_use or is_here or self._fetch():
            self.classifiers.append(pack)

    def each_language(self, texts: Iterable[str]) -> Iterator[Language]:
        """Of a stream, considered a batch at a time."""
        remaining, earlier = iter(texts), Counter[Language]()
        while languages := identify_languages(islice(remaining, _TEXTS_AT_ONCE), earlier):
            earlier.update(languages)
            self.consider(Counter(languages))
            yield from languages

    def reader_of(self, language: Language) -> int | None:
        """A place in `classifiers`, or None where no pack in use knows the language."""
        for place, classifier in enumerate(self.classifiers):
            if not classifier.rules.languages or language.code in classifier.rules.languages:
                return place
        return None if language.is_sure else 0

    def needs_for(self, language: str) -> NeedsModel:
        """All give vectors in the space of `needs`, which has the closeness, titles and themes."""
        is_its = self.is_multilingual and self._could_read(Language(language, True))
        return self._multilingual_needs if is_its else self.needs

    def rules_of(self, classifier: Classifier) -> DecisionRules:
        """Both packs find the same kinds of thing: those that the chosen one can name."""
        own, chosen = classifier.rules, self.chosen.rules
        if own.kinds == chosen.kinds:
            return own
        return replace(own, kinds=chosen.kinds, problem=chosen.problem and own.problem)

    def say_what_is_unread(self) -> None:
        """And the flag that would read it."""
        unread = Counter[str]()
        for language, count in self._seen.items():
            if self.reader_of(language) is None and self._could_read(language):
                unread[language.code] += count
        if unread:
            pack = self._multilingual
            is_here = is_at_hand(pack.encoder, pack.pack, self._options)
            cost = "" if is_here else f", after one download of {DOWNLOAD_MB} MB"
            cost += " (so leave out --offline)" * (self._options.offline and not is_here)
            codes = ", ".join(code for code, _ in unread.most_common(5))
            self._progress.say(
                f"Texts in other languages: {unread.total():,} ({codes}). "
                f"--languages all reads them{cost}."
            )

    def _could_read(self, language: Language) -> bool:
        """Whether the multilingual pack is the better one for it."""
        return language.code not in (ENGLISH, UNDETERMINED) and language.code in self._its_languages

    def _fetch(self) -> bool:
        """Whether the encoder was worth a download, and has arrived."""
        seen, pack = self._seen.items(), self._multilingual
        foreign = sum(count for own, count in seen if own.is_sure and self._could_read(own))
        written = sum(count for own, count in seen if own.code != UNDETERMINED)
        is_worth_it = _FOREIGN_ONE_IN * foreign >= written and not self._options.offline
        if not (self._mode == ALL or is_worth_it or self.chosen.encoder == pack.encoder):
            return False
        if not self._options.offline:
            self._progress.say(
                f"Not in English: {foreign:,} of {written:,} texts. Downloading the multilingual "
                f"encoder, {DOWNLOAD_MB} MB, once. --languages english does without it."
            )
        try:
            locate(pack.encoder, offline=self._options.offline)
        except SetupError as error:
            if self._mode == ALL:
                raise
            self._has_failed = True
            self._progress.say(f"Going on without it. {error}")
        return not self._has_failed
