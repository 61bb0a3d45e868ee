"""Mine each test set with no options, and score the files that users get."""

import csv
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from suggestmine.files import write_csv, write_text
from suggestmine.progress import Progress
from suggestmine.reproduce.needs.pairing import Records, paired_f1, records_by_name
from suggestmine.reproduce.packs.need_labels import TEST_SETS

Mine = Callable[[Path, Path], object]  # an export, and the workspace to add it to
_PARTS = 6


class Scores(NamedTuple):
    top_ten: float
    themes: float
    recall: float
    precision: float


def run(data: Path, output: Path, mine: Mine, progress: Progress) -> None:
    header = ["Top-ten F1", "Themes", "Recall", "Precision", f"Top-ten F1, in {_PARTS} parts"]
    has_peer = find_spec("bertopic") is not None
    if not has_peer:
        progress.say('BERTopic is left out. To have it beside ours: pip install ".[benchmark]"')
    rows = {}
    for name in TEST_SETS:
        export = data / "needs" / f"{name}.csv"
        rows[name] = [*measure(export, mine), measure(export, mine, _PARTS).top_ten]
        if has_peer:
            rows[name].append(paired_f1(reference_needs(export)[0], _bertopic_groups(export)))
        progress.step("Measuring", len(rows), len(TEST_SETS))
    rows["Mean"] = np.mean(list(rows.values()), axis=0).tolist()
    header += ["BERTopic's top-ten F1"] * has_peer
    lines = [f"| Set | {' | '.join(header)} |", "|---" * (len(header) + 1) + "|"]
    lines += [f"| {name} | {' | '.join(f'{v:.3f}' for v in row)} |" for name, row in rows.items()]
    progress.say("\n".join(lines))
    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "needs.md", "\n".join(lines) + "\n")


def measure(export: Path, mine: Mine, parts: int = 1) -> Scores:
    with TemporaryDirectory() as name:
        workspace = Path(name, "workspace")
        for part in cut_export(export, parts, Path(name)):
            mine(part, workspace)
        groups, themes = mined_groups(workspace)
    needs, their_themes = reference_needs(export)
    theirs, ours = (set().union(*records.values()) for records in (needs, groups))
    return Scores(
        paired_f1(needs, groups),
        paired_f1(their_themes, themes, 5),
        len(theirs & ours) / len(theirs),
        len(theirs & ours) / len(ours),
    )


def cut_export(export: Path, parts: int, folder: Path) -> Iterator[Path]:
    if parts == 1:
        yield export
        return
    rows = table_rows(export)
    for number, places in enumerate(np.array_split(np.arange(len(rows)), parts)):
        path = folder / f"part-{number}.csv"
        write_csv(path, list(rows[0]), (list(rows[place].values()) for place in places))
        yield path


def reference_needs(export: Path) -> tuple[Records, Records]:
    rows = table_rows(export.with_suffix(".needs.csv"))
    needs, themes = (
        records_by_name((row[level], record) for row in rows for record in row["ids"].split())
        for level in ("need", "theme")
    )
    return needs, themes


def mined_groups(workspace: Path) -> tuple[Records, Records]:
    """Groups come in their ranked order, which settles ties."""
    members = records_by_name(
        (m["group_id"], m["record_id"]) for m in table_rows(workspace / "mentions.csv")
    )
    listed = [row for row in table_rows(workspace / "groups.csv") if row["kind"] != "tip"]
    groups = {row["group_id"]: members[row["group_id"]] for row in listed}
    themes = ((row["theme_id"], record) for row in listed for record in groups[row["group_id"]])
    return groups, records_by_name(themes)


def _bertopic_groups(export: Path) -> Records:
    """With its defaults, whose encoder is ours, on whole rows. UMAP's seed is fixed."""
    from bertopic import BERTopic

    ids, texts = zip(*(row.values() for row in table_rows(export)), strict=True)
    peer = BERTopic()
    peer.umap_model.set_params(random_state=0, n_jobs=1)
    topics, _ = peer.fit_transform(list(texts))
    return records_by_name((str(t), id) for t, id in zip(topics, ids, strict=True) if t >= 0)


def table_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
