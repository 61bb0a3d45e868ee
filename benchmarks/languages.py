"""Mining a file that is wholly in French, beside a `transformers` pipeline on the same encoder."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from processes import run_python, run_suggestmine

from suggestmine.encoder.locating import MULTILINGUAL_ENCODER, locate
from suggestmine.files import write_csv
from suggestmine.reproduce.packs.public_labels import APPS, french_reviews
from suggestmine.text.sentences import split_sentences

_PIPELINE_SAMPLE = 5  # it takes every nth sentence
_ROUNDS = 3  # the contenders take turns, so that a slow spell of the machine hits them all


def foreign_file(data: Path) -> Iterator[str]:
    reviews = _reviews(data)
    sentences = len(_sentences(reviews))
    runs: dict[str, list[tuple[float, float]]] = {"pipeline": [], "mine": []}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "reviews.csv")
        write_csv(file, ["review"], ([review] for review in reviews[:50]))
        run_suggestmine("mine", file, "-o", Path(folder, "first"))  # downloads and assembles
        write_csv(file, ["review"], ([review] for review in reviews))
        for number in range(_ROUNDS):
            peer = run_python(__file__, data)
            runs["pipeline"].append((json.loads(peer.output.split()[-1]), peer.megabytes))
            run = run_suggestmine("mine", file, "-o", Path(folder, str(number)))
            runs["mine"].append((sentences / run.seconds, run.megabytes))
    pipeline = median(rate for rate, _ in runs["pipeline"])
    yield f"| {len(reviews):,} French reviews | Sentences a second | Times the pipeline | Peak MB |"
    yield "|---|---|---|---|"
    for name, results in runs.items():
        rates, megabytes = zip(*results, strict=True)
        title = "`transformers` pipeline, sorted by length" if name == "pipeline" else f"`{name}`"
        speed = f"{median(rates):,.0f} ({min(rates):,.0f} to {max(rates):,.0f})"
        yield f"| {title} | {speed} | {median(rates) / pipeline:.1f} | {max(megabytes):,.0f} |"


def _reviews(data: Path) -> list[str]:
    return [text for app in APPS for text, _, _ in french_reviews(data, app)]


def _sentences(reviews: list[str]) -> list[str]:
    return [sentence for review in reviews for sentence in split_sentences(review)]


def _pipeline_rate(texts: list[str]) -> float:
    """Classifying alone, under an untrained head, which costs what a trained one does."""
    import transformers

    transformers.logging.set_verbosity_error()
    folder = locate(MULTILINGUAL_ENCODER)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="<pad>"
    )
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    classify = transformers.pipeline(
        "text-classification", model=model, tokenizer=tokenizer, device="cpu"
    )
    texts = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
    classify(texts[:32], batch_size=32)
    start = time.perf_counter()
    classify(texts, batch_size=32, truncation=True, max_length=128)
    return len(texts) / (time.perf_counter() - start)


if __name__ == "__main__":
    print(_pipeline_rate(_sentences(_reviews(Path(sys.argv[1])))[::_PIPELINE_SAMPLE]))
