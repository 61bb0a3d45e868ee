"""Put questions to a model within a budget of tokens, and never pay twice for a good reply."""

from contextlib import suppress
from dataclasses import replace

from suggestmine.assistant.chat import Chat, Endpoint
from suggestmine.assistant.questions import Answer, Question, UnusableReplyError, tokens_in
from suggestmine.text.normalise import encodable, short_hash
from suggestmine.workspace.refinements import save_reply, saved_reply
from suggestmine.workspace.store import Database

_REPLY_FORMAT = 1
SECOND_TRY = "\nAn earlier reply could not be used: it {}."


class OverBudgetError(Exception):
    """The question was not sent."""


class Conversation:
    def __init__(self, db: Database, chat: Chat, endpoint: Endpoint, budget: int) -> None:
        self._db, self._chat, self._endpoint, self._budget = db, chat, endpoint, budget
        self.requests = self.tokens = 0

    def ask(self, question: Question[Answer]) -> Answer:
        """After an unusable reply the model is told why, and has one more try."""
        model = (self._endpoint.url, self._endpoint.model)
        request = short_hash(_REPLY_FORMAT, *model, question.system, question.user)
        with suppress(UnusableReplyError):
            return question.read(saved_reply(self._db, request) or "")
        try:
            return self._pay_for(question, request)
        except UnusableReplyError as fault:
            again = replace(question, system=question.system + SECOND_TRY.format(fault))
            if not self._can_afford(again):
                raise
            return self._pay_for(again, request)

    def _can_afford(self, question: Question[Answer]) -> bool:
        return self.tokens + question.most_tokens <= self._budget

    def _pay_for(self, question: Question[Answer], request: str) -> Answer:
        if not self._can_afford(question):
            raise OverBudgetError
        text, is_cut_off, tokens = self._chat.complete(
            question.system, question.user, question.schema, question.longest_reply
        )
        self.requests += 1
        self.tokens += tokens if tokens > 0 else question.tokens + tokens_in(text)
        if is_cut_off:
            raise UnusableReplyError("was cut off")
        answer = question.read(text)
        save_reply(self._db, request, encodable(text))
        return answer
