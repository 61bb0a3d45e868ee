// Everyone who wrote, within the filters on records: what every share is a share of.
import { timelineOf } from "./charts.js";
import { ratingMoments } from "./cost.js";
import { data } from "./data.js";
import { census } from "./differences.js";
import { peopleIn } from "./significance.js";
import { recentWindows, usualWindow } from "./trends.js";

const wholes = new WeakMap();

/** No search or correction alters the whole population, so it is described once. */
export function populationOf(isIn) {
  if (isIn) return describe(data.records.filter(isIn));
  if (!wholes.has(data.recordTable)) wholes.set(data.recordTable, describe(data.records));
  return wholes.get(data.recordTable);
}

function describe(records) {
  const days = records.map(({ day }) => day).filter(Boolean);
  const windows = recentWindows(records, days.sort());
  // That those who rate the food 1 complain of the food is no news, so scores are left out.
  const columns = data.columns.filter(({ role }) => role === "segment");
  return {
    records,
    people: peopleIn(records),
    ratings: ratingMoments(records),
    days,
    windows,
    window: usualWindow(windows),
    timeline: timelineOf(records, days),
    censuses: columns.map((c) => census(records, c)).filter(({ values }) => values.length > 1),
  };
}
