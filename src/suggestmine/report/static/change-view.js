// What is new, rising and falling, and what followed a release; or why it is too early to tell.
import { against, isNewNeed, sinceShipping, whyTooEarly } from "./claims.js";
import { data } from "./data.js";
import { el } from "./dom.js";
import { dayName, daysName, number, people } from "./format.js";
import { needColumns, needList, nothingFound } from "./group-list.js";
import { csvButton } from "./saving.js";
import { selection } from "./selection.js";
import { MIN_PEOPLE } from "./significance.js";
import { countsSince } from "./trends.js";

const ROWS_AT_ONCE = 5;

export function changeView() {
  const chosen = selection();
  if (!chosen.needs.length) return nothingFound();
  const lists = changeLists(chosen).filter(({ rows }) => rows.length);
  const lines = () =>
    lists.flatMap(({ heading, rows }) =>
      rows.map((row) => ({ list: heading, ...needColumns(row, chosen) })),
    );
  const card = ({ heading, note, rows, describe }) =>
    el(
      "section.card.needs",
      el("header", el("h2", heading), el("span.quiet", note)),
      needList(
        `change ${heading}`,
        rows,
        chosen,
        ROWS_AT_ONCE,
        "",
        describe && ((row) => el("p.lead.figures", describe(row))),
      ),
    );
  return el(
    "div",
    el(
      "div.compare-controls",
      el("p.verdict-line", verdict(chosen)),
      lists.length > 0 && csvButton("change", lines),
    ),
    lists.map(card),
  );
}

function verdict(chosen) {
  const reason = whyTooEarly(chosen);
  if (reason) return reason;
  const { days, totals } = chosen.window;
  const wrote = `${people(totals[0])} wrote in the ${daysName(days)} to ${dayName(chosen.days.at(-1))}, and ${number(totals[1])} before.`;
  const hasMoved = chosen.needs.some((row) => chosen.shifts.has(row));
  return hasMoved ? wrote : `No need's share rose or fell by more than chance. ${wrote}`;
}

function changeLists(chosen) {
  const { needs, shifts, window } = chosen;
  const recently = ({ counts, days }) => against(counts, `in the last ${daysName(days)}`, "before");
  const shifted = (heading, way) => ({
    heading,
    note: "Beyond chance, as a share of those who wrote",
    rows: needs.filter((row) => shifts.get(row)?.way === way),
    describe: (row) => recently(shifts.get(row)),
  });
  const isRecent = (row) =>
    row.people > 1 && row.group.members.every(({ record }) => record.day >= window.since);
  const size = (row) => Math.abs(chosen.growthOf(row));
  const unsure = window
    ? needs.filter((row) => row.people >= MIN_PEOPLE && !shifts.has(row) && size(row))
    : [];
  return [
    shifted("Rising", "rising"),
    shifted("Falling", "falling"),
    data.news
      ? {
          heading: "New",
          note: `First found by the run of ${dayName(data.news.day)}`,
          rows: needs.filter(isNewNeed),
        }
      : {
          heading: "New",
          note: window && `Not raised before ${dayName(window.since)}`,
          rows: window ? needs.filter(isRecent) : [],
        },
    {
      heading: "Shipped",
      note: "Before and after the day it was marked. Open one to try another day",
      rows: needs.filter(({ group }) => group.shippedOn),
      describe: (row) => sinceShipping(row, chosen, row.group.shippedOn),
    },
    {
      heading: "Largest other moves",
      note: "These could be chance",
      rows: unsure.sort((a, b) => size(b) - size(a)),
      describe: (row) => recently({ counts: countsSince(row.records, window), days: window.days }),
    },
  ];
}
