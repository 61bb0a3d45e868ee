// The figures about a need, in words: as badges in a list, and as sentences in its panel and ticket.
import { ratingMoments } from "./cost.js";
import { data, recordWord } from "./data.js";
import { el } from "./dom.js";
import { counted, dayName, daysName, label, number, people, percent, signed } from "./format.js";
import { MIN_PEOPLE } from "./significance.js";
import { countsSince, periodSince } from "./trends.js";

export const NO_PROOF = "It is no proof of cause.";
const EXCESSES_SHOWN = 3;

export function badges(row, chosen) {
  const { nature, status } = row.group;
  const [shift, [excess] = []] = [chosen.shifts.get(row), chosen.excesses.get(row)];
  const added = row.newPeople;
  return [
    nature && !chosen.settings.show && el(`span.badge.${nature}`, label(nature)),
    status && el(`span.badge.${status}`, label(status)),
    shift && el(`span.badge.${shift.way}`, shift.way === "rising" ? "↑ Rising" : "↓ Falling"),
    added > 0 && el("span.badge.new", isNewNeed(row) ? "New" : `+${number(added)} new`),
    excess && el("span.badge", { title: whereItIs(excess) }, `Often: ${segmentName(excess)}`),
  ];
}

export const isNewNeed = ({ group }) =>
  Boolean(data.news) && group.members.every(({ record }) => record.isNew);

const whereItIs = ({ column, value }) => `${label(column.name)}: ${column.values[value]}`;

export function segmentName(excess) {
  const value = excess.column.values[excess.value];
  const speaksForItself = /\p{L}{3}/u.test(value) && !/^(yes|true|false|none|other)$/i.test(value);
  return speaksForItself ? value : whereItIs(excess);
}

export function against({ inside, insideTotal, outside, outsideTotal }, when, others) {
  const own = `${percent(inside, insideTotal)} ${when} (${number(inside)} of ${people(insideTotal)})`;
  return `${own}, against ${percent(outside, outsideTotal)} ${others} (${number(outside)} of ${number(outsideTotal)})`;
}

/** Why nothing can be said to rise or fall, or null if something could be. */
export function whyTooEarly({ days, window, tested }) {
  if (!days.length)
    return `These ${recordWord()}s have no dates, so nothing can be said about change.`;
  if (!window)
    return "It is too early to tell: the dates are too few or too close together to split into before and after.";
  if (tested.some((row) => row.people >= MIN_PEOPLE)) return null;
  return `It is too early to tell: no need has ${MIN_PEOPLE} people yet.`;
}

export function sinceShipping(row, { records }, day) {
  const counts = countsSince(row.records, periodSince(records, day));
  if (counts.insideTotal && counts.outsideTotal)
    return `${against(counts, `since ${dayName(day)}`, "before")}.`;
  if (counts.insideTotal) return `Nobody here wrote before ${dayName(day)}.`;
  if (!counts.outsideTotal) return "There are no dates to compare by.";
  return `${percent(counts.outside, counts.outsideTotal)} before ${dayName(day)}. It is too early to tell: nobody here has written since.`;
}

/** [heading, sentence] pairs. */
export function claimsAbout(row, chosen, shippedOn) {
  const [shift, { window }] = [chosen.shifts.get(row), chosen];
  const recently = (counts, days) => against(counts, `in the last ${daysName(days)}`, "before");
  const excesses = chosen.excesses.get(row)?.slice(0, EXCESSES_SHOWN) ?? [];
  const steady = !shift && window && row.people >= MIN_PEOPLE && chosen.tested.includes(row);
  return [
    ratingClaim(row, chosen),
    shift && [label(shift.way), `${recently(shift.counts, shift.days)}.`],
    steady && [
      "Change",
      `${recently(countsSince(row.records, window), window.days)}. That could be chance.`,
    ],
    shippedOn && ["Shipped", sinceShipping(row, chosen, shippedOn)],
    ...excesses.map((each) => [
      "Often",
      `${against(each.counts, `with ${whereItIs(each)}`, "of the others")}.`,
    ]),
    row.newPeople > 0 && ["New", `${people(row.newPeople)} on ${dayName(data.news.day)}.`],
  ].filter(Boolean);
}

function ratingClaim(row, chosen) {
  const [{ count, sum }, cost] = [ratingMoments(row.records), chosen.costOf(row)];
  if (!count) return null;
  const mean = `Mean ${(sum / count).toFixed(1)} in ${counted(count, recordWord())}`;
  if (!cost) return ["Rating", `${mean}: too few to compare with the others.`];
  const { gap, margin } = cost;
  const interval = `95% interval ${signed(gap - margin)} to ${signed(gap + margin)}`;
  const others = (cost.mean - gap).toFixed(1);
  return [
    "Rating",
    `${mean}, against ${others} in the others: ${signed(gap)} (${interval}). ${NO_PROOF}`,
  ];
}
