"""SurveyMonkey responses: a row of questions above a row of options and sub-fields."""

import re
from itertools import zip_longest

from suggestmine.readers.core.log import PERSONAL
from suggestmine.readers.tables.names import is_personal, key_of
from suggestmine.readers.tables.table import Header, Hints, unique_names

_METADATA = {"respondentid", "collectorid", "collector", "startdate", "enddate", "customdata1"}
_OPEN_ENDED = re.compile(r"open-ended|please (?:specify|explain|describe)|^comments?:?$", re.I)


def read_header(rows: list[list[str]]) -> Header | None:
    """The header, if these rows start with SurveyMonkey's."""
    keys = list(map(key_of, rows[0]))
    if len(rows) < 2 or "respondentid" not in keys:
        return None
    position = keys.index("respondentid")
    under_id = key_of("".join(rows[1][position : position + 1]))
    has_options = {"response", "openendedresponse"} & set(map(key_of, rows[1]))
    if under_id not in ("", "respondentid") or not (has_options or len(_METADATA & {*keys}) > 2):
        return None

    columns = []
    question = ""
    for heading, option in zip_longest(rows[0], rows[1], fillvalue=""):
        question = heading or question  # it stands above its first column only
        is_whole = key_of(option) in ("", "response", "openendedresponse", key_of(question))
        columns.append((question if is_whole else f"{question} - {option}", question, option))
    names = unique_names(name for name, _, _ in columns)
    hints = Hints(survey=True, roles={"id": names[position], "author": None})
    for name, (wording, question, option) in zip(names, columns, strict=True):
        if key_of(question) in _METADATA or key_of(option) == "response":
            hints.not_text.add(name)
        elif _OPEN_ENDED.search(option):
            hints.text.append(name)
        elif len(option.split()) <= 3 and is_personal(option):
            hints.left_out[name] = PERSONAL
        hints.questions[name] = wording
    return Header(names, hints, height=2)
