// What is rising and falling, as shares of the people who wrote: `trends.py`.
import { DAY_MS, isoDay } from "./format.js";
import { MIN_PEOPLE, mirrored, supported } from "./significance.js";

const WINDOW_DAYS = [7, 14, 30, 60, 90, 180, 365, 730];
const [MIN_SHARE, USUAL_SHARE, MAX_SHARE] = [0.15, 1 / 3, 0.55];

/** The windows that end on the last of the sorted `days`, and hold a fair share of them. */
export function recentWindows(records, days) {
  return WINDOW_DAYS.flatMap((length) => {
    const since = days.length && isoDay(Date.parse(days.at(-1)) - (length - 1) * DAY_MS);
    const share = 1 - days.findIndex((day) => day >= since) / days.length;
    const isFair = share >= MIN_SHARE && share <= MAX_SHARE;
    return isFair ? [{ days: length, share, ...periodSince(records, since) }] : [];
  });
}

/** The one by which growth is ranked. */
export function usualWindow(windows) {
  const distance = ({ share }) => Math.abs(share - USUAL_SHARE);
  return windows.toSorted((a, b) => distance(a) - distance(b))[0];
}

export const periodSince = (records, since) => ({ since, totals: peopleAround(records, since) });

/** Those who raise it in the period, against those before. */
export function countsSince(records, { since, totals: [insideTotal, outsideTotal] }) {
  const [inside, outside] = peopleAround(records, since);
  return { inside, insideTotal, outside, outsideTotal };
}

export const shareChange = ({ inside, insideTotal, outside, outsideTotal }) =>
  inside / insideTotal - outside / outsideTotal;

/** From each row that moved beyond chance to its surest { way, days, counts }, surest first. */
export function findShifts(windows, rows) {
  const tested = rows.filter(({ people }) => people >= MIN_PEOPLE);
  const claims = windows.flatMap((window) =>
    tested.flatMap((row) => {
      const shift = { row, days: window.days, counts: countsSince(row.records, window) };
      return ["rising", "falling"].map((way) => ({ ...shift, way }));
    }),
  );
  const ways = claims.map(({ way, counts }) => (way === "rising" ? counts : mirrored(counts)));
  const shifts = new Map();
  for (const index of supported(ways, claims.length)) {
    if (!shifts.has(claims[index].row)) shifts.set(claims[index].row, claims[index]);
  }
  return shifts;
}

function peopleAround(records, since) {
  const [recent, earlier] = [new Set(), new Set()];
  for (const { day, person } of records) if (day) (day >= since ? recent : earlier).add(person);
  return [recent.size, earlier.size];
}
