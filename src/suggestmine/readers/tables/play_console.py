"""Google Play Console's monthly review reports."""

import re

from suggestmine.readers.core.log import UNUSED
from suggestmine.readers.tables.names import key_of
from suggestmine.readers.tables.table import Header, Hints, unique_names

_TIMES = ("dateandtime", "millissinceepoch")
_ID_IN_LINK = re.compile(r"reviewid=([^&#]+)", re.IGNORECASE)


def read_header(rows: list[list[str]]) -> Header | None:
    """The header, if the first row is a report's. Older reports have fewer columns."""
    names = unique_names(rows[0])
    column = {key_of(name): name for name in names}
    if not {"packagename", "starrating", "reviewtext"} <= column.keys():
        return None
    # The text is that of the last edit, so that is its time.
    times = [f"review{event}{form}" for event in ("lastupdate", "submit") for form in _TIMES]
    hints = Hints(
        text=[column[key] for key in ("reviewtitle", "reviewtext") if key in column],
        only_text=True,
        left_out={name: UNUSED for key, name in column.items() if key.endswith(_TIMES)},
        roles={"time": next((column[key] for key in times if key in column), None)},
        id_pattern=_ID_IN_LINK,
    )
    return Header(names, hints)
