"""The figures of needs and themes, from the functions that the page is held to."""

from collections.abc import Sequence
from math import inf

from suggestmine.assistant.mcp_replies import Json
from suggestmine.assistant.mcp_selection import Selection
from suggestmine.report.cost import find_costs
from suggestmine.report.significance import MIN_PEOPLE, Comparison
from suggestmine.report.trends import find_trends, usual_shifts
from suggestmine.workspace.groups import Group


class Figures:
    def __init__(self, selection: Selection, tested: Sequence[Group]) -> None:
        """Rising and falling are corrected for the number of the `tested`."""
        self._wrote = selection.people
        self._costs = find_costs(selection.origins, tested)
        self._trends = find_trends(selection.origins, tested)
        self._usual = usual_shifts(selection.origins, tested)

    def ranked(self, groups: list[Group], order: str) -> list[Group]:
        """They come with the most people first, which breaks ties."""
        if order == "cost":
            drags = {key: cost.drag for key, cost in self._costs.items()}
            return sorted(groups, key=lambda group: -drags.get(group.group_id, -inf))
        if order == "growth" and self._usual:
            return sorted(groups, key=lambda group: -_growth(self._usual[group.group_id].counts))
        return groups

    def of(self, group: Group) -> Json:
        cost = self._costs.get(group.group_id)
        return {
            "people": group.people,
            "share": group.people / self._wrote,
            "trend": self._trend(group),
            "rating": cost and {"gap": cost.gap, "margin": cost.margin, "cost": cost.drag},
        }

    def _trend(self, group: Group) -> Json | None:
        if not self._trends or not (usual := self._usual.get(group.group_id)):
            return None
        verdict = "could be chance" if group.people >= MIN_PEOPLE else "too few people to tell"
        shift = usual
        for way, shifts in (("rising", self._trends.rising), ("falling", self._trends.falling)):
            if group.group_id in shifts:
                verdict, shift = way, shifts[group.group_id]
        counts = shift.counts
        return {
            "verdict": verdict,
            f"last_{shift.days}_days": _fraction(counts.inside, counts.inside_total),
            "before": _fraction(counts.outside, counts.outside_total),
        }

    def population(self, selection: Selection) -> Json:
        about: Json = {"wrote": self._wrote, "records": len(selection.origins)}
        if not self._trends:
            return about | {"no_trends": "There are no dates." if self._wrote else None}
        if not self._trends.window_days:
            about["no_trends"] = "The dates are too few or too close together to split."
        return about | {"first_day": self._trends.first_day, "last_day": self._trends.last_day}


def _growth(counts: Comparison) -> float:
    return counts.inside / counts.inside_total - counts.outside / counts.outside_total


def _fraction(people: int, wrote: int) -> str:
    return f"{people} of {wrote} ({people / wrote:.1%})"
