"""Every row of the reproduction, and its cells in the order to run them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from suggestmine.errors import InputError
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.text.normalise import short_hash

POOLED = "pooled"
COLUMNS = (*DOMAINS, POOLED)
STEPS = ("tokenise", "spell", "lemmatise")
ANALYSIS, TABLES = "analysis", "tables"

# Raise this when a model or the data's preparation changes, so that cached cells are run again.
_VERSION = 1
# Rough core-minutes for a pooled cell. They order the work.
_COSTS = {
    "svm": 0.05,
    "fasttext": 0.1,
    "paper": 0.3,
    "lstm": 1.5,
    "lstm-random": 1.5,
    "multitask": 2.0,
    "flair": 5.0,
    "literal": 4.0,
    "literal-causal": 4.0,
    "transformer-sample": 3.0,
    "transformer-full": 5.0,
    "transformer": 12.0,
    "semeval-b": 13.0,
    "paper-large": 14.0,  # it goes on from semeval-b's pack
}
_CHEAP = 0.1
PACK_MODELS = ("paper", "paper-large", "semeval-b")


@dataclass(frozen=True)
class Recipe:
    model: str
    balance: str = "none"
    steps: tuple[str, ...] = STEPS
    leaks: bool = False  # keep the training texts that recur in a test set
    transfer: bool = False  # train on every domain but the column's own

    @property
    def sampled(self) -> bool:
        """Whether it gets a fifth of the data, so that the transformer's ablations stay short."""
        return self.model in ("transformer-sample", "transformer-full")

    @property
    def trained(self) -> "Recipe":
        """SMOTE refits the last layer of a model that was trained with no balancing."""
        return replace(self, balance="none") if self.balance == "smote" else self


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    recipe: Recipe
    columns: tuple[str, ...] = COLUMNS

    @property
    def is_one_model(self) -> bool:
        """Whether its pooled model answers for each domain's column too."""
        return self.columns == (POOLED,) and (
            self.recipe.sampled or self.recipe.model in PACK_MODELS
        )

    @property
    def seeds(self) -> range:
        return range(3 if _COSTS[self.recipe.model] <= _CHEAP else 1)


@dataclass(frozen=True)
class Cell:
    row: Row
    column: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.row.name}/{self.column}/{self.seed}"

    @property
    def key(self) -> str:
        """Changes when a cached answer would be stale."""
        return short_hash(_VERSION, self.row.recipe)


_SVM, _FASTTEXT, _LSTM, _FLAIR = map(Recipe, ("svm", "fasttext", "lstm", "flair"))
_TRANSFORMER = Recipe("transformer", steps=())  # a subword encoder reads raw text
_SAMPLE = Recipe("transformer-sample", steps=())
_SMALL_FLAIR = "FLAIR (small character model)"

PUBLISHED_ROWS = (
    Row("svm", "SVM", _SVM),
    Row("lstm", "LSTM", _LSTM),
    Row("fasttext", "FastText", _FASTTEXT),
    Row("flair", _SMALL_FLAIR, _FLAIR),
    Row("transformer", "Transformer", _TRANSFORMER),
    Row("fasttext-smote", "SMOTE + FastText", Recipe("fasttext", "smote")),
    Row("multitask-lmote", "Jain et al. (our LMOTE, multi-task)", Recipe("multitask", "lmote")),
    Row("flair-smote", f"SMOTE + {_SMALL_FLAIR}", Recipe("flair", "smote")),
    Row("transformer-smote", "SMOTE + Transformer", replace(_TRANSFORMER, balance="smote")),
    Row("fasttext-discourse", "Discourse + FastText", Recipe("fasttext", "discourse")),
    Row("flair-discourse", f"Discourse + {_SMALL_FLAIR}", Recipe("flair", "discourse")),
    Row(
        "transformer-discourse",
        "Discourse + Transformer",
        replace(_TRANSFORMER, balance="discourse"),
    ),
)
VARIANT_ROWS = (
    Row("literal", "Literal model", Recipe("literal", "discourse")),
    Row("literal-causal", "Literal model, causal mask", Recipe("literal-causal", "discourse")),
    Row("svm-leaks", "SVM, leaks left in", replace(_SVM, leaks=True)),
    Row("svm-transfer", "SVM, domain left out", replace(_SVM, transfer=True), DOMAINS),
    Row("sample", "Transformer on a fifth", _SAMPLE, (POOLED,)),
    Row(
        "sample-transfer",
        "Transformer on a fifth, domain left out",
        replace(_SAMPLE, transfer=True),
        DOMAINS,
    ),
)
PACK_ROWS = tuple(
    Row(name, title, Recipe(name, steps=()), (POOLED,))
    for name, title in zip(
        PACK_MODELS,
        ("`paper`, as shipped", "`paper-large`", "No hotel labels"),
        strict=True,
    )
)

_BALANCES = {
    "discourse": "discourse markers",
    "swap": "SWAP only",
    "crop": "CROP only",
    "pruned": "discourse markers, swaps pruned",
    "duplicate": "as many duplicates",
    "weights": "class weights",
    "smote": "SMOTE",
    "lmote": "LMOTE",
    "mixup": "mixup",
}
_FEWER_STEPS = {
    "raw": ("split at spaces only", ()),
    "tokenise": ("tokenised only", STEPS[:1]),
    "no-spelling": ("no spelling correction", ("tokenise", "lemmatise")),
    "no-lemmas": ("no lemmas", STEPS[:2]),
}


def _ablation(base: str, name: str, title: str, recipe: Recipe) -> tuple[Row, str]:
    base_title = next(row.title for row in (*PUBLISHED_ROWS, *VARIANT_ROWS) if row.name == base)
    return Row(f"{base}-{name}", f"{base_title}, {title}", recipe, (POOLED,)), base


# Each row with the name of the row that it differs from in one thing.
ABLATIONS = (
    *(
        _ablation(recipe.model, name, title, replace(recipe, steps=steps))
        for recipe in (_SVM, _FASTTEXT)
        for name, (title, steps) in _FEWER_STEPS.items()
    ),
    _ablation("lstm", "random", "no Word2vec", Recipe("lstm-random")),
    _ablation("sample", "steps", "the paper's preprocessing", replace(_SAMPLE, steps=STEPS)),
    *(
        _ablation("svm", name, title, replace(_SVM, balance=name))
        for name, title in _BALANCES.items()
        if name != "mixup"
    ),
    *(
        _ablation("sample", name, title, replace(_SAMPLE, balance=name))
        for name, title in _BALANCES.items()
        if name != "lmote"
    ),
    _ablation("sample", "full", "fully fine-tuned", Recipe("transformer-full", steps=())),
)
ROWS = {
    row.name: row
    for row in (*PUBLISHED_ROWS, *VARIANT_ROWS, *(row for row, _ in ABLATIONS), *PACK_ROWS)
}


def cells_of(row: Row, column: str, quick: bool) -> list[Cell]:
    """The quick subset has one seed, and one column for all but the cheapest models."""
    is_cheap = len(row.seeds) > 1
    if column not in row.columns or (quick and not is_cheap and column != row.columns[-1]):
        return []
    return [Cell(row, column, seed) for seed in row.seeds[: 1 if quick else None]]


def all_cells(quick: bool) -> list[Cell]:
    """Cheapest first. A SMOTE cell follows the cell whose model it reuses."""
    cells = [c for row in ROWS.values() for column in COLUMNS for c in cells_of(row, column, quick)]

    def place(cell: Cell) -> tuple[object, ...]:
        recipe = cell.row.recipe
        shared = (COLUMNS.index(cell.column), cell.seed, repr(recipe.trained))
        return _COSTS[recipe.model], recipe.model, *shared, recipe.balance == "smote"

    return sorted(cells, key=place)


def chosen(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """The names that a pattern such as `svm`, `fasttext*` or `lstm/hotel` picks; all, for none."""

    def picks(pattern: str, name: str) -> bool:
        return fnmatchcase(f"{name}/", f"{pattern}/*")

    for pattern in patterns:
        if not any(picks(pattern, name) for name in names):
            raise InputError(
                f'--only "{pattern}" matches nothing. Give {ANALYSIS}, {TABLES}, or a row '
                f"with an optional /column: {', '.join(ROWS)}."
            )
    return [name for name in names if not patterns or any(picks(p, name) for p in patterns)]
