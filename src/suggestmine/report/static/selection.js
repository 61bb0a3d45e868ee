// The people, needs and themes that the filters leave, and every figure about them. Each view
// draws from here alone, so that all its numbers follow the same filters.
import { address } from "./address.js";
import { ratingCost } from "./cost.js";
import { data } from "./data.js";
import { findDifferences } from "./differences.js";
import { findingTest, groupTest, recordTest } from "./filters.js";
import { capitalised, folded } from "./format.js";
import { rootsOf } from "./matching.js";
import { populationOf } from "./population.js";
import { cutter } from "./quotes.js";
import { peopleIn } from "./significance.js";
import { countsSince, findShifts, shareChange } from "./trends.js";

const TITLE_WORDS = 12;
const TITLE_CANDIDATES = 200;
let current;

export const selection = () => (current ??= new Selection(Object.fromEntries(address().settings)));

export const forgetSelection = () => (current = null);

/** Make a getter's first answer its last. */
const once = (owner, name, value) => Object.defineProperty(owner, name, { value })[name];

/** Findings, with their records and people each counted once. */
class Row {
  constructor(members) {
    this.members = members;
    const isLone = members.length === 1;
    this.records = isLone ? [members[0].record] : [...new Set(members.map(({ record }) => record))];
    this.people = isLone ? 1 : peopleIn(this.records);
  }
}

class Need extends Row {
  constructor(group, members) {
    super(members);
    this.group = group;
  }

  /** A title that quotes someone whom the filters leave out gives way to the nearest who is in. */
  get title() {
    const { group, members } = this;
    const quoted = folded(group.title).replace(/…$/, "");
    const saysIt = ({ text }) => folded(text).includes(quoted);
    const isWhole = members.length === group.members.length;
    const stands =
      isWhole || group.isRenamed || members.some(saysIt) || !group.members.some(saysIt);
    return once(this, "title", capitalised(stands ? group.title : nearest(members, group.title)));
  }

  /** The people whom the latest run brought to it. */
  get newPeople() {
    return data.news ? this.people - peopleIn(this.records.filter(({ isNew }) => !isNew)) : 0;
  }
}

function nearest(members, title) {
  const wanted = new Set(rootsOf(title));
  const phrases = members.slice(0, TITLE_CANDIDATES).map(({ text, span }) => {
    const phrase = cutter(text)(...span);
    const own = new Set(rootsOf(phrase));
    const shared = [...own].filter((root) => wanted.has(root)).length;
    return { phrase, likeness: shared / (own.size + wanted.size) };
  });
  const { phrase } = phrases.reduce((best, each) => (each.likeness > best.likeness ? each : best));
  const words = phrase.split(/\s+/);
  return words.slice(0, TITLE_WORDS).join(" ") + (words.length > TITLE_WORDS ? "…" : "");
}

const mostPeople = (a, b) => b.people - a.people || b.members.length - a.members.length;

export class Selection {
  constructor(settings) {
    const [isIn, counts, isListed] = [recordTest, findingTest, groupTest].map((t) => t(settings));
    const passes = (finding) => (!isIn || isIn(finding.record)) && (!counts || counts(finding));
    Object.assign(this, populationOf(isIn), { settings });
    this.rows = [];
    for (const group of data.groups) {
      const members = isIn || counts ? group.members.filter(passes) : group.members;
      if (members.length) this.rows.push(new Need(group, members));
    }
    this.rows.sort(mostPeople);
    this.tips = this.rows.filter(({ group }) => group.kind === "tip");
    this.isOfTips = settings.show === "tip" || data.groups.every(({ kind }) => kind === "tip");
    // Claims are corrected over all of these, so that opening a theme changes none of them.
    this.tested = this.isOfTips ? this.tips : this.rows.filter(({ group }) => group.kind !== "tip");
    this.inAnyTheme = this.tested.filter(({ group }) => !isListed || isListed(group));
    this.needs = this.inAnyTheme.filter(
      ({ group }) => !settings.theme || group.theme === settings.theme,
    );
  }

  get themes() {
    const themed = this.inAnyTheme.filter(({ group }) => group.theme);
    const themes = [...Map.groupBy(themed, ({ group }) => group.theme)].map(([title, needs]) =>
      Object.assign(new Row(needs.flatMap(({ members }) => members)), { title, needs }),
    );
    return once(this, "themes", themes.sort(mostPeople));
  }

  costOf(row) {
    return (row.cost ??= ratingCost(row.records, this.ratings));
  }

  /** The change in its share, from before the usual window to within it. */
  growthOf(row) {
    return this.window && (row.growth ??= shareChange(countsSince(row.records, this.window)));
  }

  get shifts() {
    return once(this, "shifts", findShifts(this.windows, this.tested));
  }

  /** From a row to the values under which it is said unusually often, surest first. */
  get excesses() {
    const seen = new Set();
    const found = findDifferences(this.censuses, this.tested).filter(
      ({ row, counts, difference }) => {
        const key = [row.group.id, ...Object.values(counts)].join(); // a column's twin adds nothing
        return difference === "higher" && !seen.has(key) && seen.add(key);
      },
    );
    return once(
      this,
      "excesses",
      Map.groupBy(found, ({ row }) => row),
    );
  }
}
