"""Model-written reviews, and a user for whom a complaint about the price is no finding."""

from itertools import product

from suggestmine.workspace.corrections import set_kind
from suggestmine.workspace.store import open_workspace

_SOLD = ["subscription", "premium plan", "yearly fee", "family plan", "upgrade", "monthly price"]
_DEAR = [
    "The {} is far too expensive.",
    "The {} costs too much for what you get.",
    "The {} is overpriced.",
    "The {} has become too dear since the last rise.",
    "I am charged too much for the {}.",
    "The cost of the {} is too high.",
]
_PARTS = ["timer", "search", "calendar", "recipe import", "shopping list", "photo upload"]
_BROKEN = [
    "The {} crashes every time I open it.",
    "The {} doesn't work since the update.",
    "The {} freezes and loses my changes.",
    "The {} is very slow to load.",
]
_OTHERS = ["I love the {}.", "Please add a widget for the {}.", "I use the {} every day."]

PRICES = [form.format(thing) for form, thing in product(_DEAR, _SOLD)]
FAULTS = [form.format(part) for form, part in product(_BROKEN, _PARTS)]
REVIEWS = [*PRICES, *FAULTS, *(form.format(part) for form, part in product(_OTHERS, _PARTS))]
HER_LABELS = dict.fromkeys(PRICES[:27], "none") | dict.fromkeys(FAULTS[::2], "problem")


def label(folder, kinds):
    with open_workspace(folder) as db:
        for suggestion_id, text in db.execute(
            "SELECT suggestion_id, text FROM sentences"
        ).fetchall():
            if text in kinds:
                set_kind(db, [suggestion_id], kinds[text])
