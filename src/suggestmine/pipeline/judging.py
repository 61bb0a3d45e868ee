"""Fill a workspace's sentences: score the records that wait, then apply the thresholds."""

from suggestmine.pipeline.mine_options import MineOptions
from suggestmine.pipeline.scoring import Scorer, in_batches
from suggestmine.progress import Progress
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.workspace import sentences
from suggestmine.workspace.store import Database


def score_waiting(db: Database, fingerprint: str, scorer: Scorer, progress: Progress) -> int:
    """Returns how many records there were."""
    total, done = sentences.count_unscored(db, fingerprint), 0
    progress.step("Scoring records", 0, total)
    for batch in scorer(in_batches(sentences.unscored(db, fingerprint))) if total else ():
        sentences.store_scored(db, batch, fingerprint)
        done += len(batch)
        progress.step("Scoring records", done, total)
    return total


def judge_sentences(db: Database, rules: DecisionRules, options: MineOptions) -> None:
    for keys, logits in sentences.logit_pages(db):
        verdicts = rules.judge(logits, options.prevalence, options.threshold)
        # A threshold that the user gave is meant exactly.
        near = [None] * len(keys) if options.threshold else rules.near_misses(logits, verdicts)
        sentences.store_verdicts(db, keys, verdicts, near)
