"""The speed of `acts label` beside that of the first release, on Qatar Living. It needs a clone.

Run: python benchmarks/labelling.py DATA [THREADS]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

FIRST_RELEASE, LEAST_RATIO = "825e3fe", 2
_CLONE = Path(__file__).parents[1]
_ROUNDS = 3


def measure_labelling(data: Path, threads: int = 1000) -> str:
    lines = (data / "threads" / "qatar_living.jsonl").read_bytes().splitlines()[:threads]
    sample = [json.loads(line) for line in lines]
    posts = [post for thread in sample for post in thread["posts"]]
    for post in posts:
        post["labels"] = []
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "src"], cwd=_CLONE)
        subprocess.run(["tar", "x", "-C", name], input=archive, check=True)
        sources = (_CLONE / "src", Path(name) / "src")
        for source in sources:
            _seconds(source, sample[:1])  # assembles the model
        rounds = [[_seconds(source, sample) for source in sources] for _ in range(_ROUNDS)]
    now, before = (len(posts) / median(own) for own in zip(*rounds, strict=True))
    return (
        f"acts label, whole, on {len(posts):,} posts: {now:.0f} posts per CPU s, "
        f"{now / before:.2f} times the first release's {before:.0f} (at least {LEAST_RATIO})"
    )


def _seconds(source: Path, threads: list[object]) -> float:
    """Of the processor, so that other work on the machine counts for little."""
    before = os.times()
    subprocess.run(
        [sys.executable, "-m", "suggestmine", "acts", "label"],
        input="\n".join(map(json.dumps, threads)).encode(),
        stdout=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": str(source)},
        check=True,
    )
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print(measure_labelling(Path(sys.argv[1]), *map(int, sys.argv[2:])))
