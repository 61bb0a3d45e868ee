"""The tools that find and read texts. A docstring is what the assistant reads about its tool."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field

from suggestmine.assistant.mcp_filters import Query
from suggestmine.assistant.mcp_need_tools import Limit, Offset, quoted
from suggestmine.assistant.mcp_replies import QUOTE_CHARS, TITLE_CHARS, Json, cut, paged
from suggestmine.assistant.mcp_workspace import Watched
from suggestmine.editing.actions import Name
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.similarity import Similarity
from suggestmine.pipeline.tracking import findings_like
from suggestmine.report.contents import Contents
from suggestmine.report.shown_threads import ShownPost, ShownThread
from suggestmine.text.normalise import stems, word_spans, words
from suggestmine.workspace.history import UnknownTargetError
from suggestmine.workspace.privacy import MASK
from suggestmine.workspace.private_search import search_privately
from suggestmine.workspace.search import Hit
from suggestmine.workspace.store import timestamp, transaction
from suggestmine.workspace.whole_posts import text_of

_MOST_HITS, _MOST_THREAD_HITS = 200, 20
_PART_CHARS = 2000


class TextTools:
    def __init__(self, workspace: Watched, needs_model: NeedsModel) -> None:
        self._workspace, self._needs_model = workspace, needs_model
        self._similarity = Similarity(may_index=False)

    def search(
        self,
        query: Annotated[Query, Field(description="Words that must all occur, in any form.")],
        similar: Annotated[
            bool,
            Field(
                description="Match by meaning instead: threads that ask the same, with their"
                " solutions, and then complaints and requests, with their needs."
            ),
        ] = False,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Json:
        """Find reviews and posts, praise included, best match first. Hits are no count of people:
        for that, call `needs` with `filters.words`."""
        if similar:
            return paged("hits", self._similar(query), dict, limit, offset)
        with self._workspace.reading() as db, transaction(db, write=False):
            hits = search_privately(db, query, None, None, _MOST_HITS, self._workspace.privacy(db))
        cap = {"stopped_at": _MOST_HITS if len(hits) == _MOST_HITS else None}
        return cap | paged("hits", hits, lambda hit: _hit(hit, query), limit, offset)

    def waiting_threads(
        self,
        status: Literal["unanswered", "still_broken", "needs_info"] | None = None,
        order: Literal["latest", "longest_wait"] = "latest",
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Json:
        """The forum, issue or mail threads that need someone's attention, each with its problem and
        any solved threads that may answer it. They have waited up to `last_day`, not today."""
        contents = self._workspace.contents()
        waiting = [thread for thread in contents.threads if thread.needs_attention]
        about = {
            "threads_in_all": len(contents.threads),
            "waiting": Counter(thread.triage.status for thread in waiting),
            "last_day": contents.trends and contents.trends.last_day,
        }
        waiting = [thread for thread in waiting if status in (None, thread.triage.status)]
        if order == "longest_wait":
            waiting.sort(key=lambda thread: timestamp(thread.triage.waiting_since) or "~")
        return about | paged("threads", waiting, lambda t: _state(contents, t), limit, offset)

    def thread(self, thread_id: Name, offset: Offset = 0) -> Json:
        """One thread: where it stands, and its posts in order, each with what it does there. A long
        post comes in parts."""
        contents = self._workspace.contents()
        for thread in contents.threads:
            if thread_id in (thread.thread_id, *thread.repost_ids):
                parts = [part for post in thread.posts for part in _parts(post)]
                return _state(contents, thread) | paged("posts", parts, dict, 50, offset)
        raise UnknownTargetError("thread", thread_id)

    def _similar(self, query: str) -> list[Json]:
        contents = self._workspace.contents()
        with self._workspace.reading() as db:
            hits, privacy = [], self._workspace.privacy(db)
            if contents.threads:
                hits = self._similarity.search(db, query, None, None, _MOST_THREAD_HITS, privacy)
            # Mentions were read unmasked, and a name must not tell which of them holds it.
            query = privacy.text(query).replace(MASK, "")
            ids = findings_like(db, self._needs_model, query) if words(query) else []
        findings = {finding.suggestion_id: finding for finding in contents.findings}
        titles = {group.group_id: cut(group.title, TITLE_CHARS) for group in contents.groups}
        return [_hit(hit, "") for hit in hits if hit.thread_id] + [
            {"group_id": own.group_id, "title": titles.get(own.group_id)} | quoted(own)
            for own in filter(None, map(findings.get, ids))
        ]


def _hit(hit: Hit, query: str) -> Json:
    wanted = stems(query)
    first = next((a for a, b in word_spans(hit.text) if stems(hit.text[a:b]) & wanted), 0)
    return {
        "customer_text": cut(hit.text, start=first - QUOTE_CHARS // 4),
        "source": hit.source,
        "record_id": hit.record_id,
        "link": hit.link,
        "thread_id": hit.thread_id,
        "title": cut(hit.title, TITLE_CHARS),
        "act": hit.act,
        "status": hit.status,
        "solution": hit.solution and {"customer_text": cut(hit.solution)},
    }


def _state(contents: Contents, thread: ShownThread) -> Json:
    state = thread.triage
    return {
        "thread_id": thread.thread_id,
        "title": cut(thread.title, TITLE_CHARS),
        "status": state.status,
        "is_handled": thread.is_settled or None,
        "waiting_since": timestamp(state.waiting_since),
        "staff_replied": state.staff_replied,
        "post_count": len(thread.posts),
        "link": thread.posts[0].link,
        "problem": state.problem and {"customer_text": cut(state.problem)},
        "solution": state.solution and {"customer_text": cut(state.solution)},
        "may_be_answered_in": [
            {"thread_id": other.thread_id, "title": cut(other.title, TITLE_CHARS)}
            for other in contents.related.answers_to(thread)
        ]
        or None,
    }


def _parts(shown: ShownPost) -> list[Json]:
    text = text_of(shown.blocks) or shown.post.text
    first, *rest = [text[at : at + _PART_CHARS] for at in range(0, len(text) or 1, _PART_CHARS)]
    head = {
        "post_id": shown.post_id,
        "author_name": cut(shown.author, TITLE_CHARS),
        "time": timestamp(shown.post.time),
        "is_staff": shown.post.staff or None,
        "act": shown.acts.act or None,
        "outcome": shown.acts.outcome,
        "is_solution": shown.is_solution or None,
        "link": shown.link,
        "customer_text": first,
    }
    return [head, *({"continues": shown.post_id, "customer_text": part} for part in rest)]
