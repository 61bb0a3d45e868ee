"""Other ways to classify the same sentences. Each runs in a process of its own.

A peer's clock covers classifying alone: not starting, loading or training. Its input is sorted by
length, so that its batches need little padding.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from suggestmine.encoder.locating import DEFAULT_ENCODER, locate
from suggestmine.encoder.tokens import Windower
from suggestmine.reproduce import datasets
from suggestmine.suggestions.examples import Example

Scores = Callable[[list[str]], Any]  # texts to probabilities of being a suggestion


def pipeline(_: Sequence[Example]) -> Scores:
    """The same encoder under an untrained head, which costs what a trained one does."""
    import transformers

    transformers.logging.set_verbosity_error()
    folder = str(locate(DEFAULT_ENCODER))
    tokenizer = transformers.BertTokenizerFast(tokenizer_file=f"{folder}/tokenizer.json")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    classify = transformers.pipeline(
        "text-classification", model=model, tokenizer=tokenizer, device="cpu"
    )

    def run(texts: list[str]) -> None:
        classify(texts, batch_size=32, truncation=True, max_length=128)

    return run


def fastembed(training: Sequence[Example]) -> Scores:
    """The same encoder as a published int8 ONNX file, under logistic regression."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from sklearn.linear_model import LogisticRegression

    name = "Xenova/all-MiniLM-L6-v2"
    TextEmbedding.add_custom_model(
        name, PoolingType.MEAN, True, ModelSource(hf=name), 384, "onnx/model_quantized.onnx"
    )
    model = TextEmbedding(name)

    def embed(texts: list[str]) -> Any:
        return np.array(list(model.embed(texts, batch_size=32)))

    sample = sorted(training[::10], key=lambda example: len(example.text))
    head = LogisticRegression(class_weight="balanced")
    head.fit(embed([e.text for e in sample]), [e.suggestion for e in sample])
    return lambda texts: head.predict_proba(embed(texts))[:, 1]


def fasttext(training: Sequence[Example]) -> Scores:
    import fasttext as library

    from suggestmine.text.normalise import words

    balanced = [e for e in training for _ in range(5 if e.suggestion else 1)]
    order = np.random.default_rng(0).permutation(len(balanced))
    lines = [
        f"__label__{balanced[n].suggestion} {' '.join(words(balanced[n].text))}\n" for n in order
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "train").write_text("".join(lines), encoding="utf-8")
        model = library.train_supervised(
            f"{folder}/train", wordNgrams=2, bucket=200_000, thread=1, verbose=0
        )

    def run(texts: list[str]) -> Any:
        labels, shares = model.predict([" ".join(words(text)) for text in texts])
        return [
            p[0] if "True" in label[0] else 1 - p[0]
            for label, p in zip(labels, shares, strict=True)
        ]

    return run


if __name__ == "__main__":
    name, data, every = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    peer = {"pipeline": pipeline, "fastembed": fastembed, "fasttext": fasttext}[name]
    score = peer(datasets.odsm_training_without_leaks(data))
    texts = [example.text for example in datasets.odsm_training(data)][::every]
    score(texts[:32])
    tokenizer = Windower(locate(DEFAULT_ENCODER) / "tokenizer.json")
    texts.sort(key=lambda text: len(tokenizer.offsets(text)))
    start = time.perf_counter()
    is_trained = score(texts) is not None
    rate = len(texts) / (time.perf_counter() - start)
    tests = [example.text for example in datasets.odsm_test(data)]
    print(
        json.dumps({"rate": rate, "scores": list(map(float, score(tests))) if is_trained else None})
    )
