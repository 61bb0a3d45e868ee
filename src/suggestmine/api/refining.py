"""Have the user's own language model refine a workspace's groups."""

import math
from pathlib import Path

from suggestmine.api.mining import sole_use
from suggestmine.assistant.agenda import LEAST_BUDGET
from suggestmine.assistant.chat import Endpoint, endpoint_of
from suggestmine.assistant.refinement import Refinement, Refiner
from suggestmine.errors import InputError
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.describing import describe_groups
from suggestmine.progress import QUIET, Progress
from suggestmine.report import render
from suggestmine.workspace import history
from suggestmine.workspace.privacy import privacy_of
from suggestmine.workspace.refinements import last_refinement
from suggestmine.workspace.store import open_workspace, transaction


def refine(
    workspace: str | Path,
    *,
    llm: str | None = None,
    llm_model: str | None = None,
    budget: int = 60_000,
    timeout: float = 600,
    anonymise: bool = False,
    yes: bool = False,
    dry_run: bool = False,
    undo: bool = False,
    progress: Progress = QUIET,
) -> Refinement:
    """Ask the model `llm_model`, at the chat-completions address `llm`, about what is new.

    A host other than this machine needs `yes`. The key comes from SUGGESTMINE_LLM_KEY. `budget`
    is in tokens, and `timeout` in seconds a request. `undo` takes back the last refinement.
    """
    folder = Path(workspace)
    if undo:
        if llm or llm_model or dry_run:
            raise InputError("--undo asks no model, and has no dry run. Give it alone.")
        return _undo(folder, progress)
    if llm is None or llm_model is None:
        raise InputError("say which model to ask, with --llm URL and --llm-model NAME.")
    if budget < LEAST_BUDGET:
        raise InputError(f"--budget is too small for any question. Give {LEAST_BUDGET} or more.")
    if not (timeout > 0 and math.isfinite(timeout)):
        raise InputError("--timeout must be a number of seconds above 0.")
    endpoint = endpoint_of(llm, llm_model, min(timeout, 86_400))
    with open_workspace(folder) as db, sole_use(folder, progress):
        privacy = privacy_of(db, anonymise=anonymise)
        refiner = Refiner(db, privacy, budget)
        if not (done := refiner.plan).mentions:
            progress.say("There is nothing new to ask about.")
        else:
            progress.say(_announcement(done, endpoint, is_masked=privacy.is_on))
        if dry_run:
            return done
        if done.mentions:
            if not (yes or endpoint.is_local):
                raise InputError(f"nothing was sent. Add --yes to send it to {endpoint.url.host}.")
            done = refiner.run(endpoint, progress)
        render(folder)  # also after a run that was stopped between its change and this
    return done


def _undo(folder: Path, progress: Progress) -> Refinement:
    with open_workspace(folder) as db, sole_use(folder, progress):
        with transaction(db):
            if (change := last_refinement(db)) is None:
                raise InputError(f"{folder}: there is no refinement to undo.")
            history.undo(db, change)
            describe_groups(db, NeedsModel())
        render(folder)
    return Refinement([], change=change)


def _announcement(plan: Refinement, endpoint: Endpoint, *, is_masked: bool) -> str:
    return (
        f"To send: {sum(map(len, plan.texts)):,} characters of feedback ({plan.mentions:,} "
        f"mentions, {'' if is_masked else 'not '}anonymised), in {plan.requests} requests and at "
        f"most {plan.tokens:,} tokens.\nTo: {endpoint.model} at {endpoint.url}, "
        f"{'on' if endpoint.is_local else 'which is not'} this machine."
    )
