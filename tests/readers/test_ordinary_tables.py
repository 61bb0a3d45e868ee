"""Tables as people really have them: nothing is misread, or lost without a word."""

from datetime import UTC, datetime

import pytest

from suggestmine.errors import InputError

TEXTS = [
    "Please add a dark mode for reading at night.",
    "The export crashes on every large file I try.",
    "I wish the search looked inside attachments.",
    "Sync stops whenever I leave the house.",
    "You should let us pin folders.",
    "Lovely design, and quick to start.",
]
REPLIES = [f"Thank you for writing about case {n}. Please send us your logs." for n in range(6)]
NAMES = ["Ann Li", "Bo Park", "Cy Roe", "Di Wu", "Ed Fox", "Flo Ito"]


def rows(columns):
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


@pytest.mark.parametrize(
    "header",
    [
        "Benutzer;Sterne;Bewertungstext;Antwort des Entwicklers;Vorname",
        "Nom du client;Note;Texte de l'avis;Réponse du propriétaire;Prénom",
        "Usuario;Calificación;Comentario;Respuesta del vendedor;Apellidos",
        "Автор;Оценка;Отзыв;Ответ разработчика;Фамилия",
        "投稿者;評価;ご意見;開発者からの返信;ご住所",
        "작성자;별점;리뷰 내용;판매자 답변;주소",
    ],
)
def test_headers_in_other_languages(load, save, header):
    lines = [f"u{n};4;{TEXTS[n]};{TEXTS[n - 1]};Alex{n}" for n in range(6)]
    result = load(save("a.csv", "\n".join([header, *lines, ""])))
    *_, reply, personal = header.split(";")
    assert result.texts == TEXTS
    assert (result.records[1].author, result.records[1].rating) == ("u1", 4)
    assert result.found.why_left_out == {
        reply: "the maker's replies or notes",
        personal: "personal",
    }


def test_under_headers_in_no_known_language_the_cells_decide(load):
    columns = {"Einkunn": "545123", "Umsögn": TEXTS, "Viðbrögð": REPLIES}
    result = load(rows(columns | {"Dagur": [f"{day} mars 2024" for day in range(1, 7)]}))
    assert (result.texts, result.records[1].rating) == (TEXTS, 4)
    assert result.records[1].time == datetime(2024, 3, 2, tzinfo=UTC)
    assert 'left out "Viðbrögð" (the maker\'s replies' in result.found.describe()


def test_text_without_spaces_is_prose(load):
    texts = ["夜に読むためのダークモードを追加してください。", "2回目の同期で必ず落ちます。"]
    assert load(rows({"甲": ["東京", "大阪"], "乙": texts})).texts == texts


def test_addresses_are_known_by_their_cells(load):
    places = [f"Unit {n}, {n}4 Long Mill Lane, Upper Thornby, Leeds LS{n} 2AB" for n in range(6)]
    short = ["Too slow now", "Needs an export", "More recipes please"] * 2
    result = load(rows({"Deliver to": places, "Q1": [f"{t} {n}" for n, t in enumerate(short)]}))
    assert (result.found.text, result.found.why_left_out) == (["Q1"], {"Deliver to": "personal"})


def test_a_personal_word_in_a_header_hides_no_feedback(load):
    asked = {"Thoughts on email support": TEXTS, "Why this location": TEXTS[::-1]}
    asked["Comments on internal tools"] = TEXTS[1:] + TEXTS[:1]
    result = load(rows(asked | {"Location": NAMES, "Private note": REPLIES}))
    assert (result.found.text, result.found.left_out) == (list(asked), ["Location", "Private note"])


def test_a_surveys_column_of_names_is_personal_in_any_language(load):
    result = load(rows({"Wie heißen Sie?": NAMES, "Was fehlt?": TEXTS}))
    assert result.found.why_left_out == {"Wie heißen Sie?": "personal"}


def test_versions_are_no_dates(load):
    assert load(rows({"text": TEXTS, "build": [f"1.2.1{n}" for n in range(6)]})).found.time is None


def test_a_question_added_late_is_mined(load):
    early = [{"Why?": f"{TEXTS[0]} {n}", "Anything else?": ""} for n in range(6000)]
    result = load(early + [{"Why?": "", "Anything else?": TEXTS[1]}] * 40)
    assert (result.texts.count(TEXTS[1]), result.skipped) == (40, {})


def test_a_header_that_asks_something_is_the_question(load):
    columns = {"score_pay": "333333", "score_overall": "123451", "cons": TEXTS}
    record = load(rows(columns | {"advice_to_management": TEXTS[::-1]})).records[1]
    assert [passage.question for passage in record.passages] == ["Cons", "Advice to management"]
    assert record.rating == 2


@pytest.mark.parametrize(
    "header", ["Please briefly state one wish.", "Q3 Is there a gap", "In your words, one wish"]
)
def test_a_question_needs_no_question_mark_for_short_answers_to_be_mined(load, header):
    result = load(rows({"text": TEXTS[:2], header: ["dark mode", "more pegs"]}))
    assert result.found.text == ["text", header]


def test_a_scrapers_index_is_not_the_id(load, save):
    lines = [f"{n},r{n % 2},{TEXTS[n % 2]}\n" for n in range(6)]
    assert load(save("a.csv", "".join([",reviewId,content\n", *lines]))).found.id == "reviewId"


def test_without_a_header_a_first_column_of_times_is_the_time(load, save):
    lines = [f"2024-12-1{n}T09:00:00Z,{TEXTS[n]}\n" for n in range(3)]
    found = load(save("a.csv", "".join(lines))).found
    assert (found.time, found.id) == ("column 1", None)


@pytest.mark.parametrize(
    ("column", "cell", "warning"),
    [
        ("Date", "last week", '"Date" looks like the time'),
        ("Rating", "superb", '"Rating" looks like the rating'),
        ("Date", "5. Mai 2024 um 10:00 Ortszeit", 'the zone "Ortszeit" is unknown'),
    ],
)
def test_what_cannot_be_read_gets_a_warning(load, column, cell, warning):
    assert warning in load([{column: cell, "text": TEXTS[0]}]).warnings


@pytest.mark.parametrize("label", ["Total", "Grand total", "Summe"])
def test_a_row_of_totals_is_no_record(load, label):
    result = load([{"id": 1, "text": "Total"}, {"id": label, "text": 1}])
    assert (result.texts, result.skipped) == (["Total"], {"totals": 1})


def test_an_unquoted_line_break(load, save):
    content = "id,review,rating\r\n1,Nice.\nAdd tags.,4\r\n2,Too slow.,1\r\n"
    result = load(save("a.csv", content))
    assert (result.texts, result.warnings) == (["Nice.\nAdd tags.", "Too slow."], "")
    ragged = save("b.csv", content.replace("\r", ""))
    assert "line 2: the row has 2 of 3 cells" in load(ragged).warnings
    with pytest.raises(InputError, match="line 2"):
        load(ragged, strict=True)


@pytest.mark.parametrize(
    "text",
    [
        "Please support the <table> and <br> tags.",
        "Let <b> and </b> work, and make <Enter> save.",
    ],
)
def test_a_sentence_about_tags_keeps_them(load, text):
    assert load([text]).texts == [text]


def test_a_typed_bracket_survives_beside_a_real_line_break(load):
    assert load(["Good.<br>Make <Enter> save."]).texts == ["Good.\nMake <Enter> save."]


@pytest.mark.parametrize(
    ("value", "warning"),
    [
        ({"reviews": rows({"text": TEXTS}), "tips": [{"text": TEXTS[0]}]}, '"tips" holds text'),
        ({"text": " ".join(TEXTS * 100)}, "reads as a single record"),
    ],
)
def test_text_that_would_vanish_is_a_warning_and_a_strict_error(load, save, value, warning):
    path = save("a.json", value)
    assert warning in load(path).warnings
    with pytest.raises(InputError, match=f"{warning}.*--strict"):
        load(path, strict=True)


def test_a_sentence_among_numbers_is_a_warning(load):
    result = load(rows({"text": TEXTS, "spend": ["10", "25", "40", "55", "70", TEXTS[0]]}))
    assert '"spend" seems to hold text' in result.warnings


def test_answers_keyed_by_question_stay_one_response(load, save):
    answers = {"q1": {"text": TEXTS[0]}, "q2": {"text": TEXTS[1]}}
    result = load(save("a.json", [{"id": 7, "answers": answers}]))
    assert (result.ids, result.texts) == (["7"], TEXTS[:2])


def test_prose_that_a_layout_does_not_know_is_a_warning(load, save):
    report = f"Package Name,Star Rating,Review Text,Added\norg.a,5,Good,{TEXTS[0]}\n"
    assert '"Added" seems to hold text, but is not mined' in load(save("a.csv", report)).warnings


@pytest.mark.parametrize(
    "mark", [{"public": False}, {"isPrivate": "true"}, {"visibility": "internal"}]
)
def test_what_is_marked_not_public_stays_out_at_any_depth(load, save, mark):
    note = {"body": "We should stall this customer."} | mark
    for value in (
        [{"body": TEXTS[0]}, note],
        [{"body": TEXTS[0], "log": [note]}],
        [{"messages": [{"body": TEXTS[0]}]}, {"messages": [{"body": note["body"]}]} | mark],
    ):
        result = load(save("a.json", value))
        assert (result.texts, result.skipped) == ([TEXTS[0]], {"private note": 1})
        assert "stall" not in str(result.records)


def test_a_signature_is_blanked_but_a_common_request_is_not(load):
    footer = "Please think of the trees before you print this."
    signed = [f"{text}\n{footer}" for text in TEXTS]
    common = [f"Hello,\nPlease add more parking by the main door.\n{name}" for name in NAMES]
    result = load(signed + common)
    assert result.texts == [f"{text}\n{' ' * len(footer)}" for text in TEXTS] + common
    assert "a line that recurs word for word" in result.warnings
