// A need's share over time, in calendar periods that suit the data's own span.
import { el, svg } from "./dom.js";
import { DAY_MS, dayName, isoDay, monthName, people, percent } from "./format.js";

const MIN_PERIODS = 3;
const MAX_PERIODS = 26;
const STRAY_SHARE = 0.01; // exports hold a few dates such as 1970-01-01
const THIN_SHARE = 0.5; // of a usual period's people; so that one of three draws no peak

const monthIndex = (day) => day.slice(0, 4) * 12 + (day.slice(5, 7) - 1);
const monthStart = (index) => isoDay(new Date(0).setUTCFullYear(0, index, 1));

const UNITS = [
  {
    name: "day",
    index: (day) => Date.parse(day) / DAY_MS,
    title: (i) => dayName(isoDay(i * DAY_MS)),
  },
  {
    name: "week", // 1 January 1970 was a Thursday
    index: (day) => Math.floor((Date.parse(day) / DAY_MS + 3) / 7),
    title: (index) => dayName(isoDay((index * 7 - 3) * DAY_MS)),
  },
  { name: "month", index: monthIndex, title: (index) => monthName(monthStart(index)) },
  {
    name: "quarter",
    index: (day) => Math.floor(monthIndex(day) / 3),
    title: (index) => `Q${(index % 4) + 1} ${Math.floor(index / 4)}`,
  },
  { name: "year", index: (day) => Number(day.slice(0, 4)), title: String },
];

/** The periods of the sorted `days`, and who wrote in each. Null where they are too few to chart. */
export function timelineOf(records, days) {
  if (!days.length) return null;
  const [from, last] = [days[Math.floor(days.length * STRAY_SHARE)], days.at(-1)];
  const span = (unit) => unit.index(last) - unit.index(from) + 1;
  const unit = UNITS.find((each) => span(each) <= MAX_PERIODS) ?? UNITS.at(-1);
  const count = Math.min(span(unit), MAX_PERIODS);
  if (count < MIN_PERIODS) return null;
  const line = { unit, count, first: unit.index(last) - count + 1 };
  return { ...line, wrote: peopleByPeriod(records, line) };
}

function peopleByPeriod(records, { unit, first, count }) {
  const periods = Array.from({ length: count }, () => new Set());
  for (const { day, person } of records) if (day) periods[unit.index(day) - first]?.add(person);
  return periods.map(({ size }) => size);
}

/** A period in which few wrote is drawn pale, and doesn't set the scale. */
function shareBars(raised, wrote, width, height, describe) {
  const usual = wrote.reduce((sum, count) => sum + count) / wrote.filter(Boolean).length;
  const isThin = (index) => wrote[index] < THIN_SHARE * usual;
  const shares = raised.map((count, index) => count && count / wrote[index]);
  const peak = Math.max(3 / usual, ...shares.filter((_, index) => !isThin(index)));
  const step = width / shares.length;
  return shares.map((share, index) => {
    const tall = Math.max(1, Math.min(1, share / Math.min(1, peak)) * height);
    const box = { x: (index + 0.14) * step, y: height - tall, width: 0.72 * step, height: tall };
    const name = share ? `bar ${isThin(index) ? "thin" : ""}` : "none";
    return svg("rect", { ...box, class: name }, describe && svg("title", {}, describe(index)));
  });
}

export function sparkline({ records }, line) {
  if (!line) return null;
  const frame = { class: "spark", viewBox: "0 0 84 24", preserveAspectRatio: "none" };
  const bars = shareBars(peopleByPeriod(records, line), line.wrote, 84, 24);
  return svg("svg", { ...frame, "aria-hidden": true }, bars);
}

export function trendChart({ records }, line) {
  if (!line || records.length < 2) return null;
  const [raised, { wrote }] = [peopleByPeriod(records, line), line];
  const title = (index) => line.unit.title(line.first + index);
  const describe = (i) =>
    `${title(i)}: ${raised[i]} of ${people(wrote[i])}, ${percent(raised[i], wrote[i])}`;
  const summary = raised.flatMap((count, index) => (count ? [describe(index)] : [])).join("; ");
  const frame = { viewBox: "0 0 600 72", preserveAspectRatio: "none", role: "img" };
  return el(
    "figure.chart",
    svg(
      "svg",
      { ...frame, "aria-label": summary || "No dates" },
      shareBars(raised, wrote, 600, 72, describe),
    ),
    el(
      "figcaption",
      el("span", title(0)),
      el("span", `Share of those who wrote each ${line.unit.name}. Pale: few wrote.`),
      el("span", title(line.count - 1)),
    ),
  );
}
