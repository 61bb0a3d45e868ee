"""A Discord channel, as DiscordChatExporter saves it in CSV: no ids, replies or bots' marks."""

from suggestmine.readers.core.log import PERSONAL, UNUSED
from suggestmine.readers.tables.names import key_of
from suggestmine.readers.tables.table import Header, Hints, unique_names


def read_header(rows: list[list[str]]) -> Header | None:
    """The header, if the first row is the exporter's."""
    names = unique_names(rows[0])
    column = {key_of(name): name for name in names}
    if not {"authorid", "author", "date", "content", "attachments", "reactions"} <= column.keys():
        return None
    unused = dict.fromkeys((column["attachments"], column["reactions"]), UNUSED)
    hints = Hints(
        text=[column["content"]],
        only_text=True,
        left_out={column["authorid"]: PERSONAL} | unused,
        roles={"author": column["author"], "time": column["date"]},
    )
    return Header(names, hints)
