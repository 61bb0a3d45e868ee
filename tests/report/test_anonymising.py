import re

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from workspaces import PDF, add_run, review, table, thread

from suggestmine.report import render
from suggestmine.server.app import create_app
from suggestmine.workspace.findings import load_origins
from suggestmine.workspace.privacy import MASK, privacy_of
from suggestmine.workspace.private_search import search_privately
from suggestmine.workspace.store import open_workspace

ASK = "Please mail zelda.quux@corp.example or ring +44 20 7946 0958 about exports."
SECRETS = re.compile(r"zelda|quux|7946|wanda|fitz", re.IGNORECASE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    segments = {"contact": "zelda@corp.example", "name": "Wanda Fitz", "plan": "Team"}
    records = [
        review(
            1, f"Hello. {ASK}", "Wanda Fitz", link="https://a.example/wanda-fitz", segments=segments
        ),
        review("wanda_fitz", f"Me again. {ASK}", "Wanda Fitz"),
        review(3, f"Like @WandaFitz says. {PDF}", "yuri", link="https://a.example/3"),
        *thread(
            "<1@quux.example>", "Ring 020 7946 0958", ("Wanda Fitz", ASK), ("yuri", "No idea.")
        ),
    ]
    found = {ASK: ("request", "mail"), PDF: ("request", "pdf")}
    folder = tmp_path_factory.mktemp("anonymised")
    return add_run(folder, records, found, {"mail": "Mail zelda"}, anonymise=True)


@pytest.fixture(scope="module")
def privacy(folder):
    with open_workspace(folder) as db:
        return privacy_of(db)


def test_no_exported_file_names_anyone(folder):
    render(folder)
    exported = [
        path for path in folder.iterdir() if path.suffix in (".html", ".csv", ".json", ".md")
    ]
    assert len(exported) == 9
    for path in exported:
        assert not SECRETS.findall(path.read_text()), path.name
    assert "yuri" not in (folder / "report.html").read_text()


def test_counts_offsets_and_harmless_links_stay(folder):
    render(folder)
    first, _, third, _ = table(folder, "suggestions")
    assert (first["start"], len(first["text"]), first["author"]) == ("7", len(ASK), "")
    assert (third["record_id"], third["link"]) == ("3", "https://a.example/3")
    assert [(g["people"], g["mentions"]) for g in table(folder, "groups")] == [
        ("1", "3"),
        ("1", "1"),
    ]
    assert len({post["post_id"] for post in table(folder, "posts")}) == 2


def test_search_is_masked_with_the_same_ids(folder):
    render(folder)
    with open_workspace(folder) as db:
        hits = search_privately(db, "exports mail", None, None, 10)
    assert len(hits) == 3
    assert not SECRETS.findall(repr(hits))
    assert {hit.record_id for hit in hits} < {r["record_id"] for r in table(folder, "suggestions")}
    assert table(folder, "threads")[0]["thread_id"] in {hit.thread_id for hit in hits}


@pytest.mark.parametrize(
    "secret",
    [
        "o'neil+tag@mail.corp.example",
        "josé@bücher.example",
        "(415) 555-0132",
        "555-0132",
        "415.555.0132",
        "06.12.34.56.78",
        "+1 (415) 555–0132",
        "07700900123",
    ],
)
def test_addresses_and_numbers_are_masked(privacy, secret):
    assert privacy.text(f"Try {secret}, soon.") == f"Try {MASK * len(secret)}, soon."


@pytest.mark.parametrize(
    "text",
    ["2015-08-01 10:30", "on 01/08/2015", "2014-2015", "10.0.19041", "$1,250,000", "@property"],
)
def test_dates_versions_and_code_are_left(privacy, text):
    assert privacy.text(text) == text


@given(st.text("ab@.+-() 0159😀"))
def test_masking_keeps_lengths(privacy, text):
    assert len(privacy.text(text)) == len(text)


def test_search_does_not_tell_which_text_holds_an_address(folder):
    with open_workspace(folder) as db:
        for query in ("zelda.quux@corp.example", "Quux", "7946 0958", "WandaFitz"):
            assert search_privately(db, query, None, None, 10) == []


def anonymised(folder, records):
    with open_workspace(add_run(folder, records, anonymise=True)) as db:
        privacy = privacy_of(db)
        return list(load_origins(db, privacy).values()), privacy


def test_a_value_is_shown_only_if_five_people_share_it(tmp_path):
    writers = {"five": "abcde", "four": "fghi", "busy": "jjjjjj"}
    rows = [(plan, f"user{name}") for plan, names in writers.items() for name in names]
    records = [review(n, PDF, who, n, segments={"x": plan}) for n, (plan, who) in enumerate(rows)]
    origins, _ = anonymised(tmp_path, records)
    assert [origin.segments for origin in origins] == [{"x": "five"}] * 5 + [{}] * 10


@pytest.mark.parametrize(
    ("values", "is_shown"),
    [
        (("Wanda Fitz", "Ōta Ichirō"), False),
        (("FITZ, W", "QUUX, Z"), False),
        (("Анна Петрова", "Ludwig van der Berg"), False),
        (("Lindenweg 5, 10115 Berlin", "10 Acacia Avenue"), False),
        (("0171 5550100", "0171 5550101"), False),
        (("ask wanda@a.example", "ask zed@a.example"), False),
        (("user_0", "user_1"), False),  # authors, as in an assignee column
        (("Free", "Team"), True),
        (("Leeds", "York"), True),
        (("Second Class", "Plan B"), True),
        (("Less than a year", "18-24"), True),
        (("2.10.1", "2024-01-31"), True),
    ],
)
def test_a_column_is_judged_by_its_values_however_many_share_them(tmp_path, values, is_shown):
    text = f"My plan was second class. {PDF}"
    records = [review(n, text, f"user_{n}", n, segments={"x": values[n % 2]}) for n in range(12)]
    origins, _ = anonymised(tmp_path, records)
    assert {value for o in origins for value in o.segments.values()} == set(values * is_shown)


def test_known_names_are_masked_in_texts_and_ordinary_words_are_not(tmp_path):
    authors = [
        "handle3x",
        "Wanda Fitz",
        "Mark Brown",
        "yuri",
        "gorm",
        "dark",
        "Acme",
        "42",
        "very good",
    ]
    text = "I think Acme is very good in the dark, bar a brown mark."
    records = [
        review(n, text, author, n, segments={"x": f"{n}1 Acacia Avenue"})
        for n, author in enumerate(authors)
    ]
    records += [review(20 + n, "Thanks yuri." if n else "Ask @yuri, or gorm.") for n in range(7)]
    _, privacy = anonymised(tmp_path, records)
    names = ("HANDLE3X", "wanda fitz", "wanda.fitz", "Mark Brown", "Yuri", "gorm")
    for secret in (*names, "31 Acacia Avenue"):
        assert privacy.text(f"Ask {secret}'s son.") == f"Ask {MASK * len(secret)}'s son."
    for kept in (text, "42 times", "a mark, brown"):
        assert privacy.text(kept) == kept


def test_authors_that_are_addresses_count_as_people(tmp_path):
    records = [review(f"Zed Quux {n}", PDF, f"p{n % 2}@corp.example", n) for n in range(6)]
    render(add_run(tmp_path, records, anonymise=True))
    assert [(g["people"], g["mentions"]) for g in table(tmp_path, "groups")] == [("2", "6")]
    assert not re.search("corp.example|Quux", (tmp_path / "report.html").read_text())


def test_no_route_names_anyone(folder):
    with TestClient(create_app(folder), "http://localhost") as client:
        asked = client.get("/api/queue").json()["sentences"]
        ids = [sentence["suggestion_id"] for sentence in asked if MASK in sentence["text"]]
        correction = {"action": "kind", "suggestion_ids": ids[:1], "kind": "tip"}
        answers = [client.post("/api/corrections", json=correction)]
        paths = ["/page-data", "/api/search?query=mail", "/api/search?query=mail&kind=request"]
        paths += ["/api/queue", "/api/queue?order=random", "/api/corrections"]
        answers += map(client.get, paths)
        client.delete(f"/api/corrections/{answers[0].json()['change']}")
    for answer in answers:
        assert MASK in answer.text, answer.url
        assert not SECRETS.findall(answer.text), answer.url
