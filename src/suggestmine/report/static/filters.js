// What the settings in the address narrow the page to. Those about records also narrow "everyone
// who wrote"; those about findings narrow only what is counted among them.
import { address, changeSettings } from "./address.js";
import { data, slots } from "./data.js";
import { KIND_NAMES, dayName, label } from "./format.js";
import { matcher } from "./matching.js";

export const SEGMENT = "is."; // `is.country=Spain`
export const SHOW_NAMES = { wish: "Wishes", fault: "Faults", tip: "Tips" };

const DESCRIPTIONS = {
  q: (words) => `“${words}”`,
  show: (show) => SHOW_NAMES[show] ?? show,
  theme: (title) => `Theme: ${title}`,
  kind: (kind) => KIND_NAMES[kind] ?? kind,
  domain: label,
  act: label,
  status: label,
  added: () => "New records",
  from: (day) => `From ${dayName(day)}`,
  to: (day) => `To ${dayName(day)}`,
  minRating: (rating) => `Rating ≥ ${rating}`,
  maxRating: (rating) => `Rating ≤ ${rating}`,
};

/** The page follows. With `keepsBar`, the control in use is left as it is. */
export function applySettings(changes, keepsBar = false) {
  changeSettings(changes);
  dispatchEvent(new CustomEvent("settings", { detail: { keepsBar } }));
}

/** Those in force, each as [its setting's name, a description]. */
export function activeFilters() {
  return [...address().settings].flatMap(([name, value]) => {
    if (name.startsWith(SEGMENT)) return [[name, `${label(name.slice(SEGMENT.length))}: ${value}`]];
    return value && Object.hasOwn(DESCRIPTIONS, name) ? [[name, DESCRIPTIONS[name](value)]] : [];
  });
}

/** Those that change a need's own figures, in words. The others only choose which are listed. */
export function filterNames() {
  const narrowing = activeFilters().filter(([name]) => !["show", "theme", "status"].includes(name));
  return narrowing.map(([, description]) => description).join("; ");
}

const allOf = (tests) => {
  const given = tests.filter(Boolean);
  return given.length ? (item) => given.every((test) => test(item)) : null;
};

/** Each of these three gives null where it would let everything through. */
export function recordTest(settings) {
  const { added, from, to, minRating, maxRating } = settings;
  const segments = Object.keys(settings).filter((name) => name.startsWith(SEGMENT));
  return allOf([
    added && (({ isNew }) => isNew),
    from && (({ day }) => day && day >= from),
    to && (({ day }) => day && day <= to),
    minRating && (({ rating }) => rating != null && rating >= Number(minRating)),
    maxRating && (({ rating }) => rating != null && rating <= Number(maxRating)),
    ...segments.map((name) => {
      const column = data.columns.find((each) => SEGMENT + each.name === name);
      const wanted = column?.values.indexOf(settings[name]);
      return (record) => column && record.segments[column.index].includes(wanted);
    }),
  ]);
}

export function findingTest({ kind, domain, act, q = "", exact }) {
  const matches = matcher(q);
  const alike = matches && !exact && meantBy(q);
  return allOf([
    kind && ((finding) => finding.kind === kind),
    domain && ((finding) => finding.domain === domain),
    act && ((finding) => finding.act === act),
    matches && ((finding) => matches(finding.text) || (alike && alike.has(finding.id))),
  ]);
}

export function groupTest({ show, status }) {
  return allOf([
    show && show !== "tip" && (({ nature }) => nature === show),
    status && ((group) => (group.status || "open") === status),
  ]);
}

/** The served page's search by meaning. Its findings join the others once they have arrived. */
export const meaning = { query: null, ids: null, failure: null };

function meantBy(query) {
  if (slots.search && meaning.query !== query) {
    Object.assign(meaning, { query, ids: null, failure: null });
    const arrived = (answer) => {
      if (meaning.query !== query) return;
      Object.assign(meaning, answer);
      applySettings({}, true);
    };
    slots.search(query).then(
      (ids) => arrived({ ids: new Set(ids) }),
      (error) => arrived({ failure: error.message }),
    );
  }
  return meaning.ids;
}
