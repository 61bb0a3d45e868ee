"""One run of `refine`: test the model, have it list the needs and place mentions, then make one
change. Until that last step, only its replies are written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from suggestmine.assistant import questions
from suggestmine.assistant.agenda import LEAST_TOKENS_OF_A_MENTION, Agenda, Material, draw_up
from suggestmine.assistant.chat import GO_ON, Endpoint, open_chat
from suggestmine.assistant.conversation import Conversation, OverBudgetError
from suggestmine.assistant.known_cases import known_cases
from suggestmine.assistant.questions import Listed, UnusableReplyError
from suggestmine.assistant.rearranging import Answers, centres_of, rearrange
from suggestmine.errors import InputError, SetupError
from suggestmine.grouping.assignment import centre
from suggestmine.grouping.marking import mark
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.progress import Progress
from suggestmine.workspace import refinements
from suggestmine.workspace.mentions import vectors_of
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.refinements import Backlog, Open
from suggestmine.workspace.store import Database, transaction

_DOUBTFUL_TO_WEIGH = 3  # sentences for each mention
_SHARE_THAT_MAY_FAIL = 0.25  # of the batches


@dataclass(frozen=True)
class Refinement:
    """What `refine` did, or with `dry_run` would send."""

    texts: list[str]  # the lines of users' words in the requests
    mentions: int = 0  # that the model is asked to place
    requests: int = 0  # paid for; in a dry run, planned
    tokens: int = 0  # spent; in a dry run, at most
    needs: int = 0  # that got their titles from the model
    moved: int = 0  # mentions that changed group
    change: int | None = None


class Refiner:
    def __init__(self, db: Database, privacy: Privacy, budget: int) -> None:
        self._db, self._privacy, self._budget, self._model = db, privacy, budget, NeedsModel()
        with transaction(db, write=False):
            self._backlog = refinements.load_backlog(db, privacy)
            count = len(self._backlog.mentions)
            has_room = count * LEAST_TOKENS_OF_A_MENTION < budget
            self._doubtful = refinements.load_doubtful(db, has_room * count * _DOUBTFUL_TO_WEIGH)
            texts = [sentence.text for sentence in self._doubtful.values()]
            self._marked = [own[0] for own in mark(self._model, texts)] if texts else []
            self._agenda = draw_up(self._material(), budget) if count else None

    @property
    def plan(self) -> Refinement:
        if not (agenda := self._agenda) or not agenda.batches:
            return Refinement([])
        requests = 1 + bool(agenda.listing) + len(agenda.batches)
        mentions = sum(len(batch.mentions) for batch in agenda.batches)
        return Refinement(agenda.texts, mentions, requests, agenda.most_tokens)

    def run(self, endpoint: Endpoint, progress: Progress) -> Refinement:
        """Only if the plan has mentions."""
        assert self._agenda
        with open_chat(endpoint, progress) as chat:
            talk = Conversation(self._db, chat, endpoint, self._budget)
            try:
                _examine(talk, endpoint.model)
                answers = _interview(talk, endpoint.model, self._backlog, self._agenda, progress)
            except UnusableReplyError as fault:
                raise SetupError(f"{endpoint.model}: its reply {fault}. {GO_ON}") from None
            except OverBudgetError:
                raise SetupError(f"the budget is spent ({talk.tokens:,} tokens). {GO_ON}") from None
        with transaction(self._db):
            return replace(self._apply(answers), requests=talk.requests, tokens=talk.tokens)

    def _material(self) -> Material:
        db, backlog = self._db, self._backlog
        vectors = vectors_of(db, [mention.key for mention in backlog.mentions])
        groups = [need.group_id for need in backlog.known]
        known = centres_of(db, groups)[1] if groups else vectors[:0]
        doubts = {Open(m.key, None, 1, m.phrase): self._doubtful[m.key].doubt for m in self._marked}
        doubtful = np.array([m.vector for m in self._marked]) if doubts else vectors[:0]
        floor = centre(self._model.closeness, vectors, known, doubtful)
        quoting = partial(refinements.load_quotes, db, self._privacy)
        return Material(backlog, vectors, known, floor, doubts, doubtful, quoting)

    def _apply(self, answers: Answers) -> Refinement:
        """The workspace is read again: the user may have corrected something meanwhile."""
        db = self._db
        if not (mentions := refinements.load_backlog(db, self._privacy).mentions):
            return self.plan
        still = refinements.load_doubtful(db, len(self._doubtful))
        raised = [m for m in self._marked if m.key in still and answers.places.get(m.key)]
        refinements.store_unmarked(db, raised, self._model.fingerprint)
        mentions += [Open(m.key, None, 1, m.phrase) for m in raised]
        admitted = {m.key: still[m.key].kind for m in raised}
        change, needs, moved = rearrange(db, self._model, mentions, admitted, answers)
        return replace(self.plan, needs=needs, moved=moved, change=change)


def _examine(talk: Conversation, model: str) -> None:
    try:
        talk.ask(known_cases())
    except UnusableReplyError as fault:
        raise InputError(
            f"{model} failed the test on known cases: its reply {fault}. None of your text was "
            "sent, and nothing changed. Choose a larger model."
        ) from None


def _interview(
    talk: Conversation, model: str, backlog: Backlog, agenda: Agenda, progress: Progress
) -> Answers:
    steps = len(agenda.batches) + 1
    progress.step("Asking the model", 0, steps)
    listed = talk.ask(agenda.listing) if agenda.listing else []
    titles = [need.title for need in backlog.known] + [need.title for need in listed]
    likely = _needs_by_group(backlog, agenda.groups, listed)
    known = [need.group_id for need in backlog.known]
    answers, failures = Answers(model, known, listed, agenda.concerned), 0
    for done, batch in enumerate(agenda.batches, 1):
        progress.step("Asking the model", done, steps)
        numbered = dict(enumerate(batch.mentions, 1))
        expected = {n: likely[m.group_id] for n, m in numbered.items() if m.group_id in likely}
        try:
            places = talk.ask(questions.placing(titles, batch.lines, len(numbered), expected))
        except (UnusableReplyError, OverBudgetError):
            failures += 1
            if failures > _SHARE_THAT_MAY_FAIL * len(agenda.batches):
                raise
            answers.unanswered.update(mention.key for mention in batch.mentions)
        else:
            answers.places.update((numbered[n].key, need) for n, need in places.items())
    progress.step("Asking the model", steps, steps)
    if answers.unanswered:
        progress.say(
            f"{len(answers.unanswered):,} mentions got no usable reply, and follow those like "
            "them. The next run asks about them."
        )
    return answers


def _needs_by_group(
    backlog: Backlog, groups: Sequence[str], listed: Sequence[Listed]
) -> dict[str | None, set[int]]:
    needs: dict[str | None, set[int]] = {n.group_id: {i} for i, n in enumerate(backlog.known, 1)}
    for number, need in enumerate(listed, len(backlog.known) + 1):
        for shown in need.groups:
            needs.setdefault(groups[shown - 1], set()).add(number)
    return needs
