"""The paper's analysis: SAGE words, attention words, their overlap, clouds and heatmaps."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scipy.stats import hypergeom

from suggestmine.encoder.runtime import RunOptions
from suggestmine.explain.attention import WordWeights, word_attention
from suggestmine.explain.cloud import attention_words
from suggestmine.explain.heatmap import METHODS, ExplainedSentence, WordWeight, heatmap_page
from suggestmine.explain.keywords import distinctive_words
from suggestmine.explain.vocabulary import Keyword, is_content_word
from suggestmine.files import replacing, write_text
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions.corpus import Corpus
from suggestmine.reproduce.suggestions.published import SAGE_WORDS
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import Example
from suggestmine.text.normalise import words

TOP = 50
_HEATMAPS_PER_DOMAIN = 5
_CLOUD_SIZE = (480, 280)


def analyse(corpus: Corpus, output: Path, private: Path) -> dict[str, Any]:
    """On ODSM's training files, with the `paper` pack. The heatmaps quote the data, so they go
    to `private`."""
    classifier = Classifier("paper", RunOptions(thorough=True))
    suggestions = _by_domain([example for example in corpus.odsm if example.suggestion])
    sage = {
        "all_text": distinctive_words(_by_domain(corpus.odsm), TOP),
        "suggestions": distinctive_words(suggestions, TOP),
    }
    found: dict[str, Any] = {}
    clouds, examples = {}, []
    for domain, texts in suggestions.items():
        quotes = list(zip(texts, word_attention(classifier.runtime, texts), strict=True))
        clouds[domain] = attention_words(quotes, TOP)
        examples += quotes[:_HEATMAPS_PER_DOMAIN]
        lists = {name: [k.word for k in by_domain[domain]] for name, by_domain in sage.items()}
        published = set(SAGE_WORDS[domain].split())
        attended = [keyword.word for keyword in clouds[domain]]
        found[domain] = {
            "sage_words": lists,
            "published_words_found": {
                name: len(published & set(own)) for name, own in lists.items()
            },
            "attention_words": attended,
            "overlap": overlap(lists["suggestions"], attended, texts),
        }
    _write_clouds(clouds, output / "clouds.png")
    _write_heatmaps(classifier, examples, private / "heatmaps.html")
    return found


def overlap(sage: Sequence[str], attended: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    """Against two kinds of chance: words drawn at random, and attention spread evenly."""
    vocabulary = Counter(word for text in texts for word in words(text) if is_content_word(word))
    even: Counter[str] = Counter()
    for tokens in map(words, texts):
        for word in filter(is_content_word, tokens):
            even[word] += round(1e6 / len(tokens))
    shared = len(set(sage) & set(attended))
    chance = hypergeom(len(vocabulary), len(sage), len(attended))
    return {
        "shared": shared,
        "at_random": round(len(sage) * len(attended) / len(vocabulary), 2),
        "p_at_random": float(f"{chance.sf(shared - 1):.2g}"),
        "with_even_attention": len(set(sage) & {w for w, _ in even.most_common(len(attended))}),
    }


def _by_domain(examples: Sequence[Example]) -> dict[str, list[str]]:
    return {name: [e.text for e in examples if e.domain == name] for name in DOMAINS}


def _write_clouds(clouds: dict[str, list[Keyword]], path: Path) -> None:
    from matplotlib.figure import Figure
    from wordcloud import WordCloud

    figure = Figure(figsize=(9, 6), layout="constrained")
    for axes, (domain, keywords) in zip(figure.subplots(2, 2).flat, clouds.items(), strict=True):
        width, height = _CLOUD_SIZE
        cloud = WordCloud(
            width=width, height=height, background_color="white", colormap="Dark2", random_state=0
        )
        axes.imshow(cloud.generate_from_frequencies({k.word: k.score for k in keywords}))
        axes.set_title(domain.capitalize())
        axes.set_axis_off()
    with replacing(path) as draft:
        figure.savefig(draft, format="png", dpi=90)


def _write_heatmaps(
    classifier: Classifier, quotes: list[tuple[str, WordWeights]], path: Path
) -> None:
    predictions = classifier.predict(text for text, _ in quotes)
    sentences = [
        ExplainedSentence(
            text,
            0,
            said.suggestion,
            said.score,
            said.kind,
            [WordWeight(text[start:end], start, end, weight) for start, end, weight in weights],
        )
        for (text, weights), said in zip(quotes, predictions, strict=True)
    ]
    write_text(path, heatmap_page(sentences, METHODS["attention"]))
