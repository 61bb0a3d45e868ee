"""Find what people ask for in reviews, surveys and forum threads, on your own machine.

`__all__` is the whole public API. Each name is imported on first use, so that the command starts
at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from suggestmine.api.acts import evaluate_acts, label_acts, train_acts
    from suggestmine.api.assisting import mcp
    from suggestmine.api.classifying import evaluate, group, predict
    from suggestmine.api.comparing import compare
    from suggestmine.api.explaining import explain_text, keywords
    from suggestmine.api.fetching import fetch_app_store, fetch_discourse, fetch_github
    from suggestmine.api.mining import findings, mine, mine_to_parquet, search
    from suggestmine.api.refining import refine
    from suggestmine.api.removing import remove, sources
    from suggestmine.api.reproducing import run_reproduction
    from suggestmine.api.tables import groups, mentions, themes
    from suggestmine.api.training import augment, train_pack
    from suggestmine.errors import InputError, SetupError, SuggestmineError
    from suggestmine.progress import Progress
    from suggestmine.readers import ReadOptions
    from suggestmine.server import serve
    from suggestmine.train.settings import TrainSettings

__all__ = [
    "InputError",
    "Progress",
    "ReadOptions",
    "SetupError",
    "SuggestmineError",
    "TrainSettings",
    "augment",
    "compare",
    "evaluate",
    "evaluate_acts",
    "explain_text",
    "fetch_app_store",
    "fetch_discourse",
    "fetch_github",
    "findings",
    "group",
    "groups",
    "keywords",
    "label_acts",
    "mcp",
    "mentions",
    "mine",
    "mine_to_parquet",
    "predict",
    "refine",
    "remove",
    "run_reproduction",
    "search",
    "serve",
    "sources",
    "themes",
    "train_acts",
    "train_pack",
]

_HOMES = {
    "errors": ("InputError", "SetupError", "SuggestmineError"),
    "progress": ("Progress",),
    "readers": ("ReadOptions",),
    "train.settings": ("TrainSettings",),
    "api.assisting": ("mcp",),
    "api.classifying": ("evaluate", "group", "predict"),
    "api.comparing": ("compare",),
    "api.explaining": ("explain_text", "keywords"),
    "api.fetching": ("fetch_app_store", "fetch_discourse", "fetch_github"),
    "api.mining": ("findings", "mine", "mine_to_parquet", "search"),
    "api.tables": ("groups", "mentions", "themes"),
    "api.refining": ("refine",),
    "api.removing": ("remove", "sources"),
    "api.acts": ("evaluate_acts", "label_acts", "train_acts"),
    "api.reproducing": ("run_reproduction",),
    "server": ("serve",),
    "api.training": ("augment", "train_pack"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
