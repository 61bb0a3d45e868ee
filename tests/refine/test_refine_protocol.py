"""What is sent where, and what a bad server or a bad reply can do: nothing."""

import json
import time

import pytest
from mock_llm import Reader, asked, completion, marked, places, stated_workspace
from mock_services import Answer
from workspaces import review, table

import suggestmine
from suggestmine.assistant.chat import endpoint_of
from suggestmine.assistant.questions import tokens_in

KEY = "sk-not-a-real-key-0123456789"


def test_requests_ask_for_structured_output(refine, llm):
    done = refine()
    assert done.status == 0 and done.err.startswith("To send: ") and "on this machine" in done.err
    assert [request.route for request in llm.requests] == ["/v1/chat/completions"] * 3
    for request in llm.requests:
        assert request.body["model"] == "big" and "Authorization" not in request.headers
        assert request.body["response_format"]["json_schema"]["strict"]


@pytest.mark.parametrize(
    ("given", "url", "is_local"),
    [
        ("localhost:11434", "http://localhost:11434/v1/chat/completions", True),
        ("http://[::1]:80/v1/chat/completions", "http://[::1]/v1/chat/completions", True),
        ("llm.example/openai/v1/", "https://llm.example/openai/v1/chat/completions", False),
        ("http://127.0.0.1.example", "http://127.0.0.1.example/v1/chat/completions", False),
    ],
)
def test_addresses_as_people_type_them(given, url, is_local):
    endpoint = endpoint_of(given, "big", 1)
    assert (str(endpoint.url), endpoint.is_local) == (url, is_local)


def test_another_host_needs_yes(cli, lounge, llm, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", llm.url)  # so the mock stands in for that host
    command = ("refine", lounge, "--llm", "http://llm.example", "--llm-model", "big")
    refused = cli(*command)
    assert refused.status == 2 and "--yes" in refused.err and not llm.requests
    assert "characters of feedback" in refused.err and "not this machine" in refused.err
    monkeypatch.setenv("SUGGESTMINE_LLM_KEY", KEY)
    assert "unencrypted" in cli(*command, "--yes").err and not llm.requests
    monkeypatch.delenv("SUGGESTMINE_LLM_KEY")
    assert cli(*command, "--yes").status == 0 and llm.requests[0].headers["Host"] == "llm.example"


def test_this_machine_is_not_reached_through_a_proxy(refine, llm, start_server, monkeypatch):
    proxy = start_server(Reader())
    for name in ("HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    assert refine().status == 0 and llm.requests and not proxy.requests


def test_a_dry_run_prints_just_the_feedback_that_would_go(refine, llm, lounge):
    before = (lounge / "workspace.sqlite").read_bytes()
    dry = refine("--dry-run")
    assert not llm.requests and (lounge / "workspace.sqlite").read_bytes() == before
    refine()
    sent = [asked(request).split(":\n")[-1] for request in llm.requests[1:]]
    assert dry.out.splitlines() == "\n".join(sent).splitlines()


def test_the_key_is_sent_and_never_kept_or_shown(refine, llm, lounge, monkeypatch):
    monkeypatch.setenv("SUGGESTMINE_LLM_KEY", KEY)
    llm.faults[1] = Answer(401, {"error": {"message": f"Bad key {KEY}"}})
    refused = refine()
    llm.service = Reader({"socket": (f"Sockets {KEY}", "Power")})
    done = refine()
    assert (refused.status, done.status) == (2, 0) and "SUGGESTMINE_LLM_KEY" in refused.err
    assert {request.headers["Authorization"] for request in llm.requests} == {f"Bearer {KEY}"}
    assert KEY not in refused.err + done.err + done.out
    assert not [file for file in lounge.iterdir() if KEY.encode() in file.read_bytes()]


def test_a_redirect_is_not_followed(refine, llm, start_server):
    other = start_server(Reader())
    llm.faults[2] = Answer(307, b"", {"Location": f"{other.url}/v1/chat/completions"})
    done = refine()
    assert done.status == 2 and "redirects" in done.err and not other.requests


@pytest.mark.parametrize("flag", [True, False])
def test_anonymise_masks_what_is_sent(tmp_path, llm, flag):
    text = "Tell Quentin Zabriskie at qz@mail.example that socket {} is dead."
    said = {text.format(n): "sockets" for n in range(3)}
    records = [review(n, text, "Quentin Zabriskie" if n else "bo") for n, text in enumerate(said)]
    folder = stated_workspace(tmp_path / "out", said, records, anonymise=not flag)
    suggestmine.refine(folder, llm=llm.url, llm_model="big", anonymise=flag)
    sent = " ".join(map(asked, llm.requests))
    assert "socket 1 is dead" in sent and "Zabriskie" not in sent and "qz@" not in sent


def test_a_model_that_fails_the_known_cases_sees_no_feedback(refine, llm, lounge):
    before = table(lounge, "mentions")
    llm.service = lambda request: completion(places(dict.fromkeys(marked(request), 4)))
    done = refine()
    assert done.status == 2 and "only 2 of 14 right" in done.err
    assert "socket" not in " ".join(map(asked, llm.requests))
    assert suggestmine.mentions(lounge) and table(lounge, "mentions") == before


def every(need):
    return completion(places(dict.fromkeys(range(1, 26), need)))


def listing(**entry):
    return completion({"needs": [{"groups": [1], "title": "Sockets", "theme": "Power"} | entry]})


@pytest.mark.parametrize(
    ("number", "reply", "cause"),
    [
        (2, completion("Certainly! Here you are."), "not JSON"),
        (2, completion('{"needs":' + "[" * 5000 + "}"), "not JSON"),
        (2, completion({"needs": []}), "no need"),
        (2, listing(groups=[99]), "not shown"),
        (2, listing(title="\u202e\0"), "empty title"),
        (2, listing(title=["Sockets"]), "not JSON"),
        (3, completion('{"places":["1:1","2', "length"), "cut off"),
        (3, {"choices": [{"message": {"content": None, "refusal": "No."}}]}, "not JSON"),
        (3, completion(places({1: 1})), "leaves mentions out"),
        (3, every(9), "not shown"),
        (3, every(True), "not JSON"),
        (3, every(0), "contradicts"),
    ],
)
def test_an_unusable_reply_changes_nothing(refine, llm, lounge, number, reply, cause):
    before = suggestmine.mentions(lounge)
    llm.faults = {number: reply, number + 1: reply}
    failed = refine()
    assert failed.status == 1 and cause in failed.err and suggestmine.mentions(lounge) == before
    assert cause in llm.requests[-1].body["messages"][0]["content"]
    assert refine().status == 0 and len(llm.requests) == 5  # three good ones, each once


def late(request):
    time.sleep(0.6)


@pytest.mark.parametrize(
    ("fault", "status", "cause"),
    [
        (lambda request: late, 1, "--timeout"),
        (lambda request: lambda request: None, 1, "connection failed"),
        (lambda request: Answer(429, {}, {"Retry-After": 9000}), 1, "429"),
        (lambda request: Answer(503, {}), 1, "503"),
        (lambda request: Answer(404, {}), 2, "--llm-model"),
        (lambda request: Answer(200, b"<html>"), 2, "not a chat completion"),
        (lambda request: Answer(200, b" " * 3_000_000), 1, "runs past"),
    ],
)
def test_a_failing_server_changes_nothing(refine, llm, lounge, waits, fault, status, cause):
    before, reader = suggestmine.mentions(lounge), llm.service
    llm.service = lambda request: (reader if len(llm.requests) < 3 else fault)(request)
    failed = refine("--timeout", 0.5 if cause == "--timeout" else 60)
    assert failed.status == status and cause in failed.err
    assert suggestmine.mentions(lounge) == before
    llm.service, llm.requests = reader, []
    assert refine().status == 0 and len(llm.requests) == 1


def test_a_rate_limit_is_waited_out(refine, llm, waits):
    llm.faults = {2: Answer(429, {}, {"Retry-After": 7}), 3: Answer(429, {})}
    assert refine().status == 0 and waits == [7, 4]


def test_an_interruption_changes_nothing(refine, llm, lounge, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = suggestmine.mentions(lounge)
    with monkeypatch.context() as patch:  # after the change's rows are written
        patch.setattr("suggestmine.assistant.rearranging.describe_groups", interrupt)
        assert refine().status == 130
    assert suggestmine.mentions(lounge) == before
    assert refine().status == 0 and len(llm.requests) == 3
    assert suggestmine.mentions(lounge) != before


def test_fields_that_a_model_refuses_are_renamed_or_left_out(refine, llm):
    def particular(request):
        for name in ("max_tokens", "temperature", "response_format"):
            if name in request.body:
                return Answer(400, {"error": {"param": name}})
        reply = json.dumps(Reader().reply(request))
        return completion(f"<think>{{hm}}</think>\n```json\n{reply}\n```")

    llm.service = particular
    assert refine().status == 0 and len(llm.requests) == 6
    assert llm.requests[-1].body["max_completion_tokens"] > 0


def test_tokens_that_the_server_reports_count_against_the_budget(refine, llm):
    llm.service = lambda request: completion(
        Reader().reply(request), usage={"total_tokens": 29_900}
    )
    done = refine()
    assert done.status == 1 and "budget is spent" in done.err and len(llm.requests) == 2


def test_other_scripts_cost_more_tokens():
    assert tokens_in("食事が冷たい") == 12 and tokens_in("еда") == 3 and tokens_in("cold food") == 2


@pytest.mark.parametrize(
    "flags",
    [("--budget", 100), ("--timeout", 0), ("--timeout", "nan"), ("--undo",), ("--llm", "a b")],
)
def test_bad_flags_are_refused(refine, llm, flags):
    assert refine(*flags).status == 2 and not llm.requests
