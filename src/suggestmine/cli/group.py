"""`suggestmine group`."""

from suggestmine.cli import flags
from suggestmine.cli.console import print_json, terminal_progress


def group(
    file: flags.FilterInput = flags.STANDARD_INPUT,
    model: flags.Model = "general",
    languages: flags.Languages = None,
    offline: flags.Offline = False,
) -> None:
    """Give texts that ask for the same thing the same group id."""
    from suggestmine.api import classifying
    from suggestmine.readers.core.lines import read_texts

    lines = list(read_texts(file))
    with terminal_progress() as progress:
        groups = classifying.group(
            [line.text for line in lines],
            model=model,
            offline=offline,
            languages=languages,
            progress=progress,
        )
    for line, group_id in zip(lines, groups, strict=True):
        print_json({"id": line.id, "group": group_id})
