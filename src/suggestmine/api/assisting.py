"""Let an assistant answer from a workspace."""

from contextlib import ExitStack, suppress
from pathlib import Path

from suggestmine.errors import require_extra
from suggestmine.progress import QUIET, Progress


def mcp(
    workspace: str | Path,
    *,
    write: bool = False,
    anonymise: bool = False,
    progress: Progress = QUIET,
) -> None:
    """Speak the Model Context Protocol on standard input and output, until the input ends.

    `write` adds the tools that correct the workspace. `anonymise` masks the replies, as they are
    anyway for a workspace that was mined with it.
    """
    require_extra("mcp", "mcp")
    from suggestmine.assistant.mcp_server import create_server
    from suggestmine.assistant.mcp_workspace import Watched
    from suggestmine.editing.exporting import Exporter

    watched = Watched(Path(workspace), anonymise=anonymise)
    exporter = Exporter(watched.folder, progress) if write else None
    server = create_server(watched, exporter)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if exporter:
            exporter.start()
            stack.callback(exporter.close)
        may = "read and correct" if write else "read"
        progress.say(f"An assistant on standard input and output may {may} {workspace}.")
        server.run()
