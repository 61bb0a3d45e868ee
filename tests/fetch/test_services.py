import csv
import subprocess
import sys
from threading import Event

import pytest
from mock_services import Answer, AppStore, Discourse, GitHub, day

import suggestmine
from suggestmine import fetch_app_store, fetch_discourse, fetch_github


def test_github_is_asked_only_for_what_changed(github, folder, saved):
    hub = github.service
    hub.issues[2]["state"] = "closed"
    hub.add_issue(8, "A patch.", on=8, kind="pull")
    hub.add_comment(1, 3, "Me too.", on=9)
    first = fetch_github("acme/app", folder, base_url=github.url)
    assert (first.new, first.changed, sorted(saved())) == (8, 0, [1, *range(1001, 1008)])

    hub.issues[1] |= {"body": "Edited.", "updated_at": day(20)}
    hub.add_comment(2, 5, "And me.", on=21)
    github.requests.clear()
    second = fetch_github("https://github.com/acme/app/", folder, base_url=github.url)
    assert [request.one("since") for request in github.requests] == [day(9), day(9)]
    assert (second.new, second.changed, second.files) == (0, 2, first.files)
    assert (len(saved()), saved()[1001], saved()[2]) == (9, "Edited.", "And me.")


def test_an_edit_during_the_run_and_a_cap_on_pages_lose_nothing(github, folder, saved):
    hub = github.service
    hub.depth = 1

    def edit_meanwhile(request):
        hub.issues[1] |= {"body": "Edited.", "updated_at": day(30)}
        request.answer(hub(request))

    github.faults[2] = edit_meanwhile
    fetch_github("acme/app", folder, base_url=github.url)
    assert (len(saved()), saved()[1001]) == (7, "Edited.")


@pytest.mark.parametrize("days", [[5] * 10, [3, 9, 1, 8, 2, 7, 4, 6, 5, 0]])
def test_the_next_link_is_followed_where_times_are_equal_or_unsorted(host, folder, saved, days):
    hub = GitHub()
    for number, on in enumerate(days, 1):
        hub.add_issue(number, "Imported.", on=number)
        hub.issues[number]["updated_at"] = day(on)
    server = host(lambda request: (request.query.pop("sort", None), hub(request))[1])
    fetch_github("acme/app", folder, base_url=server.url)
    assert len(saved()) == 10


def test_since_bounds_the_first_run_and_an_old_issue_comes_whole(github, folder, saved):
    for comment_id, on in enumerate([2, 3, 3, 4, 9], 1):
        github.service.add_comment(comment_id, 1, "Any news?", on)
    for since in ("2024-01-07", None, "2024-01-20"):
        fetch_github("acme/app", folder, since=since, base_url=github.url)
        assert sorted(saved()) == [1, 2, 3, 4, 5, 1001, 1006, 1007]
    assert fetch_github("acme/app", folder, since="2024-01-05", base_url=github.url).new == 2


def test_a_killed_run_goes_on_from_its_last_page(github, folder, saved):
    asked, killed = Event(), Event()
    github.faults[3] = lambda _: (asked.set(), killed.wait(60))
    command = ["fetch", "github", "acme/app", "-o", folder, "--base-url", github.url]
    with subprocess.Popen([sys.executable, "-m", "suggestmine", *command]) as process:
        try:
            assert asked.wait(60)
            with pytest.raises(suggestmine.SetupError, match="another fetch"):
                fetch_github("acme/app", folder, base_url=github.url)
        finally:
            process.kill()
            killed.set()
    assert sorted(saved()) == [1001, 1002, 1003]
    fetch_github("acme/app", folder, base_url=github.url)
    assert (github.requests[3].one("since"), len(saved())) == (day(5), 7)


@pytest.mark.parametrize("lost", ["*.jsonl", ".*.state"])
def test_either_file_may_be_lost(github, folder, saved, lost):
    fetch_github("acme/app", folder, base_url=github.url)
    next(folder.glob(lost)).unlink()
    fetch_github("acme/app", folder, base_url=github.url)
    assert len(saved()) == 7


def test_a_file_that_was_edited_is_named_and_left(github, folder):
    (file,) = fetch_github("acme/app", folder, base_url=github.url).files
    file.write_text(edited := file.read_text() + "my notes\n")
    with pytest.raises(suggestmine.InputError, match="line 8"):
        fetch_github("acme/app", folder, base_url=github.url)
    assert file.read_text() == edited


@pytest.fixture
def forum(host):
    service = Discourse()
    service.add_post(1, "Welcome.", on=0, pinned=True)
    for topic_id in range(2, 8):
        service.add_post(topic_id, "Please add a map.", on=topic_id)
    for number in range(44):
        service.add_post(7, f"Reply {number}.", on=8)
    return host(service)


def routes(server):
    asked = [request.route for request in server.requests]
    server.requests.clear()
    return asked


def test_discourse_topics_come_whole_and_again_only_when_active(forum, folder, saved):
    assert (fetch_discourse(forum.url, folder).new, len(saved())) == (7, 51)
    routes(forum)
    assert fetch_discourse(f"{forum.url}/latest", folder).changed == 0
    assert routes(forum) == ["/latest.json"] * 2

    del forum.service.posts[7][5]
    forum.service.posts[7][30]["cooked"] = "Edited."
    forum.service.add_post(7, "Last.", on=20)
    forum.service.add_post(2, "Still wanted.", on=21)
    assert fetch_discourse(forum.url, folder).changed == 2
    assert set(routes(forum)) == {"/latest.json", "/t/2.json", "/t/7.json", "/t/7/posts.json"}
    texts = saved()
    assert (len(texts), texts[732], texts[746], 706 in texts) == (52, "Edited.", "Last.", False)


def test_discourse_since_passes_an_old_pinned_topic_and_a_deleted_one(forum, folder, saved):
    del forum.service.posts[6]
    fetch_discourse(forum.url, folder, since="2024-01-05")
    assert {post_id // 100 for post_id in saved()} == {4, 5, 7}


def test_discourse_goes_on_after_a_failure(forum, folder, saved):
    forum.faults = dict.fromkeys(range(10, 15), Answer(502))
    with pytest.raises(suggestmine.SetupError):
        fetch_discourse(forum.url, folder)
    assert {post_id // 100 for post_id in saved()} == {1, 6, 7}
    routes(forum)
    forum.faults = {}
    fetch_discourse(forum.url, folder)
    assert [r for r in routes(forum) if "/t/" in r] == [f"/t/{n}.json" for n in (5, 4, 3, 2)]
    assert len(saved()) == 51


def test_discourse_gets_no_more_than_fifty_requests_in_ten_seconds(host, folder, waits):
    service, waited_by = Discourse(), []
    for topic_id in range(1, 35):
        service.add_post(topic_id, "Hello.", on=topic_id)
    fetch_discourse(host(lambda r: (waited_by.append(len(waits)), service(r))[1]).url, folder)
    assert waited_by == [0] * 50 + [1]


@pytest.fixture
def store(host):
    service = AppStore()
    for review_id in range(1, 8):
        service.add_review(review_id, "Please add a dark mode.", on=review_id)
    return host(service)


class Said(suggestmine.Progress, list):
    say = list.append


def test_reviews_outlive_the_feed_and_known_pages_are_not_read_again(store, folder, saved):
    assert (fetch_app_store(42, folder, base_url=store.url).new, len(routes(store))) == (7, 4)
    del store.service.reviews["us"][1]
    store.service.add_review(8, "New.", on=10)
    store.service.add_review(2, "Edited.", on=11)
    store.service.add_review(9, "Newer.", on=12)
    fetched = fetch_app_store("id42", folder, base_url=store.url)
    assert (fetched.new, fetched.changed, len(routes(store))) == (2, 1, 2)
    assert (sorted(saved()), saved()[2]) == (list(range(1, 10)), "Edited.")


def test_an_empty_page_is_not_the_end_and_is_made_up_for(store, folder, saved):
    store.service.empty, said = {2}, Said()
    fetch_app_store(42, folder, base_url=store.url, progress=said)
    assert sorted(saved()) == [1, 2, 3, 6, 7]
    assert "page 2 came empty" in said[0]
    store.service.empty = set()
    assert fetch_app_store(42, folder, base_url=store.url).new == 2


def test_reviews_that_left_the_feed_unseen_are_told_of(store, folder):
    fetch_app_store(42, folder, base_url=store.url)
    for review_id in range(10, 35):
        store.service.add_review(review_id, "New.", on=review_id)
    said = Said()
    assert fetch_app_store(42, folder, base_url=store.url, progress=said).new == 20
    assert "no longer reaches back" in said[0]


def test_countries_and_since(store, folder, saved):
    store.service.add_review(50, "Lovely.", on=9, country="gb")
    fetch_app_store("https://apps.apple.com/gb/app/x-2/id42?l=en", folder, base_url=store.url)
    assert sorted(saved()) == [50]
    fetch_app_store(42, folder, country="US, fr", since="2024-01-06", base_url=store.url)
    assert sorted(saved()) == [5, 6, 7, 50]
    with pytest.raises(suggestmine.InputError, match="no reviews in us"):
        fetch_app_store(43, folder, base_url=store.url)


def test_a_weekly_job_counts_every_record_once(cli, host, github, store, folder, tmp_path):
    forums = [host(Discourse(subject)) for subject in ("Maps", "Billing")]
    for forum in forums:
        forum.service.add_post(1, f"How do I change the {forum.service.subject} page?", on=1)

    def week():
        for source in (
            ("github", "acme/app", "--base-url", github.url),
            ("app-store", "42", "--base-url", store.url),
            *(("discourse", forum.url) for forum in forums),
        ):
            assert cli("fetch", *source, "-o", folder).status == 0
        done = suggestmine.mine(folder, tmp_path / "out")
        assert (done.warnings, done.skipped) == ([], {})
        return done.records, done.threads, done.new, done.changed

    assert week() == (16, 9, 16, 0)
    github.service.issues[1] |= {"body": "Please add export to PDF.", "updated_at": day(20)}
    github.service.add_comment(1, 2, "I would like that export as well.", on=21)
    forums[0].service.add_post(1, "Open the settings and press Reset.", on=21)
    store.service.add_review(8, "Please add a map of the stores.", on=21)
    assert week() == (19, 9, 3, 1)
    assert week() == (19, 9, 0, 0)
    with (tmp_path / "out/suggestions.csv").open(encoding="utf-8-sig") as file:
        texts = [row["text"] for row in csv.DictReader(file) if row["record_id"] == "1001"]
    assert texts == ["Please add export to PDF."]
