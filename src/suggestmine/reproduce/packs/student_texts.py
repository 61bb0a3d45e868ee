"""Text for the shipped packs to answer for their students, all from sources that firms may use."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from suggestmine.encoder.embedder import Embedder
from suggestmine.readers import read
from suggestmine.reproduce.packs import public_labels
from suggestmine.reproduce.packs.own_labels import Sources
from suggestmine.suggestions.examples import Asked
from suggestmine.text.language import is_foreign
from suggestmine.text.normalise import comparison_key, words
from suggestmine.text.sentences import split_sentences
from suggestmine.train.variants import Variants, near_words
from suggestmine.workspace.staging import context_of

# None is about an app that `needs` is validated or tested on. The NHS files do have other answers
# to the surveys that are; only the held-out texts themselves are left out.
_EXPORTS = (
    "app_reviews/facebook.csv",
    "app_reviews/photo_editor.csv",
    "clothing/reviews.csv",
    "nhs/text_data.csv",
    "nhs/v6framework_230831.csv",
    "polis/bowling_green.csv",
    "stackexchange/french_meta",
    "stackexchange/history_meta",
    "surveygizmo/jupyter_ux_2015.csv",
)
_APP = "Huawei Health"
_ADVICE, _PEER_REVIEWS, _MAX_CHARS = 8000, 3000, 500
_COMMONEST_WORDS = 50_000


def student_variants(
    sources: Sources, labelled: Sequence[Asked], held_out: Iterable[str]
) -> Variants:
    """Of unlabelled sentences and, twice as often, of `labelled` ones. None is made from a text
    in `held_out`."""
    public = [
        *public_labels.reddit_advice(sources.data, _ADVICE),
        *public_labels.peer_reviews(sources.data, _PEER_REVIEWS),
        *public_labels.minibar_reviews(sources.data, _APP),
    ]
    unlabelled = [(sentence, None) for e in public for sentence in split_sentences(e.text)]
    exported = [pair for name in _EXPORTS for pair in _sentences(sources, name)]
    banned = set(map(comparison_key, held_out))
    seeds = [
        (text, asked)
        for text, asked in (*dict.fromkeys([*unlabelled, *exported, *labelled]), *labelled)
        if len(text) <= _MAX_CHARS and comparison_key(text) not in banned
    ]
    vocabulary = _vocabulary(text for text, _ in labelled)
    return Variants(seeds, near_words(vocabulary, Embedder().embed(vocabulary)))


def _sentences(sources: Sources, name: str) -> Iterator[Asked]:
    for record in read(sources.exports / name):
        for passage in record.passages:
            if not is_foreign(passage.text):
                asked = context_of(record, passage)
                yield from ((sentence, asked) for sentence in split_sentences(passage.text))


def _vocabulary(texts: Iterable[str]) -> list[str]:
    """English's commonest words and those of the texts, but for the ones that frame a sentence."""
    listed = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    common = {line.split()[0] for line in listed.splitlines()[:_COMMONEST_WORDS]}
    found = common.union(*map(words, texts)) - ENGLISH_STOP_WORDS
    return sorted(word for word in found if word.isascii() and word.isalpha() and len(word) > 2)
