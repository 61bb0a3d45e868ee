"""SurveyGizmo (Alchemer) responses: one header row, a sub-field written "Label:Question"."""

from suggestmine.readers.core.log import PERSONAL
from suggestmine.readers.tables.names import is_personal, is_question, key_of
from suggestmine.readers.tables.table import Header, Hints, unique_names

_TRACKING = {"sessionid", "useragent", "referer", "contactid", "legacycomments", "stateregion"}
_METADATA = {"timestarted", "datesubmitted", "status", "comments", "language", "tags", "country"}


def read_header(rows: list[list[str]]) -> Header | None:
    """The header, if the first row is SurveyGizmo's."""
    names = unique_names(rows[0])
    column = {key_of(name): name for name in names}
    if not {"timestarted", "datesubmitted", "status"} <= column.keys():
        return None
    hints = Hints(survey=True, roles={"author": None, "time": column["datesubmitted"]})
    for name in names:
        label, _, question = name.partition(":")
        has_label = bool(question) and not is_question(label)
        if key_of(name) in _TRACKING or (has_label and is_personal(label)):
            hints.left_out[name] = PERSONAL
        elif key_of(name) in _METADATA:  # "Comments" holds the survey owner's notes
            hints.not_text.add(name)
        else:
            hints.questions[name] = question.lstrip(": ") if has_label else name
            if has_label and "writein" in key_of(label):
                hints.text.append(name)
    return Header(names, hints)
