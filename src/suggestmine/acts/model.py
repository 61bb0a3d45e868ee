"""Label threads with a trained pack."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from suggestmine.acts.evidence import find_evidence
from suggestmine.acts.features import View
from suggestmine.acts.hmm import Logs
from suggestmine.acts.known_languages import unreadable_posts
from suggestmine.acts.labels import FEEDBACK, SOLUTION, gold_of, main_acts
from suggestmine.acts.linear import Design
from suggestmine.acts.moves import Move, showing
from suggestmine.acts.observations import Embeds, Observations, observe
from suggestmine.acts.shortcut import ShortcutEmbedder
from suggestmine.acts.status_model import StatusModel, best_moves, move_design
from suggestmine.acts.storage import TASK, Parameters, read_languages, read_parameters
from suggestmine.encoder.embedder import Embedder
from suggestmine.encoder.packs import Pack, load_pack
from suggestmine.encoder.runtime import RunOptions
from suggestmine.records import Thread
from suggestmine.text.sentences import Span

_BATCH_POSTS = 500


@dataclass(frozen=True, slots=True)
class PostActs:
    post_id: str
    act: str  # empty, as `acts` is, in a language that the pack doesn't know
    acts: tuple[str, ...]  # main act first
    confidence: float  # the probability of the main act, given the whole thread
    spans: Mapping[str, Span]  # into the post's text; empty if the post has no sentence
    outcome: str | None = None  # of feedback: "worked" or "failed"
    given: bool = False  # the acts are the post's own labels
    move: Move | None = None  # learned; without one, it follows from the acts
    merit: float | None = None  # learned; ranks the solutions of one thread


class ActModel:
    def __init__(
        self,
        name: str,
        fingerprint: str,
        parameters: Parameters,
        embedder: Embeds | None,
        languages: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self.labels = parameters.labels
        self._parameters = parameters
        self._languages = languages
        self._embedder = embedder

    @classmethod
    def load(
        cls, name_or_dir: str | Path = "acts", options: RunOptions | None = None
    ) -> "ActModel":
        """Open the shipped pack, or a folder that `train_acts` wrote."""
        pack = load_pack(name_or_dir, TASK)
        parameters = read_parameters(pack)
        embedder = embedder_for(pack, parameters, options)
        return cls(pack.name, pack.fingerprint, parameters, embedder, read_languages(pack))

    def label(self, threads: Iterable[Thread]) -> Iterator[list[PostActs]]:
        """The acts of each thread's posts, in order. A labelled post keeps its labels."""
        for batch in _batches(threads):
            posts = iter(self._label_posts(batch))
            for thread in batch:
                own = zip(unreadable_posts(thread, self._languages), posts, strict=False)
                yield [_unread(post) if skip and not post.given else post for skip, post in own]

    def _label_posts(self, threads: Sequence[Thread]) -> list[PostActs]:
        golds = gold_of(threads)
        if not golds:
            return []
        parameters = self._parameters
        features, tagger, details = parameters.features, parameters.tagger, parameters.details
        seen = observe(threads, self._embedder)
        design, view = features.design(seen), tagger.method.view
        main, probabilities = tagger.tag(
            design if view is View.WEIGHTED else features.design(seen, view),
            seen.forest,
            main_acts(golds, self.labels[: len(tagger.lift)]),
        )
        inferred = details.all_acts(design, seen, main, self.labels)
        guesses = details.feedback_outcomes(design, seen)
        posts = (post for thread in threads for post in thread.posts)
        found = []
        for index, (post, gold) in enumerate(zip(posts, golds, strict=True)):
            acts = gold.acts or inferred[index]
            outcome = (gold.outcome or guesses[index]) if FEEDBACK in acts else None
            confidence = 1.0 if gold.acts else min(1.0, float(probabilities[index, main[index]]))
            given = bool(gold.acts)
            found.append(PostActs(post.post_id, acts[0], acts, confidence, {}, outcome, given))
        if parameters.statuses:
            found = list(self._with_moves(found, parameters.statuses, design, seen, probabilities))
        spans = find_evidence(parameters, seen, [p.acts for p in found], [p.outcome for p in found])
        return [replace(post, spans=own) for post, own in zip(found, spans, strict=True)]

    def _with_moves(
        self,
        found: Sequence[PostActs],
        statuses: StatusModel,
        design: Design,
        seen: Observations,
        probabilities: Logs,
    ) -> Iterator[PostActs]:
        solution = self.labels.index(SOLUTION)
        chances = statuses.chances(move_design(design, seen, probabilities, solution), seen)
        merits, by_asker = statuses.merits(design, seen, chances), seen.by_asker | seen.opens
        runners_up = np.where(np.arange(probabilities.shape[1]) == solution, -1, probabilities)
        for index, (post, move) in enumerate(zip(found, best_moves(seen, chances), strict=True)):
            if not post.given:
                otherwise = self.labels[runners_up[index].argmax()]
                acts, outcome = showing(
                    move, post.acts, post.outcome, by_asker=by_asker[index], otherwise=otherwise
                )
                confidence = min(1.0, float(probabilities[index, self.labels.index(acts[0])]))
                post = replace(
                    post, act=acts[0], acts=acts, confidence=confidence, outcome=outcome, move=move
                )
            yield replace(post, merit=float(merits[index]))


def _unread(post: PostActs) -> PostActs:
    return PostActs(post.post_id, "", (), 0.0, {}, move=Move.NONE)


def embedder_for(pack: Pack, parameters: Parameters, options: RunOptions | None) -> Embeds | None:
    if pack.encoder is None:
        return None
    if shortcut := parameters.shortcut:
        return ShortcutEmbedder(Embedder(pack.encoder, options, shortcut.layers), shortcut)
    return Embedder(pack.encoder, options)


def _batches(threads: Iterable[Thread]) -> Iterator[list[Thread]]:
    batch, size = [], 0
    for thread in threads:
        batch.append(thread)
        size += max(1, len(thread.posts))
        if size >= _BATCH_POSTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
