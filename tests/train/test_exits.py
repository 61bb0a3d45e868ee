import numpy as np
import pytest

from suggestmine.suggestions.calibration import Calibration
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.examples import Example
from suggestmine.train.calibrating import with_exits

DOMAINS = ["hotel", "travel"]
RULES = DecisionRules(
    [], DOMAINS, ["en"], False, Calibration(1.0, 0.0, 0.5, [(0.5, 0.5)]), None, []
)
EXAMPLES = [Example.yes_or_no(f"text {n}", n % 2 == 0, DOMAINS[n // 2 % 2]) for n in range(800)]


def head(sureness=6.0, verdicts=True, domains=True):
    """Logits that are right about each example's verdict and domain, or wrong about all."""
    logits = np.zeros((len(EXAMPLES), 6))
    for row, example in zip(logits, EXAMPLES, strict=True):
        row[1:3] = sureness if example.suggestion == verdicts else -sureness
        row[3] = -20
        row[4 + ((example.domain == "travel") == domains)] = 5
    return logits


@pytest.mark.parametrize(
    ("early", "margin"),
    [
        (head(), 0.75),
        (head(verdicts=False), None),
        (head(domains=False), None),
        (head(sureness=2.0, domains=False), 2.75),
    ],
    ids=["right", "wrong verdicts", "wrong domains", "wrong domains, but unsure"],
)
def test_an_early_head_may_answer_only_where_it_is_as_good_as_the_last(early, margin):
    assert with_exits(RULES, np.array([early, head()]), EXAMPLES).exit_margins == [margin]


def test_too_few_findings_allow_no_exit():
    heads = np.array([head(), head()])[:, :100]
    assert with_exits(RULES, heads, EXAMPLES[:100]).exit_margins == [None]
