"""What a run of `mine` can be told, and what a workspace remembers of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from suggestmine.encoder.packs import shipped_names
from suggestmine.encoder.runtime import RunOptions
from suggestmine.pipeline.routing import checked_mode
from suggestmine.suggestions.calibration import check_share
from suggestmine.suggestions.classifier import DEFAULT_MODEL
from suggestmine.workspace.store import Database, get_setting, put_settings

_DEFAULTS: dict[str, Any] = {
    "model": DEFAULT_MODEL,
    "acts_model": "acts",
    "thorough": False,
    "anonymise": False,
}
_REMEMBERED = (*_DEFAULTS, "areas", "prevalence", "threshold", "languages")


@dataclass(frozen=True)
class MineOptions:
    """None means: as in this workspace's last run, or else the default."""

    model: str | None = None
    acts_model: str | None = None
    thorough: bool | None = None
    anonymise: bool | None = None
    areas: Mapping[str, str] | None = None
    prevalence: float | None = None
    threshold: float | None = None
    languages: str | None = None
    # For this run only:
    regroup: bool = False
    offline: bool = False
    device: str = "cpu"
    ray: str | None = None

    def __post_init__(self) -> None:
        check_share("prevalence", self.prevalence)
        check_share("threshold", self.threshold)
        checked_mode(self.languages)

    @property
    def running(self) -> RunOptions:
        return RunOptions(self.offline, self.device, thorough=bool(self.thorough))

    def settled(self, db: Database) -> "MineOptions":
        """Fill the gaps from the workspace, and remember the result there."""
        earlier = {name: get_setting(db, name) for name in _REMEMBERED}
        given = {name: value for name, value in vars(self).items() if value is not None}
        # A threshold means nothing under another pack or prevalence.
        if any(given.get(name, earlier[name]) != earlier[name] for name in ("model", "prevalence")):
            earlier["threshold"] = None
        kept = {name: value for name, value in earlier.items() if value is not None}
        options = replace(self, **_DEFAULTS | kept | given)
        put_settings(db, **{name: getattr(options, name) for name in _REMEMBERED})
        return options


def pack_reference(model: str | Path | None) -> str | None:
    """A folder in a form that still finds it from another working directory."""
    if model is None or (isinstance(model, str) and model in shipped_names()):
        return model
    return str(Path(model).resolve()) if Path(model).exists() else str(model)
