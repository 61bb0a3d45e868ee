import json

THREAD = {
    "thread_id": 7,
    "forum": "printers",
    "posts": [
        {"post_id": 1, "text": "Why is my printer offline?", "votes": 3},
        {"post_id": 2, "text": "Restart the spooler.", "labels": ["other"]},
    ],
}


def test_label_adds_acts_and_keeps_every_field(cli):
    lines = [THREAD, {"thread_id": "empty", "posts": []}]
    result = cli("acts", "label", stdin="".join(json.dumps(line) + "\n" for line in lines))
    first, second = map(json.loads, result.out.splitlines())
    assert (result.status, second, first["forum"]) == (0, lines[1], "printers")
    for before, after in zip(THREAD["posts"], first["posts"], strict=True):
        assert before.items() <= after.items()
    assert [post["acts"] for post in first["posts"]] == [["question"], ["other"]]
    assert first["posts"][0]["act_spans"] == {"question": [0, 26]}


def test_train_then_evaluate(cli, written_file, tmp_path):
    lines = written_file.read_text(encoding="utf-8").splitlines(keepends=True)
    train, test, pack = tmp_path / "train.jsonl", tmp_path / "test.jsonl", tmp_path / "pack"
    train.write_text("".join(lines[:60]), encoding="utf-8")
    test.write_text("".join(lines[60:80]), encoding="utf-8")
    trained = cli("acts", "train", train, "-o", pack, "--method", "hmm", "--order", "2")
    assert (trained.status, trained.out) == (0, "")
    assert "60 threads" in trained.err
    scores = json.loads(cli("acts", "evaluate", test, "--model", pack, "--json").out)
    assert 0.4 < scores["macro_f1"] < 1
    assert f"{scores['macro_f1']:.3f}" in cli("acts", "evaluate", test, "--model", pack).out


def test_bad_files_are_named(cli, tmp_path):
    bare, repeated = tmp_path / "bare.jsonl", tmp_path / "repeated.jsonl"
    bare.write_text(json.dumps(THREAD | {"posts": THREAD["posts"][:1]}))
    repeated.write_text(json.dumps(THREAD | {"posts": THREAD["posts"] * 2}))
    for path, cause in ((bare, "no post has a label"), (repeated, "repeated")):
        for command in (["train", path, "-o", tmp_path / "pack"], ["evaluate", path]):
            result = cli("acts", *command)
            assert result.status == 2
            assert path.name in result.err
            assert cause in result.err


def test_a_few_labels_adjust_the_shipped_pack(cli, written_file, tmp_path):
    def ticket(number, labels):
        reply = {
            "text": f"Escalated to tier two as case {number}.",
            "author": "b",
            "labels": labels,
        }
        return {"posts": [{"text": f"Why is invoice {number} missing?", "author": "a"}, reply]}

    def act_of_reply(model):
        out = cli("acts", "label", "--model", model, stdin=json.dumps(ticket(99, []))).out
        return json.loads(out)["posts"][1]["act"]

    fixes, usual, pack = tmp_path / "fixes.jsonl", tmp_path / "usual.jsonl", tmp_path / "pack"
    lines = written_file.read_text(encoding="utf-8").splitlines(keepends=True)
    usual.write_text("".join(lines[:20]), encoding="utf-8")
    wanted = "solution" if act_of_reply("acts") == "other" else "other"
    fixes.write_text("".join(json.dumps(ticket(n, [wanted])) + "\n" for n in range(20)))
    trained = cli("acts", "train", fixes, "-o", pack, "--from", "acts")
    assert (trained.status, act_of_reply(pack)) == (0, wanted)
    assert (
        json.loads(cli("acts", "evaluate", usual, "--model", pack, "--json").out)["accuracy"] > 0.8
    )

    fixes.write_text(json.dumps(ticket(1, ["escalation"])))
    for flags, cause in (([], "no act"), (["--method", "hmm"], "keeps its pack's method")):
        result = cli("acts", "train", fixes, "-o", pack, "--from", "acts", *flags)
        assert (result.status, cause in result.err) == (2, True)
