"""For each waiting thread, the solved ones that may answer it; and the questions that recur."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from suggestmine.acts.triaging import SOLVED
from suggestmine.report.shown_threads import ShownThread
from suggestmine.retrieval.ranking import SAME_QUESTION

Close = Mapping[str, Mapping[str, float]]  # by stored id, the closest first

_MOST_ANSWERS = 3


@dataclass(frozen=True)
class Repeats:
    """Threads in which several people ask the same. The first is closest to the rest."""

    threads: list[ShownThread]
    people: int


@dataclass(frozen=True)
class Related:
    answers: dict[str, list[ShownThread]]  # by the waiting thread's stored id
    repeats: list[Repeats]  # the most asked first

    def answers_to(self, thread: ShownThread) -> list[ShownThread]:
        return self.answers.get(thread.stored_id, [])


def relate(threads: Sequence[ShownThread], close: Close) -> Related:
    by_id = {thread.stored_id: thread for thread in threads}
    solved = {name for name, thread in by_id.items() if thread.triage.status == SOLVED}
    answers = {
        name: [by_id[other] for other in close.get(name, ()) if other in solved][:_MOST_ANSWERS]
        for name, thread in by_id.items()
        if thread.needs_attention
    }
    asked = {name: t for name, t in by_id.items() if t.has_opening and not t.posts[0].post.is_bot}
    return Related(answers, _repeats(asked, close))


def _repeats(asked: Mapping[str, ShownThread], close: Close) -> list[Repeats]:
    """Each is one thread with those nearest to it: a chain of near ones would drift."""
    same = {
        name: {o: c for o, c in close.get(name, {}).items() if c >= SAME_QUESTION and o in asked}
        for name in asked
    }
    found, taken = [], set[str]()
    for centre in sorted(same, key=lambda name: (-sum(same[name].values()), name)):
        names = [name for name in (centre, *same[centre]) if name not in taken]
        people = len({asked[name].posts[0].post.author or name for name in names})
        if centre not in taken and people > 1:
            taken.update(names)
            found.append(Repeats([asked[name] for name in names], people))
    return sorted(found, key=lambda repeats: -repeats.people)
