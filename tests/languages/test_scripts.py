"""Text with no spaces, or in other scripts. The sentences are model-written."""

import pytest
from workspaces import add_run

from suggestmine import label_acts, search, train_acts
from suggestmine.explain.keywords import distinctive_words
from suggestmine.records import Passage, Record
from suggestmine.text.normalise import words
from suggestmine.text.sentences import split_sentences
from suggestmine.workspace.privacy import privacy_of
from suggestmine.workspace.store import open_workspace


@pytest.mark.parametrize(
    "sentences",
    [
        ["很好用。", "希望增加深色模式！", "为什么总是闪退？", "请修复"],
        ["「便利です。」", "ダークモードが欲しい。"],
        ["总是闪退.", "请修复3.2版"],
        ["لماذا لا يعمل؟", "أصلحوه"],
        ["ऐप अच्छा है।", "डार्क मोड जोड़ें।"],
    ],
)
def test_a_sentence_ends_with_no_space_after_it(sentences):
    assert split_sentences("".join(sentences)) == sentences


def test_a_run_on_is_cut_at_a_comma():
    pieces = split_sentences("这个软件总是闪退，" * 100)
    assert len(pieces) == 2
    assert all(piece.endswith("，") for piece in pieces)


def test_words_keep_their_marks_and_end_where_the_script_changes():
    assert words("डार्क मोड") == ["डार्क", "मोड"]
    assert words("没有WiFi了, isn’t it") == ["没", "有", "wifi", "了", "isn't", "it"]


def test_keywords_are_found_without_spaces():
    texts = {
        "old": ["总是闪退", "一开就闪退", "闪退了", "又闪退", "闪退两次"],
        "new": ["很好用", "不错啊", "非常方便", "喜欢这个", "速度很快"],
    }
    assert distinctive_words(texts, 1)["old"][0].word == "闪退"


DARK, WIFI, KOREAN = "希望增加深色模式。", "没有wifi就打不开。", "다크모드를 추가해 주세요."
SIGNED = "我是王小明请回信到wang@example.org或致电１３８－００１３－８０００谢谢"


def workspace(folder, **settings):
    texts = {f"很好用。{DARK}": "李华", WIFI: "علي حسن", KOREAN: "김철수", SIGNED: "王小明"}
    records = [
        Record("r.csv", str(number), (Passage("text", text),), author=author)
        for number, (text, author) in enumerate(texts.items())
    ]
    add_run(folder, records, found={DARK: ("request", "g1")}, titles={}, themes={}, **settings)
    with open_workspace(folder) as db:
        db.execute("UPDATE records SET language = iif(record_id = '2', 'ko', 'zh')")
    return folder


def test_search_finds_words_inside_a_run(tmp_path):
    folder = workspace(tmp_path)

    def found(query, **filters):
        return [hit.text for hit in search(folder, query, **filters)]

    assert found("深色") == [f"很好用。{DARK}"]
    assert found("深色 增加", kind="request") == [DARK]
    assert found("WiFi") == found("wifi 打不开") == [WIFI]
    assert found("다크모드") == [KOREAN]
    assert found("色深") == found("wif") == found("好用", kind="request") == []


def test_names_and_contacts_are_masked_and_nothing_around_them(tmp_path):
    folder = workspace(tmp_path, anonymise=True)
    with open_workspace(folder) as db:
        mask = privacy_of(db).text
    assert mask(SIGNED) == f"我是•••请回信到{'•' * 16}或致电{'•' * 13}谢谢"
    assert mask("同意李华的看法") == "同意••的看法"
    assert mask("김철수님 말이 맞아요") == "•••님 말이 맞아요"
    assert mask("شكرا علي حسن") == "شكرا •••••••"
    assert search(folder, "王小明") == []


def thread(number, *posts):
    rows = [{"post_id": n, "author": "ab"[n % 2], **post} for n, post in enumerate(posts)]
    return {"thread_id": number, "posts": rows}


QUESTION = {"text": "Comment est-ce que je peux exporter toutes mes notes en une seule fois ?"}
ANSWER = {"text": "Il suffit d'ouvrir les réglages et de choisir la commande pour tout exporter."}


def test_a_post_in_a_language_that_the_acts_pack_does_not_know_gets_no_act():
    english = {"text": "How can I export all of my notes at once?"}
    mixed, french = label_acts(
        [
            thread(1, english, ANSWER),
            thread(2, QUESTION, ANSWER | {"labels": ["solution"]}, {"text": "Merci beaucoup !"}),
        ]
    )
    assert [post.act for post in mixed] == ["question", ""]
    assert [post.acts for post in french] == [(), ("solution",), ()]


def test_a_pack_knows_the_languages_that_it_was_taught(tmp_path):
    posts = QUESTION | {"labels": ["question"]}, ANSWER | {"labels": ["solution"]}
    train_acts([thread(number, *posts) for number in range(4)], tmp_path / "pack", method="svm")
    (found,) = label_acts([thread(9, QUESTION, ANSWER)], model=tmp_path / "pack")
    assert [post.act for post in found] == ["question", "solution"]
