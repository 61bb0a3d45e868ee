"""A trained act model to and from the arrays and settings of a pack."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from numpy.typing import NDArray

from suggestmine.acts.details import Details
from suggestmine.acts.emissions import Mixtures
from suggestmine.acts.features import FEATURES_VERSIONS, Features, View
from suggestmine.acts.linear import Linear
from suggestmine.acts.methods import METHODS
from suggestmine.acts.ngrams import Vocabulary
from suggestmine.acts.shortcut import Shortcut
from suggestmine.acts.status_model import HEADS, StatusModel
from suggestmine.acts.tagger import Tagger
from suggestmine.encoder.packs import Pack, reading_pack
from suggestmine.errors import InputError

TASK = "dialogue acts"
Arrays = dict[str, NDArray[Any]]
Part = TypeVar("Part", Linear, Mixtures, Vocabulary)


@dataclass(frozen=True)
class Parameters:
    labels: tuple[str, ...]  # the HMM's states, then acts that were never a post's main one
    features: Features
    tagger: Tagger
    details: Details
    shortcut: Shortcut | None = None
    statuses: StatusModel | None = None  # without it, moves follow from the acts by rule

    def settings(self) -> dict[str, Any]:
        return {
            "labels": self.labels,
            "method": self.tagger.method.name,
            "features": FEATURES_VERSIONS[bool(self.shortcut or self.statuses)],
            "knows_openings": self.tagger.knows_openings,
            "several_acts": self.details.several_acts,
        } | ({"layers": self.shortcut.layers} if self.shortcut else {})

    def arrays(self) -> Arrays:
        features, tagger = self.features, self.tagger
        arrays = {
            "centre": features.centre,
            "spread": features.spread,
            "projection": features.projection,
            "transitions": tagger.transitions,
            "role_priors": tagger.role_priors,
            "lift": tagger.lift,
            "shortcut": self.shortcut.matrix if self.shortcut else None,
        }
        parts = {
            "words": features.words,
            "frames": features.frames,
            "emissions": tagger.emissions,
            "presence": self.details.presence,
            "outcomes": self.details.outcomes,
            **(self.statuses.heads if self.statuses else {}),
        }
        for name, part in parts.items():
            if part is not None:
                arrays |= {f"{name}.{field}": array for field, array in vars(part).items()}
        return {name: array for name, array in arrays.items() if array is not None}


def read_languages(pack: Pack) -> list[str]:
    """Empty for a pack that doesn't say, which is given posts in any."""
    with reading_pack(pack.folder):
        return [str(code) for code in pack.settings.get("languages", ())]


def read_parameters(pack: Pack) -> Parameters:
    with reading_pack(pack.folder):
        settings, arrays = pack.settings, pack.weights()
        if settings["features"] not in FEATURES_VERSIONS or settings["method"] not in METHODS:
            raise InputError(
                f"{pack.folder}: trained by another version of suggestmine. Train it again."
            )
        method, labels = METHODS[settings["method"]], tuple(map(str, settings["labels"]))
        if len(set(labels)) != len(labels) or len(labels) != len(arrays["presence.bias"]):
            raise ValueError("its labels don't match its weights")
        if method.uses_encoder != (pack.encoder is not None):
            raise ValueError("its method doesn't match its encoder")
        features = Features(
            _part(Vocabulary, "words", arrays),
            _part(Vocabulary, "frames", arrays),
            arrays["centre"],
            arrays["spread"],
            arrays.get("projection"),
        )
        tagger = Tagger(
            method,
            _part(Mixtures, "emissions", arrays)
            if method.view is View.PROJECTED
            else _part(Linear, "emissions", arrays),
            arrays["transitions"],
            arrays["role_priors"],
            arrays["lift"],
            settings["knows_openings"],
        )
        outcomes = _part(Linear, "outcomes", arrays) if "outcomes.bias" in arrays else None
        details = Details(_part(Linear, "presence", arrays), outcomes, settings["several_acts"])
        shortcut = statuses = None
        if "shortcut" in arrays:
            shortcut = Shortcut(int(settings["layers"]), arrays["shortcut"])
        if f"{HEADS[0]}.bias" in arrays:
            statuses = StatusModel({head: _part(Linear, head, arrays) for head in HEADS})
        return Parameters(labels, features, tagger, details, shortcut, statuses)


def _part(kind: type[Part], name: str, arrays: Mapping[str, NDArray[Any]]) -> Part:
    return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))
