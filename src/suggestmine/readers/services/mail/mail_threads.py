"""Which thread each mail is in.

Headers name a mail's ancestors, but people also press Reply to ask something new, and some programs
give a first mail an ancestor that never existed.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from suggestmine.readers.services.mail.headers import Heading
from suggestmine.text.normalise import comparison_key


@dataclass
class MailThread:
    id: str  # of its oldest ancestor, even where that mail is absent
    first: str  # the id of its first mail that is present
    subject: str
    is_split_off: bool = False
    accounts: set[str | None] = field(default_factory=set)


def thread_mails(headings: list[Heading]) -> dict[str, MailThread]:
    """By the mail's id."""
    parents, present = _parents(headings), {heading.id: heading for heading in headings}
    threads: dict[str, MailThread] = {}
    for heading in sorted(headings, key=lambda h: h.time.timestamp() if h.time else math.inf):
        path: dict[str, None] = {}  # up to a mail that is placed, or to the top
        top = heading.id
        while top not in threads and top not in path:
            path[top] = None
            top = parents.get(top, top)
        thread = threads.get(top)
        for name in reversed(path):
            if mail := present.get(name):
                if thread is None:
                    thread = MailThread(top, name, mail.subject)
                    threads |= {absent: thread for absent in path if absent not in threads}
                elif _starts_anew(mail, thread):
                    thread = MailThread(name, name, mail.subject, is_split_off=True)
                thread.accounts.add(mail.account)
            if thread:
                threads[name] = thread
    return threads


def _parents(headings: Iterable[Heading]) -> dict[str, str]:
    """A reply that names no ancestor joins its subject's thread."""
    parents: dict[str, str] = {}
    by_subject: dict[str, str] = {}
    for heading in headings:
        for parent, child in pairwise([*heading.ancestors, heading.id]):
            parents.setdefault(child, parent)
        subject = heading.subject.lower()
        if heading.says_reply and not heading.ancestors and subject in by_subject:
            parents.setdefault(heading.id, by_subject[subject])
        elif subject:
            by_subject[subject] = heading.id
    return parents


def _starts_anew(mail: Heading, thread: MailThread) -> bool:
    """A subject that was cut short, or that gained a word like "solved", is not a new one."""
    new, old = (
        comparison_key(mail.subject.lower().partition("(was")[0]),
        comparison_key(thread.subject),
    )
    if new in old or old in new or mail.is_bot:
        return False
    return mail.account not in thread.accounts
