"""The results as Markdown tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean

from suggestmine.acts import ActScores
from suggestmine.reproduce.acts.curve import Point, by_method
from suggestmine.reproduce.acts.pack_scores import HELD_OUT, PackScores
from suggestmine.reproduce.acts.status_scores import ALL, StatusScores


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.3f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def per_act_table(heading: str, results: Mapping[str, ActScores]) -> str:
    rows: list[list[object]] = []
    for name, scores in results.items():
        rows += [
            [name, act, score.precision, score.recall, score.f1, score.posts]
            for act, score in scores.by_act.items()
        ]
        rows.append([name, "**macro**", "", "", f"**{scores.macro_f1:.3f}**", scores.posts])
    return table([heading, "Act", "Precision", "Recall", "F1", "Posts"], rows)


def curve_tables(points: Sequence[Point]) -> str:
    shares = sorted({point.share for point in points})
    means = [
        [name, *(mean(runs[share]) if share in runs else "" for share in shares)]
        for name, runs in by_method(points).items()
    ]
    stops = Counter((point.method, str(point.stop)) for point in points if point.share < 1)
    return "\n\n".join(
        [
            table(["Macro-F1, by threads labelled", *(f"{share:.0%}" for share in shares)], means),
            table(
                ["Method", "Training ended", "Runs"],
                [[*key, count] for key, count in sorted(stops.items())],
            ),
        ]
    )


def pack_tables(scores: PackScores) -> str:
    held, (low, high) = scores.main_acts[HELD_OUT], scores.interval
    tests = [
        [name, s.posts, s.macro_f1, *(s.by_act[a].f1 if a in s.by_act else "" for a in held.by_act)]
        for name, s in scores.main_acts.items()
    ]
    detections = [
        [name, d.precision, d.recall, d.f1, d.always_f1, d.cases]
        for name, d in scores.detections.items()
    ]
    statuses = [
        [n, s.precision, s.recall, s.f1, s.posts] for n, s in scores.statuses.by_act.items()
    ]
    return "\n\n".join(
        [
            f"F1 of the main act, against model-made labels. The 95% interval of the first row's "
            f"macro-F1 is {low:.3f} to {high:.3f}.",
            table(["Test", "Posts", "Macro", *held.by_act], tests),
            table(
                ["Decision", "Precision", "Recall", "F1", "F1 of always yes", "Cases"], detections
            ),
            f"A thread's status from inferred acts equals its status from the labels in "
            f"{scores.statuses.accuracy:.0%} of {scores.statuses.posts:,} test threads, with "
            "accepted answers hidden.",
            table(["Status", "Precision", "Recall", "F1", "Threads"], statuses),
        ]
    )


def status_tables(results: Mapping[str, StatusScores]) -> str:
    def column(scores: StatusScores) -> dict[str, object]:
        rows: dict[str, object] = {}
        for test, found in scores.attention.items():
            rows[f"Needs attention, precision and recall: {test} ({found.cases:,} threads)"] = (
                f"{found.precision:.3f}, {found.recall:.3f}"
            )
        rows |= {f"The right status: {test}": s.accuracy for test, s in scores.statuses.items()}
        for status, score in scores.statuses[ALL].by_act.items():
            rows[f"F1 of `{status}` ({score.posts:,} threads)"] = score.f1
        threads, first = max(scores.accepted_threads, 1), scores.first_answer_hits
        name = f"The accepted answer is picked, in {threads:,} threads of several answers"
        rows[f"{name} (the first answer: {first / threads:.3f})"] = scores.solution_hits / threads
        for act, (hits, quotes) in scores.sentences.items():
            rows[f"The quote of the {act} is a marked sentence"] = f"{hits:,} of {quotes:,}"
        return rows

    columns = [column(scores) for scores in results.values()]
    rows = [[measure, *(own[measure] for own in columns)] for measure in columns[0]]
    note = "Against model-made statuses, with acceptance, votes and closing hidden:"
    return f"{note}\n\n{table(['Measure', *results], rows)}"
