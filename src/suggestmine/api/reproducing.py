"""Run the papers' experiments, or the recipe of a shipped pack."""

from collections.abc import Sequence
from pathlib import Path

from suggestmine.errors import InputError, require_extra
from suggestmine.progress import QUIET, Progress

NAMES = (
    "suggestions",
    "acts",
    "needs",
    "groups",
    "languages",
    "few-labels",
    "corrections",
    "paper-pack",
    "general-pack",
    "needs-pack",
    "multilingual-pack",
    "acts-pack",
)
_HAVE_QUICK = ("suggestions", "acts", "languages")


def run_reproduction(
    name: str,
    data: str | Path,
    output: str | Path,
    *,
    exports: str | Path | None = None,
    quick: bool = False,
    only: Sequence[str] = (),
    progress: Progress = QUIET,
) -> None:
    """`exports` is the folder of real exports; by default it stands beside `data`."""
    data, output = Path(data), Path(output)
    if name not in NAMES:
        raise InputError(f'nothing named "{name}" to reproduce. Use one of: {", ".join(NAMES)}.')
    if not data.is_dir():
        raise InputError(f"{data}: no such folder. Clone the data as docs/reproduce.md says.")
    if (only and name != "suggestions") or (quick and name not in _HAVE_QUICK):
        raise InputError(f"--only is for suggestions, and --quick for {', '.join(_HAVE_QUICK)}.")
    exports = Path(exports) if exports else data.resolve().parent / "exports"
    if name == "suggestions":
        from suggestmine.reproduce import suggestions

        suggestions.run(data, output, quick=quick, only=only, progress=progress)
    elif name == "acts":
        from suggestmine.reproduce import acts

        acts.run(data, output, exports=exports, quick=quick, progress=progress)
    elif name == "corrections":
        from suggestmine.api.mining import mine
        from suggestmine.reproduce import corrections
        from suggestmine.reproduce.packs.own_labels import Sources

        corrections.run(Sources(data, exports), output, mine, progress)
    elif name == "acts-pack":
        from suggestmine.reproduce.acts.rebuild import rebuild

        rebuild(data, exports, output)
    elif name == "needs":
        from suggestmine.api.mining import mine
        from suggestmine.reproduce.needs import measuring

        measuring.run(data, output, mine, progress)
    elif name == "languages":
        from suggestmine.api.classifying import predict
        from suggestmine.reproduce import languages

        languages.run(data, output, predict, progress, quick=quick)
    elif name == "groups":
        from suggestmine.reproduce import minibar_groups

        minibar_groups.run(data, output, progress)
    else:
        _train(name, data, exports, output, progress)


def _train(name: str, data: Path, exports: Path, output: Path, progress: Progress) -> None:
    require_extra("train", "torch")
    if name in ("general-pack", "needs-pack"):  # for the words that their students learn
        require_extra("reproduce", "symspellpy")
    from suggestmine.reproduce import few_labels
    from suggestmine.reproduce.packs import (
        general,
        multilingual_recipe,
        needs_recipe,
        own_labels,
        paper,
    )

    if name == "few-labels":
        few_labels.run(data, output, progress)
    elif name == "needs-pack":
        needs_recipe.train(own_labels.Sources(data, exports), output, progress)
    elif name == "multilingual-pack":
        multilingual_recipe.train(own_labels.Sources(data, exports), output, progress)
    elif name == "paper-pack":
        paper.train_paper(data, output, progress)
    else:
        general.train_general(own_labels.Sources(data, exports), output, progress)
