"""What a user's corrections gain, with existing labels playing the user."""

from pathlib import Path

from suggestmine.files import write_text
from suggestmine.progress import Progress
from suggestmine.reproduce.corrections import merging, reviewing
from suggestmine.reproduce.packs.own_labels import Sources


def run(sources: Sources, output: Path, mine: reviewing.Mine, progress: Progress) -> None:
    tables = []
    for measure in (reviewing.measure, merging.measure):
        tables.append("\n".join(measure(sources, mine, progress)))
        progress.say(tables[-1])
    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "corrections.md", "\n\n".join(tables) + "\n")
