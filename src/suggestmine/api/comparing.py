"""Compare a workspace's themes and needs between segments."""

from pathlib import Path
from typing import Any

from suggestmine.report.contents import read_contents
from suggestmine.report.differences import comparison
from suggestmine.workspace.store import open_workspace


def compare(workspace: str | Path, by: str) -> list[dict[str, Any]]:
    """A row for each theme or group and each value of the column `by`, or of "source" or "rating".

    `share` is `people` over `wrote`, everyone who wrote with that value. `difference` is "higher"
    or "lower" where it differs from `others_share` by more than chance.
    """
    with open_workspace(Path(workspace)) as db:
        return comparison(read_contents(db), str(by))
