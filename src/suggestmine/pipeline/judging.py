"""Fill a workspace's sentences: score the records that wait, then apply the thresholds."""

from suggestmine.pipeline.mine_options import MineOptions
from suggestmine.pipeline.routing import Router
from suggestmine.pipeline.scoring import Scorer, in_batches
from suggestmine.progress import Progress
from suggestmine.text.language import identify_languages
from suggestmine.text.normalise import short_hash
from suggestmine.workspace import record_languages, sentences
from suggestmine.workspace.store import Database, get_setting, put_settings


def route_records(db: Database, router: Router) -> None:
    """Name the new records' languages, and settle which packs this run uses."""
    counts = record_languages.count_languages(db)
    for texts in record_languages.without_language(db):
        languages = identify_languages(texts.values(), counts)
        record_languages.store_languages(db, dict(zip(texts, languages, strict=True)))
        counts.update(languages)
    router.consider(counts, is_in_use=bool(get_setting(db, "is_multilingual")))
    put_settings(db, is_multilingual=router.is_multilingual)
    fingerprints = [classifier.fingerprint for classifier in router.classifiers]
    sentences.expire_scores(db, {own: router.reader_of(own) for own in counts}, fingerprints)


def score_waiting(db: Database, router: Router, scorer: Scorer, progress: Progress) -> int | None:
    """Returns a key that no newly scored sentence comes before, or None if no record waited."""
    total, done, firsts = sentences.count_unscored(db), 0, []
    fingerprints = [classifier.fingerprint for classifier in router.classifiers]
    progress.step("Scoring records", 0, total)
    for batch in scorer(in_batches(sentences.unscored(db, router.reader_of))) if total else ():
        firsts.append(sentences.store_scored(db, batch, fingerprints))
        done += len(batch)
        progress.step("Scoring records", done, total)
    return min(firsts, default=None)


def judge_sentences(
    db: Database, router: Router, options: MineOptions, first_new: int | None
) -> None:
    """The new ones, or all if the last run judged on other terms."""
    packs = [classifier.fingerprint for classifier in router.classifiers]
    terms = short_hash(packs, options.prevalence, options.threshold)
    first = first_new if terms == get_setting(db, "judged_on") else 0
    if first is None:
        return
    put_settings(db, judged_on=terms)
    for classifier in router.classifiers:
        rules = router.rules_of(classifier)
        for keys, logits in sentences.logit_pages(db, classifier.fingerprint, first):
            verdicts = rules.judge(logits, options.prevalence, options.threshold)
            # A threshold that the user gave is meant exactly.
            near = [None] * len(keys) if options.threshold else rules.near_misses(logits, verdicts)
            sentences.store_verdicts(db, keys, verdicts, near)
