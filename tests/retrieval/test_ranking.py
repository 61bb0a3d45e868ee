import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from suggestmine.retrieval.entries import Document, Entry, count_terms
from suggestmine.retrieval.ranking import Index

TEXTS = ["the bus is late", "late bus late again", "the tram has no heating", ""]
SILENT = np.zeros(4, np.float32)


def entry(text, vector=SILENT, replies=""):
    return Entry(vector, count_terms(Document("", text, replies)))


def test_the_words_part_is_the_cosine_of_tf_idf():
    pairs = np.array([(a, b) for a in range(4) for b in range(4)])
    found = Index(list(map(entry, TEXTS))).closeness(pairs).reshape(4, 4)
    weights = TfidfVectorizer(sublinear_tf=True).fit_transform(TEXTS)
    np.testing.assert_allclose(found / found[0, 0], (weights @ weights.T).toarray(), atol=1e-6)


def test_a_code_in_a_reply_outranks_a_vague_likeness():
    query, vague = np.eye(4, dtype=np.float32)[0], np.array([0.4, 0.9, 0, 0], np.float32)
    index = Index([entry(TEXTS[0], vague), entry(TEXTS[2], replies="see E4711")])
    assert index.scores(entry("e4711", query)).argmax() == 1
    assert index.scores(entry("e4712", query)).argmax() == 0


def test_an_entry_scores_1_against_itself():
    entries = list(map(entry, TEXTS[:3], np.eye(4, dtype=np.float32)))
    np.testing.assert_allclose(Index(entries).scores(entries[1])[1], 1, atol=1e-6)
