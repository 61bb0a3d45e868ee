// Three answers above the list: what costs most, what is changing, and who differs.
import { addressOf } from "./address.js";
import { segmentName, whyTooEarly } from "./claims.js";
import { el, said } from "./dom.js";
import { daysName, label, percent } from "./format.js";

export function highlights(chosen) {
  const tiles = chosen.needs.length
    ? [costliest, changing, differing].map((tile) => tile(chosen))
    : [];
  return tiles.some(Boolean) && el("ul.highlights", { "aria-label": "What stands out" }, tiles);
}

function highlight(tone, heading, href, title, note) {
  const link = { href, "data-key": `highlight ${tone}` };
  return el(
    "li",
    el(
      `a.highlight.${tone}`,
      link,
      el("span.topic", heading),
      said("b", title),
      said("span.quiet", note),
    ),
  );
}

function costliest(chosen) {
  const costly = chosen.needs.filter((row) => chosen.costOf(row)?.isClear && row.cost.gap < 0);
  const [row] = costly.sort((a, b) => b.cost.drag - a.cost.drag);
  if (!row) return null;
  const { mean, gap } = row.cost;
  const note = `Those who raise it rate ${mean.toFixed(1)}, and the others ${(mean - gap).toFixed(1)}`;
  return highlight(
    "fault",
    "Weighs most on ratings",
    addressOf("group", row.group.id),
    row.title,
    note,
  );
}

function changing(chosen) {
  if (!chosen.days.length) return null;
  const shifts = [...chosen.shifts.values()].filter(({ row }) => chosen.needs.includes(row));
  const shift = shifts.find(({ way }) => way === "rising") ?? shifts[0];
  if (!shift) {
    const [title, note] = whyTooEarly(chosen)
      ? [
          "Too early to tell",
          chosen.window
            ? "Too few people share a need"
            : "The dates are too few or too close together",
        ]
      : [
          "Nothing is rising or falling",
          `No share moved beyond chance in the last ${daysName(chosen.window.days)}`,
        ];
    return highlight("steady", "Change", addressOf("change"), title, note);
  }
  const { way, row, days, counts } = shift;
  const note = `${percent(counts.inside, counts.insideTotal)} in the last ${daysName(days)}, ${percent(counts.outside, counts.outsideTotal)} before`;
  return highlight(way, label(way), addressOf("change"), row.title, note);
}

function differing(chosen) {
  const row = [...chosen.excesses.keys()].find((each) => chosen.needs.includes(each));
  if (!row) return null;
  const [excess] = chosen.excesses.get(row);
  const { column, value, counts } = excess;
  const link = addressOf("compare", "", { by: column.name, one: column.values[value] });
  const note = `${percent(counts.inside, counts.insideTotal)} for ${segmentName(excess)}, ${percent(counts.outside, counts.outsideTotal)} for the others`;
  return highlight("wish", "Differs most", link, row.title, note);
}
