"""The `paper` pack: the paper's method on the paper's data."""

from pathlib import Path

from suggestmine.progress import Progress
from suggestmine.reproduce import datasets
from suggestmine.reproduce.packs.figures import add_to_card
from suggestmine.suggestions.classifier import Classifier
from suggestmine.train.pack_training import train_pack
from suggestmine.train.settings import TrainSettings

# The public test sets are balanced, so the threshold is chosen for that.
SETTINGS = TrainSettings(
    prevalence=0.5, epochs=2, learning_rate=1.2e-4, oversampling="discourse", prune_swaps=True
)
_NOTES = """## Data and terms

Trained on the Open Domain Suggestion Mining data (Negi and colleagues), labelled by that project's
people, less every sentence that is in an ODSM or SemEval-2019 test set. Its hotel and electronics
parts were released **for academic research only**, and so is this pack.

## Where it fails

Its threshold assumes that half of all sentences are suggestions. On real reviews that finds too
much: pass `--prevalence 0.1`. It knows four domains, no kinds, and only English. SemEval B is most
of ODSM's hotel suggestions, so only 100 of those were left to train on.
"""


def train_paper(data: Path, output: Path, progress: Progress) -> None:
    examples, tests = datasets.odsm_training(data), datasets.test_texts(data)
    train_pack(examples, output, SETTINGS, progress, test_texts=tests)
    progress.say(measure_paper(data, output))


def measure_paper(data: Path, pack: Path) -> str:
    return add_to_card(Classifier(pack), {"ODSM": datasets.odsm_test(data)}, _NOTES)
