from datetime import UTC, datetime

import pandas
import pytest

from suggestmine.errors import InputError
from suggestmine.readers import ReadOptions, read, read_rows

ASK = "Please add a dark mode for reading at night."
GRIPE = "The export crashes on every large file I try."


def test_roles_are_found_and_personal_columns_left_out(load):
    row = {
        "Review ID": 7,
        "Reviewer": "Anonymous",
        "Review Stars": "4 out of 5 stars",
        "URL": "https://example.org/7",
        "Title": "Nearly there",
        "Review": ASK,
        "Owner response": "Thank you, we will look into it very soon.",
        "Contact": "ann@example.org",
        "Phone": "555 0100",
        "Source of review": "Pro",
    }
    (record,) = load([row]).records
    assert [(p.field, p.text) for p in record.passages] == [
        ("Title", "Nearly there"),
        ("Review", ASK),
    ]
    assert (record.id, record.author, record.rating) == ("7", None, 4)
    assert (record.link, record.segments) == ("https://example.org/7", {"Source of review": "Pro"})


def test_a_title_made_from_the_product_name_is_not_mined(load):
    rows = [
        {"airline": name, "title": f"{name} customer review", "content": text}
        for name, text in [("Blue Air", ASK), ("Red Jet", GRIPE)]
    ]
    assert load(rows).found.text == ["content"]


def test_amazon_and_yelp_dumps(load):
    amazon = {"reviewerID": "A1", "overall": 5.0, "reviewText": ASK, "summary": "Good enough"}
    (record,) = load([amazon | {"unixReviewTime": 1400000000, "style": {"Size": "L"}}]).records
    assert (record.author, record.rating, record.time.year) == ("A1", 5, 2014)
    assert (len(record.passages), record.segments) == (2, {"style.Size": "L"})
    yelp = load([{"review_id": "x", "user_id": "u", "business_id": "b", "stars": 2, "text": ASK}])
    assert (yelp.found.id, yelp.found.author, yelp.found.rating) == (
        "review_id",
        "user_id",
        "stars",
    )


def test_nested_text_is_named_by_its_path(load):
    result = load([{"review": {"id": 3, "body": ASK}, "user": {"id": 9}, "reply": {"text": GRIPE}}])
    assert (result.found.text, result.ids) == (["review.body"], ["3"])


def test_question_headers_keep_their_wording_and_choices_are_not_mined(load):
    rows = [
        {"How happy are you?": mood, "What should we change?": text, "What is your name?": "Ann Li"}
        for mood, text in [("Very satisfied", "dark mode"), ("Somewhat dissatisfied", GRIPE)]
    ]
    result = load(rows)
    assert result.texts == ["dark mode", GRIPE]
    assert result.records[0].passages[0].question == "What should we change?"
    assert result.records[0].segments == {"How happy are you?": "Very satisfied"}


def test_a_question_column_goes_with_its_answer(load):
    (record,) = load([{"FFT question": "What could we do better?", "FFT answer": ASK}]).records
    assert [(p.text, p.question) for p in record.passages] == [(ASK, "What could we do better?")]


def test_flags_override_guesses_in_any_case(load):
    row = {"id": 1, "Ref": "a", "text": ASK, "Note": "more pegs", "author": "Ann"}
    (record,) = load([row], text=("note",), id="REF", author="").records
    assert (record.id, record.passages[0].text, record.author) == ("a", "more pegs", None)
    with pytest.raises(InputError, match=r'no column "Body". Found: "id", .* --text'):
        load([row], text=("Body",))


def test_rows_without_text_are_counted_and_keep_their_number(load):
    result = load([ASK, "", None, float("nan"), GRIPE])
    assert (result.ids, result.skipped) == (["1", "5"], {"no text": 3})


def test_a_text_field_that_first_appears_after_the_sample_is_mined(load):
    rows = [{"text": ASK}] * 5000 + [{"comment": GRIPE}]
    assert load(rows).texts[-1] == GRIPE


def test_only_real_markup_is_removed(load):
    cells = ["Good.<br />Add tags &amp; pins.", " Use List<int>  if a < b & c "]
    assert load(cells).texts == ["Good.\nAdd tags & pins.", cells[1]]


def test_half_an_emoji_can_be_stored(load, save):
    assert load(save("a.jsonl", '{"text": "Add maps \\ud83d"}\n')).texts == ["Add maps \ufffd"]


def test_date_order_is_taken_from_a_row_far_down(load):
    rows = [{"date": "01/02/2024", "text": ASK}] * 5001 + [{"date": "13/02/2024", "text": ASK}]
    result = load(rows)
    assert (result.records[0].time, result.warnings) == (datetime(2024, 2, 1, tzinfo=UTC), "")
    assert len(result.records) == 5002


def test_ambiguous_dates_name_the_flag(load):
    rows = [{"date": "01/02/2024", "text": ASK}]
    assert "--date-order" in load(rows).warnings
    told = load(rows, date_order="dmy")
    assert (told.records[0].time.month, told.warnings) == (2, "")


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", f"1,{ASK},1\n2,{GRIPE},0\n", [ASK, GRIPE]),
        (
            "a.csv",
            "review\nNice, but add tags\nSlow, sadly\n",
            ["Nice, but add tags", "Slow, sadly"],
        ),
        ("a.csv", f"{ASK}\n{GRIPE}\n", [ASK, GRIPE]),
        ("a.csv", f"sep=;\nid;text\n1;{ASK}", [ASK]),
        ("a.csv", f"Exported,2024-01-01\n\nid,text,plan\n1,{ASK}\n", [ASK]),
        ("a.csv", f"id,text\n1,{'a' * 200_000}\n", ["a" * 200_000]),
        ("a.tsv", 'id\ttext\n1\t"Smart" mode is not\n', ['"Smart" mode is not']),
        ("a.txt", 'Good, add tags\n\n"Slow", sadly\n', ["Good, add tags", '"Slow", sadly']),
        ("a.txt", f"{'word ' * 12}and\nmore.\n\n{ASK}\n", [f"{'word ' * 12}and more.", ASK]),
        ("a.txt", f"id\ttext\n1\t{ASK}\n", [ASK]),
        ("a.json", f'["{ASK}", "{GRIPE}"]', [ASK, GRIPE]),
    ],
    ids=range(11),
)
def test_layouts(load, save, name, content, texts):
    result = load(save(name, content))
    assert (result.texts, result.skipped) == (texts, {})


def test_a_word_alone_on_a_line_of_a_cell_is_no_header(load, save):
    result = load(save("a.csv", f'1,"{GRIPE}\n{{code}}\nexport()\n{{code}}"\n2,{ASK}\n'))
    assert (result.found.separator, result.ids) == (",", ["1", "2"])


def test_an_accent_far_into_a_windows_file(load, save):
    content = "id,text\n" + f"1,{ASK}\n" * 7000 + "2,The café’s door sticks.\n"
    assert load(save("a.csv", content.encode("cp1252"))).texts[-1] == "The café’s door sticks."


def test_each_sheet_with_text_is_read(load, tmp_path):
    with pandas.ExcelWriter(tmp_path / "book.xlsx") as book:
        pandas.DataFrame({"year": [2024], "total": [2]}).to_excel(
            book, sheet_name="Sums", index=False
        )
        pandas.DataFrame({"Exported on a Monday": []}).to_excel(book, sheet_name="N", index=False)
        pandas.DataFrame({"text": [ASK]}).to_excel(book, sheet_name="May", index=False)
    result = load(tmp_path / "book.xlsx")
    assert [record.source for record in result.records] == ["book.xlsx[May]"]
    assert "passed over book.xlsx[Sums]" in result.warnings


def test_a_folder_names_its_files_apart_and_passes_over_the_rest(load, save, tmp_path):
    for name in ("eu/a.csv", "us/a.csv", "us/b.csv"):
        save(name, f"text\n{ASK}\n")
    save("us/totals.csv", "year,total\n2024,3\n")
    save("README.txt", "These are the exports from the spring.")
    save("out/suggestions.csv", f"text\n{ASK}\n")
    save("out/summary.json", {"records": 3})
    result = load(tmp_path)
    assert [record.source for record in result.records] == ["eu/a.csv", "us/a.csv", "b.csv"]
    assert "passed over totals.csv" in result.warnings


def test_standard_input(load, save, monkeypatch):
    with save("piped", f"id;text\n4;{ASK}\n").open() as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        (record,) = read("-")
    assert (record.source, record.id) == ("stdin", "4")


def test_labelled_rows_keep_their_lines_and_types(save):
    table = save("a.csv", 'My labels\ntext,suggestion,kind\n"a\nb",1,tip\nc,0\n')
    assert list(read_rows(table)) == [
        (3, {"text": "a\nb", "suggestion": "1", "kind": "tip"}),
        (5, {"text": "c", "suggestion": "0", "kind": ""}),
    ]
    lines = save("a.jsonl", '\n{"text": "a", "suggestion": true}\n')
    assert list(read_rows(lines)) == [(2, {"text": "a", "suggestion": True})]


@pytest.mark.parametrize("flag", ["format", "encoding", "separator", "date_order"])
def test_an_unknown_option_names_its_flag(flag):
    with pytest.raises(InputError, match=f"--{flag.replace('_', '-')}"):
        read([ASK], ReadOptions(**{flag: "bogus"}))
