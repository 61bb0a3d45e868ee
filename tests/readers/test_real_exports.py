"""Real files, with the row counts that their publishers give."""

import pytest

from suggestmine.text.language import identify_languages, is_foreign


@pytest.mark.parametrize(
    ("path", "format", "rows", "text"),
    [
        ("skytrax/lounge.csv", "csv", 2264, ["content"]),
        ("skytrax/seat.csv", "csv", 1258, ["content"]),
        ("nhs", "csv", 18_242, ["feedback"]),
        ("xlsx", "xlsx", 1250, ["Content"]),
        ("play_console", "play-console", 1082, ["Review Title", "Review Text"]),
        ("qualtrics/sample.csv", "qualtrics", 1, ["Q2"]),
        ("qualtrics/sample_legacy.csv", "qualtrics", 1, ["Q2"]),
        ("app_store_rss", "app-store-rss", 54, None),
        ("surveygizmo", "surveygizmo", 1706, None),
        ("surveymonkey", "surveymonkey", 748, None),
        ("discourse", "discourse", 20, None),
        ("github", "github", 42, None),
        ("reddit", "reddit", 52, None),
        ("mbox", "mbox", 161, None),
        ("zendesk/tickets.json", "zendesk", 2, None),
    ],
)
def test_every_row_is_mined_or_counted(load, shared, path, format, rows, text):
    result = load(shared / "exports" / path, strict=True)
    mined = sum(bool(record.passages) for record in result.records)
    assert (result.found.format, mined + sum(result.skipped.values())) == (format, rows)
    assert text in (None, result.found.text)


def test_three_stack_exchange_sites(load, shared):
    posts = [record.placement for record in load(shared / "exports/stackexchange").records]
    assert len({post.thread_id for post in posts}) == sum(post.opens for post in posts) == 1442
    assert sum(post.accepted for post in posts) == 656


def test_surveys_mine_typed_answers_only(load, shared):
    gizmo = load(shared / "exports/surveygizmo").found.text
    assert sum(name.startswith("Feature / Change") for name in gizmo) == 3
    assert not any(name.startswith(("How often", "Select all", "Industry")) for name in gizmo)
    monkey = load(shared / "exports/surveymonkey")
    mined = [passage for record in monkey.records for passage in record.passages]
    assert len(mined) > 100
    assert not any(passage.field.endswith(f" - {passage.text}") for passage in mined)


def test_the_language_check_on_real_text(load, shared):
    jargon = identify_languages(load(shared / "exports/surveygizmo").texts)
    assert len(jargon) > 8000 and not any(language.is_foreign for language in jargon)
    french = load(shared / "data/minibar/dataset/for_classification/Garmin Connect.fr.csv").texts
    long = [text for text in french if len(text.split()) >= 10]
    assert sum(map(is_foreign, long)) > 0.9 * len(long)
