"""The language check. The sentences are model-written."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suggestmine.readers import ReadLog, ReadOptions, read
from suggestmine.text.language import Language, identify_languages, is_foreign

FRENCH = "Il faudrait ajouter un mode sombre pour la nuit."


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Please add a dark mode for the night.", "en"),
        (FRENCH, "fr"),
        ("BITTE FÜGT EINEN DUNKELMODUS HINZU, DAS WÄRE SEHR GUT.", "de"),
        ("Не работает", "ru"),
        ("闪退", "zh"),
        ("iPhone 上打不开这个软件", "zh"),
        ("ダークモード", "ja"),
        ("التطبيق لا يعمل بعد التحديث", "ar"),
        ("कृपया डार्क मोड जोड़ें, यह बहुत ज़रूरी है", "hi"),
        (f"https://example.org/how/to/use/the/new/dark/mode/at/night {FRENCH}", "fr"),
    ],
)
def test_a_plain_text_speaks_for_itself(text, code):
    assert identify_languages([text]) == [Language(code, True)]


@pytest.mark.parametrize("text", ["👍👍", "", "10/10", "\ud83d"])
def test_a_text_with_no_letters_has_no_language(text):
    assert identify_languages([text]) == [Language("und", False)]


def test_a_short_text_takes_after_its_company():
    def among(code, text):
        return identify_languages([text], {Language(code, True): 200})[0]

    assert among("en", "numpy, scipy, xml") == Language("en", False)
    assert among("fr", "Excellente appli").code == "fr"
    assert among("en", "Excellente appli").code == "en"
    assert among("en", FRENCH) == Language("fr", True)


def test_a_text_that_is_partly_english_is_never_surely_foreign():
    text = f"I have used it every day for a year and I really like it. {FRENCH}"
    assert identify_languages([text]) == [Language("fr", False)]


def test_romanised_hindi_is_not_skipped():
    (found,) = identify_languages(["yeh app bar bar band ho jata hai isko theek karo"])
    assert not found.is_foreign


@given(st.text(st.characters(), max_size=40))
def test_any_text_gets_an_answer(text):
    (found,) = identify_languages([text])
    assert found.code.isalpha()


@pytest.mark.parametrize("export", ["nhs/text_data.csv", "surveygizmo"])
def test_no_short_english_answer_is_taken_for_foreign(shared, export):
    records = read(shared / "exports" / export, ReadOptions(), ReadLog())
    answers = [passage.text for record in records for passage in record.passages]
    assert len(answers) > 8000
    assert not Counter(found for found in identify_languages(answers) if found.is_foreign)


def test_one_letter_over_and_over_in_garbled_text_is_no_language():
    garbled = "•À__•À___" * 40 + " Bluetooth"
    french = "À mon avis, il faudrait à tout prix un mode sombre à cette application."
    *_, one, other = identify_languages(
        ["Please add a dark mode to the app."] * 3000 + [garbled, french]
    )
    assert (one.code, other.code) == ("en", "fr") and not is_foreign(garbled)
