"""Every benchmark, as Markdown: python benchmarks/run.py --data DIR [PART]...

It needs the `benchmark` extra, and an otherwise idle machine.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import acts
import adding
import corrections
import labelling
import languages
import mining
import reading
import report
import searching
import training
from processes import run_python

_FINDINGS = 200_000


def _grouping(_: Path) -> Iterator[str]:
    run = run_python(Path(__file__).with_name("grouping.py"), _FINDINGS)
    yield f"- Grouping {_FINDINGS:,} findings: {run.output.strip()}; {run.megabytes:,.0f} MB"


PARTS: dict[str, Callable[[Path], Iterator[str]]] = {
    "peers": mining.side_by_side,
    "bertopic": mining.beside_bertopic,
    "scaling": mining.scaling,
    "adding": adding.adding,
    "languages": languages.foreign_file,
    "grouping": _grouping,
    "training": training.training,
    "acts": lambda data: iter([f"- {acts.measure_acts(data).describe()}"]),
    "labelling": lambda data: iter([f"- {labelling.measure_labelling(data)}"]),
    "corrections": lambda _: iter([f"- {corrections.measure_corrections()}"]),
    "searching": searching.measure_searching,
    "report": lambda _: iter([f"- {report.measure_report().describe()}"]),
    "reading": lambda _: (f"- {one.describe()}" for one in reading.measure_reading()),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part named {', '.join(unknown)}")
    for part in arguments.parts or PARTS:
        for line in PARTS[part](arguments.data):
            print(line, flush=True)
