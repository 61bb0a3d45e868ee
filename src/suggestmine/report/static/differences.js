// Each value's share of a theme or need, and which differ beyond chance: `differences.py`.
import { MIN_PEOPLE, mirrored, supported } from "./significance.js";

export function peopleByValue(records, column) {
  const people = new Map();
  for (const { segments, person } of records) {
    for (const value of segments[column.index]) {
      if (!people.has(value)) people.set(value, new Set());
      people.get(value).add(person);
    }
  }
  return people;
}

function everyoneIn(byValue) {
  const everyone = new Set();
  for (const people of byValue.values()) for (const person of people) everyone.add(person);
  return everyone;
}

/** Who wrote with each value of a column, the largest value first. */
export function census(records, column) {
  const byValue = peopleByValue(records, column);
  const name = (value) => column.values[value];
  const values = [...byValue.keys()].sort(
    (a, b) => byValue.get(b).size - byValue.get(a).size || (name(a) < name(b) ? -1 : 1),
  );
  return { column, byValue, values, total: everyoneIn(byValue).size };
}

/** For one row: who raises it, and a function from a value to its counts against the others. */
export function tally(row, { column, byValue, total }) {
  const said = peopleByValue(row.records, column);
  const sayers = everyoneIn(said);
  const countsOf = (value) => {
    const own = byValue.get(value);
    const [few, many] = own.size < sayers.size ? [own, sayers] : [sayers, own];
    let outside = sayers.size;
    for (const person of few) outside -= many.has(person);
    const inside = said.get(value)?.size ?? 0;
    return { inside, insideTotal: own.size, outside, outsideTotal: total - own.size };
  };
  return { said, sayers: sayers.size, countsOf };
}

/** The cells that differ, surest first: { row, column, value, counts, difference }. */
export function findDifferences(censuses, rows) {
  const tested = rows.filter(({ people }) => people >= MIN_PEOPLE);
  const claims = [];
  let values = 0;
  for (const each of censuses) {
    const { column, byValue, total } = each;
    values += each.values.filter((value) => byValue.get(value).size >= MIN_PEOPLE).length;
    const largest = byValue.get(each.values[0])?.size;
    for (const row of tested) {
      if (largest * row.people < MIN_PEOPLE * total && !hasCrowd(row.records, column)) continue;
      const { said, sayers, countsOf } = tally(row, each);
      const claim = (value, difference) =>
        claims.push({ row, column, value, counts: countsOf(value), difference });
      for (const [value, people] of said) if (people.size >= MIN_PEOPLE) claim(value, "higher");
      for (const value of each.values) {
        if (byValue.get(value).size * sayers < MIN_PEOPLE * total) break;
        if (canLack(countsOf(value))) claim(value, "lower");
      }
    }
  }
  const ways = claims.map((c) => (c.difference === "lower" ? mirrored(c.counts) : c.counts));
  return supported(ways, 2 * values * tested.length).map((index) => claims[index]);
}

/** Whether enough records share a value. Most rows fail this, and it is cheaper than a tally. */
function hasCrowd(records, { index }) {
  const counts = new Map();
  const fills = (value) => counts.set(value, (counts.get(value) ?? 0) + 1).get(value) >= MIN_PEOPLE;
  return records.some(({ segments }) => segments[index].some(fills));
}

const canLack = ({ inside, insideTotal, outside, outsideTotal }) =>
  insideTotal * (inside + outside) >= MIN_PEOPLE * (insideTotal + outsideTotal);
