"""Take templates, signatures and bots' notices out of an export's posts."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from suggestmine.readers.core.boilerplate import LEAST_REPEATS, Boilerplate
from suggestmine.readers.core.source import Source
from suggestmine.records import Record

Reader = Callable[[list[Source]], Iterator[Record]]

_LEAST_NOTICE_WORDS = 8  # a person does repeat "Any news on this?"


def without_boilerplate(read: Reader, sources: list[Source]) -> Iterator[Record]:
    """The posts, read twice: the first pass finds what recurs."""
    threads: dict[int | None, set[str]] = defaultdict(set)

    def texts() -> Iterator[str]:
        for record in read([source.silent() for source in sources]):
            if record.placement and (key := _as_notice(record)):
                threads[key].add(record.placement.thread_id)
            yield from (passage.text for passage in record.passages)

    boilerplate, log = Boilerplate(texts()), sources[0].log
    notices = {key for key, seen in threads.items() if len(seen) >= LEAST_REPEATS}
    if boilerplate:
        sources[0].warn(boilerplate.describe())
    for record in read(sources):
        if _as_notice(record) in notices:
            log.skip("recurring notice")
            continue
        own = (replace(p, text=boilerplate.removed(p.text)) for p in record.passages)
        passages = tuple(passage for passage in own if passage.text)
        if record.passages and not passages:
            log.skip("only a template or signature")
        yield replace(record, passages=passages)


def _as_notice(record: Record) -> int | None:
    """A key for a reply that a bot could have written. An agent's stock answer is an answer."""
    post, text = record.placement, " ".join(passage.text for passage in record.passages)
    if not post or post.opens or post.staff or not record.author:
        return None
    return hash((record.author, text)) if len(text.split()) >= _LEAST_NOTICE_WORDS else None
