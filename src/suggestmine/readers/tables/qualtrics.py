"""Qualtrics responses: rows of column ids, question wording and, since 2016, import ids."""

import re
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from suggestmine.readers.core.values import as_count
from suggestmine.readers.tables.names import key_of
from suggestmine.readers.tables.table import Header, Hints, unique_names

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_ZONE = re.compile(r'"timeZone"\s*:\s*"([^"]+)')
_STATUS_BITS = {"preview": 1, "spam": 8}
_TEXT_ENTRY = re.compile(r"[_-]TEXT$", re.IGNORECASE)
# Legacy files call these V1 to V10, and may translate the row that explains them.
_LEGACY_COLUMNS = (
    *("ResponseID", "ResponseSet", "Name", "ExternalDataReference", "EmailAddress"),
    *("IPAddress", "Status", "StartDate", "EndDate", "Finished"),
)
_METADATA = {*map(key_of, _LEGACY_COLUMNS), "recordeddate", "progress", "durationinseconds"}
_METADATA |= {"distributionchannel", "userlanguage"}


def read_header(rows: list[list[str]]) -> Header | None:
    """The header, if these rows start with Qualtrics's."""
    if len(rows) < 2:
        return None
    ids, wordings = rows[0], rows[1]
    imports = [_IMPORT_ID.match(cell) for cell in rows[2]] if len(rows) > 2 else []
    legacy = {f"v{number}": name for number, name in enumerate(_LEGACY_COLUMNS, 1)}
    is_legacy = {"v1", "v8", "v9"} <= set(map(key_of, ids))
    # People often delete the row of import ids, which leaves the ids above their wording.
    repeated = {key_of(a) for a, b in zip(ids, wordings, strict=False) if key_of(a) == key_of(b)}
    if not (any(imports) or "responseid" in repeated or (is_legacy and "ResponseID" in wordings)):
        return None
    names = unique_names(legacy.get(key_of(cell), cell) if is_legacy else cell for cell in ids)
    column = {key_of(name): name for name in names}
    time = column.get("recordeddate") or column.get("enddate")
    hints = Hints(survey=True, roles={"id": column.get("responseid"), "author": None, "time": time})
    hints.why_skipped = partial(_why_skipped, column)
    if zone := _ZONE.search("".join(rows[2]) if any(imports) else ""):
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            hints.zone = ZoneInfo(zone[1])
    for name, wording, imported in zip_longest(
        names, wordings[: len(names)], imports[: len(names)]
    ):
        import_id = imported[1] if imported else ""
        if key_of(name) in _METADATA or key_of(name).startswith(("recipient", "location")):
            hints.not_text.add(name)
            continue
        hints.questions[name] = wording or name
        if _TEXT_ENTRY.search(import_id) or _TEXT_ENTRY.search(name):
            hints.text.append(name)
        elif re.fullmatch(r"QID\d+", import_id) or "_TEXT_" in import_id:
            hints.not_text.add(name)  # a single choice, or Text iQ's topics
    return Header(names, hints, height=3 if any(imports) else 2)


def _why_skipped(column: dict[str, str], cells: dict[str, str]) -> str | None:
    """`Status` is a label such as "Survey Preview", or a sum of bits."""
    status = cells.get(column.get("status", ""), "")
    labels = f"{status} {cells.get(column.get('distributionchannel', ''), '')}".lower()
    found = (why for why, bit in _STATUS_BITS.items() if why in labels or as_count(status) & bit)
    return next(found, None)
