"""List what a workspace was mined from, and take a source, a person or a record out of it."""

from pathlib import Path

from suggestmine.api.mining import sole_use
from suggestmine.errors import InputError
from suggestmine.pipeline.mine_options import MineOptions
from suggestmine.pipeline.run import run_stages
from suggestmine.progress import QUIET, Progress
from suggestmine.report import discard_rendered, render
from suggestmine.text.normalise import encodable
from suggestmine.workspace import removal
from suggestmine.workspace.erasing import erase_if_due
from suggestmine.workspace.ingest import has_text
from suggestmine.workspace.removal_targets import Removal, find_author, find_record, find_source
from suggestmine.workspace.sources import MinedSource, list_sources
from suggestmine.workspace.store import open_workspace, transaction


def sources(workspace: str | Path) -> list[MinedSource]:
    """Each source, its runs, and its records mined and skipped."""
    with open_workspace(Path(workspace)) as db, transaction(db, write=False):
        return list_sources(db)


def remove(
    workspace: str | Path,
    *,
    source: str | None = None,
    author: str | None = None,
    record: str | None = None,
    yes: bool = False,
    progress: Progress = QUIET,
) -> Removal:
    """Remove one source, author or record for good. Without `yes`, only say what would go."""
    asked = {find_source: source, find_author: author, find_record: record}
    given = [(find, encodable(str(name))) for find, name in asked.items() if name is not None]
    if len(given) != 1:
        raise InputError("say what to remove with one of --source, --author and --record.")
    (find, name), folder = given[0], Path(workspace)
    with open_workspace(folder) as db, sole_use(folder, progress):
        erase_if_due(db, folder)
        with transaction(db):
            removed = removal.remove(db, find(db, name), for_good=yes)
            if not yes:
                return removed
            discard_rendered(folder)  # now, in case a later step fails
        erase_if_due(db, folder)
        if has_text(db):
            run_stages(folder, None, MineOptions(), progress)
        discard_rendered(folder)  # `serve` may have written its earlier view meanwhile
        render(folder)
    return removed
