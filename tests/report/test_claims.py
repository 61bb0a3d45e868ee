import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, fisher_exact, ttest_ind
from workspaces import CRASH, DARK, PDF, PRAISE, add_run, customers, review

from suggestmine.records import Passage
from suggestmine.report.contents import read_contents
from suggestmine.report.cost import find_costs
from suggestmine.report.differences import comparison
from suggestmine.report.digest import digest
from suggestmine.report.significance import Comparison, supported
from suggestmine.report.trends import Shift
from suggestmine.workspace.store import open_workspace


def contents_of(folder, records, **options):
    with open_workspace(add_run(folder, records, **options)) as db:
        return read_contents(db)


def marked(contents, by):
    lines = [line for line in comparison(contents, by) if line["level"] == "group"]
    return [(line["id"], line["value"], line["difference"]) for line in lines if line["difference"]]


@given(st.tuples(*[st.integers(0, 400)] * 4))
def test_p_values_match_scipy(cells):
    a, b, c, d = cells
    expected = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    assert Comparison(a, a + b, c, c + d).p_value == pytest.approx(expected, rel=1e-6, abs=1e-200)


@pytest.mark.parametrize("unpromising", [0, 30, 3000])
def test_the_correction_matches_scipy(unpromising):
    comparisons = [Comparison(inside, 100, 20, 1000) for inside in range(4, 16)]
    adjusted = false_discovery_control([c.p_value for c in comparisons] + [1.0] * unpromising)
    expected = [index for index, p in enumerate(adjusted) if p <= 0.05]
    assert 0 < len(expected) < len(comparisons)
    assert supported(comparisons, len(comparisons) + unpromising) == expected[::-1]


def test_rising_is_a_share_of_people_not_a_count(tmp_path):
    records = []
    for day in range(300):
        for n in range(6 if day >= 270 else 1):  # six times the volume in the last month
            text = PDF if (day + n) % 5 == 0 else PRAISE
            records.append(review(len(records), text, f"p{len(records)}", day))
    records += [review(f"d{n}", DARK, f"d{n}", 285 + n) for n in range(12)]
    trends = contents_of(tmp_path, records).trends
    assert trends.window_days == [14, 30, 60, 90]
    assert trends.rising == {"dark": Shift(14, Comparison(11, 95, 1, 367))}


def test_one_insistent_person_is_no_trend_and_no_segment(tmp_path):
    records = [review(n, PRAISE, f"p{n}", n, segments={"plan": "Free"}) for n in range(200)]
    records += [review(f"e{n}", DARK, f"e{n}", n, segments={"plan": "Free"}) for n in range(4)]
    records += [review(f"d{n}", DARK, "cy", 199, segments={"plan": "Team"}) for n in range(30)]
    contents = contents_of(tmp_path, records)
    assert contents.trends.window_days
    assert not contents.trends.rising
    assert not marked(contents, "plan")


def test_only_the_planted_excess_is_claimed_among_many_by_chance(tmp_path):
    draw = random.Random(0)
    found = {f"Add feature number {n}.": ("request", f"g{n}") for n in range(25)}
    records = []
    for n in range(900):
        segments = {"country": f"Land {draw.randrange(12)}", "stars": str(draw.randrange(1, 6))}
        text = draw.choice(list(found))
        if segments["country"] == "Land 3" and draw.random() < 0.3:
            text, segments["stars"] = PDF, "1"
        records.append(review(n, text, f"p{n}", draw.randrange(365), segments=segments))
    contents = contents_of(tmp_path, records, found=found | {PDF: ("request", "pdf")})
    assert marked(contents, "country") == [("pdf", "Land 3", "higher")]
    assert not contents.trends.rising


@pytest.mark.parametrize("day", [None, 5])
def test_no_spread_of_dates_means_no_window(tmp_path, day):
    trends = contents_of(tmp_path, [review(n, PDF, f"p{n}", day) for n in range(10)]).trends
    assert trends is None if day is None else not trends.window_days


def test_a_value_that_never_says_it_is_marked_lower(tmp_path):
    records = [
        review(n, PDF if n % 3 and n % 2 else PRAISE, f"p{n}", segments={"plan": f"P{n % 3}"})
        for n in range(120)
    ]
    assert ("pdf", "P0", "lower") in marked(contents_of(tmp_path, records), "plan")


@pytest.mark.parametrize("count", [4, 40])
def test_the_rating_gap_is_by_record_and_its_interval_matches_scipy(tmp_path, count):
    draw = random.Random(count)
    own, others = ([draw.randint(low, 5) for _ in range(count)] for low in (1, 3))
    records = [review(n, f"{PDF} " * (1 + n % 3), "ann", rating=r) for n, r in enumerate(own)]
    records += [review(f"o{n}", PRAISE, rating=rating) for n, rating in enumerate(others)]
    contents = contents_of(tmp_path, [*records, review("unrated", PDF), review("c", CRASH)])
    costs = find_costs(contents.origins, contents.groups)
    low, high = ttest_ind(own, others).confidence_interval()
    assert list(costs) == ["pdf"]
    assert costs["pdf"].gap == pytest.approx((low + high) / 2)
    assert costs["pdf"].margin == pytest.approx((high - low) / 2, rel=1e-3)
    assert costs["pdf"].drag == pytest.approx(sum(others) / count - sum(own + others) / (2 * count))


def test_the_digest_names_what_rises_falls_and_costs(tmp_path):
    sections = digest(contents_of(tmp_path, customers())).split("## ")
    firsts = {lines[0]: lines[2].split("**")[1] for lines in map(str.splitlines, sections[1:])}
    assert (firsts["Rising"], firsts["Falling"]) == ("Export to PDF", "Dark theme")
    assert firsts["With the lowest ratings, by reach (no proof of cause)"] == "Crashes"


def test_the_question_asked_is_not_taken_for_a_kind_of_people(tmp_path):
    details = {"segments": {"prompt": "What is missing?", "plan": "Free"}}
    asked = replace(review(1, PDF, **details), passages=(Passage("body", PDF, "What is missing?"),))
    roles = {column.name: column.role for column in contents_of(tmp_path, [asked]).columns}
    assert roles == {"prompt": "question", "plan": "segment", "source": "source"}
