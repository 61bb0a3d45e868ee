"""Write every file that is made from a workspace."""

import json
from pathlib import Path

from filelock import FileLock

from suggestmine.errors import SetupError
from suggestmine.files import draft_of, write_text
from suggestmine.report.contents import read_contents
from suggestmine.report.csv_files import TABLE_FILES, write_tables
from suggestmine.report.digest import digest
from suggestmine.report.page import report_page
from suggestmine.workspace.store import open_workspace
from suggestmine.workspace.summary import Summary

RENDERED_FILES = ("report.html", "summary.json", "digest.md", *TABLE_FILES)
_LOCK = ".render.lock"


def render(folder: Path) -> Summary:
    """Bring the report, the tables and the digest in `folder` up to date with its workspace."""
    try:
        # Reading under the lock too, so that an older view never overwrites a newer one.
        with open_workspace(folder) as db, FileLock(folder / _LOCK):
            contents = read_contents(db)
            write_tables(folder, contents)
            summary = json.dumps(contents.summary, indent=2, ensure_ascii=False)
            write_text(folder / "summary.json", summary + "\n")
            write_text(folder / "digest.md", digest(contents))
            write_text(folder / "report.html", report_page(contents))
            return contents.unmasked_summary
    except OSError as error:
        place = error.filename2 or folder  # the file that a draft was to replace
        raise SetupError(
            f"{place}: the results can't be written ({error.strerror or error}). Free some space, "
            "check the permissions or close the program that has them open, then run this again."
        ) from error


def discard_rendered(folder: Path) -> None:
    """With any draft that a killed run left."""
    with FileLock(folder / _LOCK):
        for path in (folder / name for name in RENDERED_FILES):
            path.unlink(missing_ok=True)
            draft_of(path).unlink(missing_ok=True)
