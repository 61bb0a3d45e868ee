"""The served page's data: all of it once, and then only what the corrections have touched."""

from dataclasses import replace
from typing import Any

from suggestmine.report.contents import Contents, read_contents
from suggestmine.report.page_data import overview_data, partial_data, text_data
from suggestmine.report.shown_threads import load_threads
from suggestmine.workspace import history
from suggestmine.workspace.descriptions import current_themes, shown_themes
from suggestmine.workspace.groups import load_some_groups, renamed_groups, shipping_days
from suggestmine.workspace.history import Touched
from suggestmine.workspace.privacy import Privacy, privacy_of
from suggestmine.workspace.runs import count_runs
from suggestmine.workspace.store import Database, get_setting, transaction

_REVISIONS_KEPT = 1000


class PageFeed:
    def __init__(self) -> None:
        self._touched: dict[int, Touched] = {}  # by the revision that it led to
        # Only a run alters these, and they are slow to make. Each is kept with `_runs`.
        self._privacy: tuple[object, Privacy] | None = None
        self._frame: tuple[object, Contents] | None = None

    def privacy(self, db: Database) -> Privacy:
        if not self._privacy or self._privacy[0] != _runs(db):
            self._privacy = _runs(db), privacy_of(db)
        return self._privacy[1]

    def note(self, revision: int, touched: Touched) -> None:
        self._touched[revision] = touched
        self._touched.pop(revision - _REVISIONS_KEPT, None)

    def whole(self, db: Database) -> dict[str, Any]:
        place, runs = _place(db), _runs(db)  # first, so that a change meanwhile is sent again
        contents = read_contents(db)
        self._frame = runs, replace(contents, findings=[], mentions=[], groups=[], themes=[])
        return place | {"overview": overview_data(contents), "texts": text_data(contents)}

    def since(self, db: Database, revision: int) -> dict[str, Any]:
        """All the data, if a run or another server has had a part."""
        with transaction(db, write=False):
            place = _place(db)
            if revision == place["revision"]:
                return place
            first = max(revision, place["revision"] - _REVISIONS_KEPT - 1) + 1
            steps = [self._touched.get(number) for number in range(first, place["revision"] + 1)]
            if steps and all(steps) and self._frame and self._frame[0] == _runs(db):
                return place | {"part": self._part(db, self._frame[1], list(filter(None, steps)))}
        return self.whole(db)

    def _part(self, db: Database, frame: Contents, steps: list[Touched]) -> dict[str, Any]:
        ids, privacy = {group for step in steps for group in step.groups}, self.privacy(db)
        thread_ids = {thread for step in steps for thread in step.threads}
        groups = load_some_groups(
            db, ids, privacy, {origin.key: origin for origin in frame.origins}
        )
        found = sorted(
            {member.suggestion_id: member for group in groups for member in group.members}.values(),
            key=lambda finding: (finding.field.key, finding.start),
        )
        contents = replace(
            frame,
            groups=groups,
            findings=found,
            threads=load_threads(db, privacy, thread_ids) if thread_ids else [],
            shipped=shipping_days(db),
            renamed=renamed_groups(db),
        )
        has_themes = any(step.has_themes for step in steps)
        themes = shown_themes(db, current_themes(db), privacy) if has_themes else {}
        return partial_data(contents) | {"groupIds": sorted(ids), "themes": themes}


def _place(db: Database) -> dict[str, Any]:
    return {"revision": history.revision(db), "seen": history.next_change(db) - 1}


def _runs(db: Database) -> object:
    return count_runs(db), get_setting(db, "revision_of_run"), get_setting(db, "anonymise")
