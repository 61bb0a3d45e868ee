"""Google Play Console's monthly review reports."""

import re

from suggestmine.readers.tables.names import key_of
from suggestmine.readers.tables.table import Header, Hints, unique_names

_ID_IN_LINK = re.compile(r"reviewid=([^&#]+)", re.IGNORECASE)


def read_header(rows: list[list[str]]) -> Header | None:
    """The header, if the first row is a report's. Older reports have fewer columns."""
    names = unique_names(rows[0])
    column = {key_of(name): name for name in names}
    if not {"packagename", "starrating", "reviewtext"} <= column.keys():
        return None
    hints = Hints(
        text=[column[key] for key in ("reviewtitle", "reviewtext") if key in column],
        only_text=True,
        left_out={name for key, name in column.items() if "millis" in key or "lastupdate" in key},
        roles={
            "time": column.get("reviewsubmitdateandtime")
            or column.get("reviewsubmitmillissinceepoch")
        },
        id_pattern=_ID_IN_LINK,
    )
    return Header(names, hints)
