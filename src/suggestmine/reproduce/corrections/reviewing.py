"""Mine half of a source, answer the review queue, train, and count the errors in the other half.

`general` has trained on none of these sources, and the refit's constants were chosen on others.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from suggestmine.progress import Progress
from suggestmine.reproduce import datasets
from suggestmine.reproduce.packs.own_labels import Sources, labelled_sentences
from suggestmine.reproduce.packs.public_labels import APPS
from suggestmine.suggestions.classifier import DEFAULT_MODEL, Classifier
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import SUGGESTION_KINDS
from suggestmine.text.normalise import comparison_key, short_hash
from suggestmine.train.choosing import train
from suggestmine.train.settings import TrainSettings
from suggestmine.workspace.corrections import set_kind
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.review import least_certain
from suggestmine.workspace.store import open_workspace

Mine = Callable[..., object]
Said = dict[str, str]  # each text's kind

REFIT = TrainSettings(start_from=DEFAULT_MODEL)
_LABELS, _DRAWS = 150, 3


def measure(sources: Sources, mine: Mine, progress: Progress) -> Iterator[str]:
    labelled = _labelled(sources)
    everything = [example for own in labelled.values() for example in own]
    before = _kinds(DEFAULT_MODEL, everything)
    yield (
        "| Source | Held out | Errors before | After | Removed | In each draw | Recommended "
        "| F1 lost on the others | At worst |"
    )
    yield "|---" * 9 + "|"
    for place, (name, own) in enumerate(labelled.items()):
        errors, losses, recommended = [], [], 0
        for draw in range(_DRAWS):
            progress.step("Reviewing", place * _DRAWS + draw, len(labelled) * _DRAWS)
            pool, held_out = _halves(own, draw)
            others = [other for other in labelled.values() if other is not own]
            with TemporaryDirectory() as folder:
                workspace, pack = Path(folder, "workspace"), Path(folder, "pack")
                mine([example.text for example in pool], workspace)
                recommended += train([workspace, *_review(workspace, pool)], pack, REFIT).is_better
                after = _kinds(pack, [*held_out, *(e for other in others for e in other)])
            errors.append(
                [sum(s[e.text] not in e.kinds for e in held_out) for s in (before, after)]
            )
            losses.append(np.concatenate([_f1(e, before) - _f1(e, after) for e in others]))
        (old, new), lost = np.mean(errors, axis=0), np.mean(losses, axis=0)
        each = ", ".join(f"{1 - now / then:.0%}" for then, now in errors)
        yield (
            f"| {name} | {len(held_out):,} | {old:.0f} | {new:.0f} | {1 - new / old:.0%} | {each} "
            f"| {recommended} of {_DRAWS} | {lost.mean():.3f} | {lost.max():.3f} |"
        )


def _labelled(sources: Sources) -> dict[str, list[Example]]:
    unseen_app = APPS[-1]
    found = {
        "Skytrax": labelled_sentences(sources, "skytrax-test.tsv"),
        unseen_app: [
            e for e in labelled_sentences(sources, "training.tsv") if unseen_app in str(e.id)
        ],
        "ODSM hotel": [e for e in datasets.odsm_training(sources.data) if e.domain == "hotel"],
    }
    return {
        name: list({comparison_key(e.text): e for e in own}.values()) for name, own in found.items()
    }


def _halves(examples: Sequence[Example], draw: int) -> tuple[list[Example], list[Example]]:
    """A review's sentences stay together, where the source says which they are."""
    ordered = sorted(examples, key=lambda e: short_hash(draw, e.family or e.text))
    cut = len(ordered) // 2
    while ordered[cut].family and ordered[cut].family == ordered[cut - 1].family:
        cut += 1
    return ordered[:cut], ordered[cut:]


def _review(workspace: Path, pool: Sequence[Example]) -> list[Example]:
    """The page takes no plain yes or no, so such answers come back, to be given as rows."""
    known = {comparison_key(example.text): example for example in pool}
    with open_workspace(workspace) as db:
        asked = [
            (candidate.suggestion_id, answer)
            for candidate in least_certain(db, Privacy(), len(pool))
            if (answer := known.get(comparison_key(candidate.text)))
        ][:_LABELS]
        for suggestion_id, answer in asked:
            if answer.kind:
                set_kind(db, [suggestion_id], answer.kind)
    return [answer for _, answer in asked if not answer.kind]


def _kinds(model: str | Path, examples: Sequence[Example]) -> Said:
    texts = [example.text for example in examples]
    answers = Classifier(model).predict(texts)
    return {text: answer.kind or "none" for text, answer in zip(texts, answers, strict=True)}


def _f1(examples: Sequence[Example], said: Mapping[str, str]) -> np.ndarray:
    """Of suggestions, and of problems where the labels name them."""
    scores = []
    for kinds in (SUGGESTION_KINDS, {"problem"}):
        real = np.array([example.kinds <= kinds for example in examples])
        called = np.array([said[example.text] in kinds for example in examples])
        if real.any():
            scores.append(2 * (real & called).sum() / (real.sum() + called.sum()))
    return np.array(scores)
