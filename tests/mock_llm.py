"""A chat-completions service that sorts mentions by key words, and workspaces to try it on."""

import json
import re
from zlib import crc32

import numpy as np
from workspaces import add_run, review

from suggestmine.assistant.known_cases import CASES
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.describing import describe_groups
from suggestmine.report import render
from suggestmine.workspace.store import open_workspace

NEEDS = {  # key word: title, theme
    "socket": ("Fit more sockets", "Power"),
    "cold": ("Serve food hot", "Meals"),
    "stale": ("Serve food fresh", "Meals"),
    "parking": ("Build a car park", "Getting here"),
}


def completion(content, finish_reason="stop", **more):
    content = content if isinstance(content, str) else json.dumps(content, separators=(",", ":"))
    return {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}], **more}


def places(needs):
    return {"places": [f"{mention}:{need}" for mention, need in needs.items()]}


def asked(request):
    return request.body["messages"][-1]["content"]


def sections(request):
    parts = (part.split("\n") for part in asked(request).split("\n\n"))
    return {name.rstrip(":"): lines for name, *lines in parts}


def marked(request):
    feedback = "\n".join(sections(request).get("Feedback", []))
    return {int(number): words for number, words in re.findall(r"\[(\d+) ([^]]*)]", feedback)}


class Reader:
    def __init__(self, needs=NEEDS):
        self.needs = needs

    def __call__(self, request):
        return completion(self.reply(request))

    def reply(self, request):
        parts = sections(request)
        if parts.get("Feedback") == list(CASES):
            return places(dict(enumerate(CASES.values(), 1)))
        if "Groups" in parts:
            return {"needs": list(self._listed(parts["Groups"]))}
        titles = [line.split(" ", 1)[1] for line in parts["Needs"]]
        return places({n: self._place(text, titles) for n, text in marked(request).items()})

    def _listed(self, lines):
        for word, (title, theme) in self.needs.items():
            if groups := [n for n, line in enumerate(lines, 1) if word in line.lower()]:
                yield {"groups": groups[:12], "title": title, "theme": theme}

    def _place(self, text, titles):
        for word, (own, _) in self.needs.items():
            for number, title in enumerate(titles, 1):
                if word in text.lower() and (title[:12] == own[:12] or word in title.lower()):
                    return number
        return 0


def stated_workspace(folder, said, records=None, **settings):
    """`said` maps each text to its group. Texts with the same key word have close vectors."""
    model, found = NeedsModel(), {text: ("problem", group) for text, group in said.items()}
    records = records or [review(crc32(text.encode()), text) for text in said]
    add_run(folder, records, found, {}, {}, threshold=0.5, **settings)
    width = model.weights["needs.focus.weight"].shape[1]

    def vector(text):
        topic = next((word for word in NEEDS if word in text.lower()), said[text])
        near, own = (
            np.random.default_rng(crc32(s.encode())).normal(size=width) for s in (topic, text)
        )
        return ((near + own / 2) / np.linalg.norm(near + own / 2)).astype("<f2").tobytes()

    with open_workspace(folder) as db:
        db.execute("BEGIN")
        db.executemany(
            "UPDATE mentions SET phrase = ?, sureness = 1, vector = ? WHERE wording = ?",
            [
                (text, vector(text), wording)
                for text, wording in db.execute("SELECT text, wording FROM findings").fetchall()
                if text in said
            ],
        )
        describe_groups(db, model)
        db.commit()
    if len(said) < 500:
        render(folder)
    return folder
