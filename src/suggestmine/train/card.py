"""A pack's card, filled from its training run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from suggestmine.metrics import BinaryScores
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.evaluation import as_markdown
from suggestmine.suggestions.examples import Example
from suggestmine.train.refit.comparison import Comparison
from suggestmine.train.settings import TrainSettings


@dataclass(frozen=True)
class TrainResult:
    """Suggestion-class scores: a refit's by cross-validation, and otherwise on the held-out rows,
    which also chose the epoch and the threshold."""

    after: BinaryScores
    before: BinaryScores | None  # of the pack that training started from
    training_rows: int
    oversampled_rows: int
    epochs: int  # 0 for a refit
    comparison: Comparison | None = None  # of a refit

    @property
    def is_better(self) -> bool:
        """Than the pack that training started from, if there was one."""
        if self.comparison:
            return self.comparison.is_better
        return not self.before or self.after.f1.value > self.before.f1.value


def write_card(
    name: str,
    encoder: str,
    settings: TrainSettings,
    rules: DecisionRules,
    training: Sequence[Example],
    result: TrainResult,
) -> str:
    counts = Counter(e.kind or ("suggestion" if e.suggestion else "other") for e in training)
    by_label = ", ".join(f"{label} {count:,}" for label, count in counts.most_common())
    chosen = {k: v for k, v in asdict(settings).items() if k not in ("encoder", "offline")}
    if settings.start_from:  # a card is shared with its pack, so it names no folder
        chosen["start_from"] = Path(settings.start_from).name
    scores = {"before training": result.before, "validation": result.after}
    added = f" and {result.oversampled_rows:,} from oversampling" * bool(result.oversampled_rows)
    epochs = f"{result.epochs} epoch{'s' * (result.epochs != 1)}"
    return f"""# {name}

A suggestmine pack: adapters and heads for the frozen encoder `{encoder}`.

- Kinds: {", ".join(rules.kinds) or "none; it tells suggestions from other sentences"}
- Domains: {", ".join(dict.fromkeys([*rules.domains, "other"]))}
- Threshold: {rules.suggestion.threshold():.2f}, where \
{rules.suggestion.prevalence:.0%} of sentences are suggestions

## Training

{result.training_rows:,} labelled texts ({by_label}){added}, for {epochs}. The terms of that \
data apply to this pack.

Settings: {", ".join(f"`{key}={value}`" for key, value in chosen.items() if value is not None)}.

The validation rows chose the epoch and the threshold, so these figures lean high. They are
weighted to the share of suggestions above, and brackets hold 95% bootstrap intervals.

{as_markdown({label: row for label, row in scores.items() if row})}
"""
