"""Find the lines of configuration, logs and shell sessions that were pasted with no markup.

Some lines show it by their syntax alone. Others, like "Require all denied", are ordinary words,
and are known by the company that they keep.
"""

import re
from itertools import groupby

LIST_ITEM = re.compile(r"\s*(?:[-*•+]|\(?\d{1,2}[.)])\s")
# Mail programs wrap at about 72 columns: a line that the next word would push past this was cut.
WRAP_COLUMN = 62
_SYNTAX = re.compile(
    r"""\s*(?:
    (?!<\w+:)</?[A-Za-z][^<>@]*>\s*$ | [{}#]\s*$ | .*(?:\)\ ?\{|\);|\ \\)\s*$  # tags and programs
    | [A-Z][a-z]+[A-Z]\w+\ .*[%$]\{
    | [$#]\ \S | \[?\w+@[\w.-]+[:\ ]\S*[$#]\  | [A-Z]:\\\S*>  # prompts
    | at\ [\w$]+\.[\w.$<>]+\( | File\ ".*",\ line\ \d | Traceback\ \(  # stack traces
    | (?:Caused\ by:\ )?[\w.$]*[a-z](?:Error|Exception):
    | \[\w{3}\ \w{3}\ +\d | (?:\[[^][]+\]\ ?){2,}\S*[:\d] | \d+\]\  # logs
    | \[?(?:[A-Z][a-z]{2}\ +\d\d?(?:,\ \d{4})?|\d{4}[-/]\d\d[-/]\d\d)[ T]\d\d?:\d\d:\d\d
    | \[?(?:ERROR|SEVERE|WARN|WARNING|INFO|DEBUG|FATAL)(?:\]|:?\s+\S*[^\w\s]\S)
    | (?:\[[^][]+\]\ )*[A-Z]{2}\d{5}:\  | [\d.]{7,15}\ \S+\ \S+\ \[
    | (?:\S+\ +){1,2}(?:[\da-f]{2}[ -]){3}.*\.\.\. | (?:.*?\b0x[\da-fA-F]{4}){2}  # dumps
    | (?:export\ |set\ )?[A-Za-z_][\w.-]*\ ?=\ ?\S+\s*$  # settings
    | (?:[A-Z][A-Za-z]+[A-Z][a-z]\w*|[A-Za-z]+[_.][\w.]+):?\s+
        (?i:on|off|none|all|true|false|yes|no|\d+[kmgs]?);?\s*$
    )""",
    re.VERBOSE,
)
_WEB_ADDRESS = re.compile(r"<?(?:https?://|www\.|mailto:)")
# A path, variable, host, flag or identifier: nothing that a dictionary holds.
_SYMBOL = re.compile(
    r"\w_\w|[\\{}^]|\S=|\$\D|^\W?[/~]\w|/.*/|\w\w\.\w+\.\w+\.\w|^--[a-z]|^-\w$|[a-z]:\w|\w,[a-z]"
)
_DIRECTIVE = re.compile(r"[A-Z]\w*[A-Z][a-z]")
_SENTENCE_END = re.compile(r"""[^\W\d][)'"’”]*[.?!:,…]+[)"”]?$""")
_SENTENCE_SIGN = re.compile(r"[a-z]{2}[.?!:]$|[a-z]{2}[?!] |\bI\b|^\s*[-*•] ")
_FIGURE = re.compile(r"\s*[A-Z][\w' .]{2,40}: +\S{0,30}\d.{0,50}(?<![.?!])")
_LEAST_OUTPUT_LINES = 3
_MOST_SETTING_WORDS = 6
_LONGEST_LINE = 1000  # more is taken for a paragraph, which also bounds the expressions' work


def machine_lines(lines: list[str]) -> list[bool]:
    """For each line, whether a program wrote it or reads it."""
    lines = [line.rstrip() if len(line) <= _LONGEST_LINE else "Prose." for line in lines]
    found: list[bool] = []
    for above, line in zip(["", *lines], lines, strict=False):
        found.append(_is_code(line, above, bool(found) and found[-1]))
    _add_output(lines, found)
    if any(found):
        _add_settings(lines, found)
    return found


def _add_output(lines: list[str], found: list[bool]) -> None:
    """A paragraph with no sentence in it is output, from its first line of code on.

    So are several lines like "Uptime: 5 hours".
    """
    for is_filled, run in groupby(range(len(lines)), lambda index: bool(lines[index])):
        paragraph = list(run) if is_filled else []
        figures = [index for index in paragraph if _FIGURE.fullmatch(lines[index])]
        for index in figures if len(figures) >= _LEAST_OUTPUT_LINES else ():
            found[index] = True
        starts = [index for index in paragraph if found[index]]
        rest = range(starts[0], paragraph[-1] + 1) if starts else ()
        plain = [lines[index] for index in rest if not found[index]]
        if len(plain) >= _LEAST_OUTPUT_LINES and not any(map(_SENTENCE_SIGN.search, plain)):
            for index in rest:
                found[index] = True


def _add_settings(lines: list[str], found: list[bool]) -> None:
    """Terse lines between two of code, or beside one and like it."""
    openers = {line.split()[0] for line, is_code in zip(lines, found, strict=True) if is_code}
    could_be = [found[index] or _could_be_code(lines, found, index) for index in range(len(lines))]
    for is_candidate, run in groupby(range(len(lines)), could_be.__getitem__):
        filled = [index for index in run if lines[index]]
        if not is_candidate or not (sure := [index for index in filled if found[index]]):
            continue
        for index in filled:
            words = lines[index].split()
            found[index] = (
                sure[0] <= index <= sure[-1] or words[0] in openers or _count_symbols(words) > 0
            )
        # Small letters directly under or over code go on with it; a sentence would start afresh.
        for index in [*filled, *reversed(filled)]:
            if lines[index].lstrip()[0].islower() and any(found[max(0, index - 1) : index + 2]):
                found[index] = True


def code_blanked(text: str) -> str:
    """The text with line breaks in place of those lines' characters, so that offsets hold."""
    lines = text.split("\n")
    pairs = zip(lines, machine_lines(lines), strict=True)
    return "\n".join("\n" * len(line) if is_code else line for line, is_code in pairs)


def _is_code(line: str, above: str, is_under_code: bool) -> bool:
    """By itself, or as the rest of the wrapped line above it."""
    if not (words := line.split()) or _SYNTAX.match(line):
        return bool(words)
    symbols = _count_symbols(words)
    if len(above) + len(words[0]) >= WRAP_COLUMN and not _SENTENCE_END.search(above[-20:]):
        is_sentence = not symbols and (words[0][0].isupper() or line[-1] in ".?!")
        return is_under_code and not is_sentence
    if len(words) < 2 or LIST_ITEM.match(line) or _SENTENCE_END.search(words[-1]):
        return False
    return 2 * (symbols + bool(symbols and _DIRECTIVE.match(words[0]))) > len(words)


def _could_be_code(lines: list[str], found: list[bool], index: int) -> bool:
    """Blank, or too terse for a sentence and not the end of a wrapped one."""
    above = lines[index - 1].split() if index and not found[index - 1] else []
    if not (words := lines[index].split()):
        return True
    if len(above) > _MOST_SETTING_WORDS and not _SENTENCE_END.search(above[-1]):
        return False
    is_terse = len(words) <= _MOST_SETTING_WORDS and not _WEB_ADDRESS.match(words[0])
    return is_terse and not (LIST_ITEM.match(lines[index]) or _SENTENCE_END.search(words[-1]))


def _count_symbols(words: list[str]) -> int:
    return sum(bool(_SYMBOL.search(word)) and not _WEB_ADDRESS.match(word) for word in words)
