"""Dialogue acts: what each post does in its thread, and where that leaves the thread."""

from suggestmine.acts.correcting import corrected
from suggestmine.acts.evaluation import ActScores, evaluate_acts
from suggestmine.acts.model import ActModel, PostActs
from suggestmine.acts.training import ActsTraining, train_acts
from suggestmine.acts.triaging import Triage, triage

__all__ = [
    "ActModel",
    "ActScores",
    "ActsTraining",
    "PostActs",
    "Triage",
    "corrected",
    "evaluate_acts",
    "train_acts",
    "triage",
]
