import pytest
from hypothesis import given
from hypothesis import strategies as st

from suggestmine.text.dates import parse_time
from suggestmine.text.language import is_foreign
from suggestmine.text.markup import from_html, from_markdown
from suggestmine.text.quotes import from_mail


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-03-15T14:30:00Z", "2024-03-15 15:30+01:00", "15/03/2024 14:30", "3/15/24 2:30 PM"),
        *("15.03.2024 14:30", "March 15, 2024 2:30pm", "Fri, 15 Mar 2024 06:30:00 PST"),
        *("2024/03/15 3:30:00 PM GMT+1", 1710513000, "1710513000000", "45366.60416667"),
        *("2024-03-15 20:00 IST", "15 Mar 2024 22:30 SGT", "March 16, 2024 3:30 am NZDT"),
        *("Freitag, 15. März 2024 um 15:30 MEZ", "15 de marzo de 2024, 14:30", "15/Mar/24 2:30 PM"),
        *("15 марта 2024 г., 17:30 MSK", "2024/03/15 11:30:00 午後 GMT+9", "15th March 2024 14:30"),
        *("Fri Mar 15 14:30:00 +0000 2024", "Fri Mar 15 2024 09:30:00 GMT-0500 (Eastern Time)"),
        *("Reviewed on March 15, 2024 at 14:30", "2024. 3. 15 오후 2:30:00", "20240315T143000Z"),
    ],
)
def test_date_spellings(spelling):
    assert parse_time(spelling).isoformat() == "2024-03-15T14:30:00+00:00"


@pytest.mark.parametrize(
    "value", ["", "5", "1.2.3", "May 15", "maybe 20", "31/31/2024", "2024-03-15-a7", None]
)
def test_what_is_no_date(value):
    assert parse_time(value) is None


def test_html_keeps_the_authors_words_a_block_to_a_line():
    cleaned = from_html(
        "<blockquote>Old</blockquote><p>Add a\n<code>--dry</code> <a href='x'>flag</a>.</p>"
        "<pre>code()</pre><ul><li>One</li><li>Two &amp; three</li></ul><script>x()</script>"
    )
    assert cleaned.text == "Add a --dry flag.\nOne\nTwo & three"
    assert (cleaned.had_quote, cleaned.had_code, cleaned.had_link) == (True, True, True)


def test_markdown_keeps_the_answer_under_a_quote():
    markup = "> Old\nUse **my_own_name** [here](https://example.org).\n\n    code()\n"
    assert from_markdown(markup).text == "Use my_own_name here."


def test_text_under_very_deep_nesting_is_kept():
    assert from_html("<span>" * 20_000 + "Deep").text == "Deep"


@pytest.mark.parametrize(
    "tail",
    [
        "On Mon, 1 Jan 2024 at 10:00, Ann Li <\nann@example.org> wrote:\n\n> Old words",
        "On 1 Jan 2024, Ann wrote:\nOld words, unmarked",
        "From: Ann\nSent: Monday\nTo: Bob\n\nOld words",
        "-----Original Message-----\nOld words",
        "-- \nBob, who says you should smile",
        "Sent from my iPhone",
        "-----\nTo unsubscribe, e-mail: off@example.org",
    ],
)
def test_mail_drops_what_is_not_the_senders(tail):
    assert from_mail(f"Please add tags.\n\n{tail}").text == "Please add tags."


def test_mail_keeps_answers_between_quotes_and_a_postscript():
    mail = "> One?\nYes.\n> Two?\nNo.\n\nThanks,\nBob\nPS: please do add some tags"
    assert from_mail(mail).text == "Yes.\nNo.\nThanks,\nBob\nPS: please do add some tags"
    assert from_mail("Add tags.\n\nRegards,\nBob Li\nHead of Sales").text == "Add tags.\nRegards,"


@pytest.mark.parametrize(
    "text",
    [
        "Il faudrait ajouter un mode sombre pour la nuit.",
        "Bitte fügt einen Dunkelmodus hinzu, das wäre sehr gut.",
        "Por favor, agreguen un modo oscuro para la noche.",
        "请提供语言切换选项",
    ],
)
def test_other_languages_are_foreign(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Reproducibility",
        "numpy, scipy, xml",
        "Amazibg. Fast syncable.",
        "café overpriced",
        "👍",
        "",
    ],
)
def test_short_english_is_never_foreign(text):
    assert not is_foreign(text)


@given(st.text(st.characters(), max_size=40))
def test_stray_characters_change_no_verdict(noise):
    assert is_foreign("Il faudrait ajouter un mode sombre pour la nuit. " * 9 + noise)
    assert not is_foreign(f"Please would you add the thing that they have {noise}")
