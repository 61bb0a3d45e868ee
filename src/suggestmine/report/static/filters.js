// Which findings the reader has narrowed the page to.
import { countPeople, data } from "./data.js";
import { folded, matcher } from "./format.js";

const NO_FILTERS = {
  query: "",
  kind: "",
  theme: "",
  domain: "",
  act: "",
  status: "",
  source: "",
  news: "",
  from: "",
  to: "",
  minRating: "",
  maxRating: "",
};

/** `segments` maps a kept column's name to the value wanted. */
export const filters = { ...NO_FILTERS, segments: new Map() };

export function clearFilters() {
  Object.assign(filters, NO_FILTERS, { segments: new Map() });
}

/** Whether counts on the page are of fewer people than the whole group. */
export function isNarrowed() {
  const { theme, status, segments, ...rest } = filters;
  return segments.size > 0 || Object.values(rest).some(Boolean);
}

export function findingTest() {
  const { kind, domain, act, source, news, from, to, minRating, maxRating } = filters;
  const matches = matcher(filters.query);
  const segments = [...filters.segments].map(([name, value]) => {
    const column = data.columns.findIndex((each) => each.name === name);
    const wanted = data.columns[column]?.values.indexOf(value) ?? -1;
    return ({ record }) => wanted >= 0 && record.segments[column] === wanted;
  });
  const tests = [
    kind && ((finding) => finding.kind === kind),
    domain && ((finding) => finding.domain === domain),
    act && ((finding) => finding.act === act),
    source && (({ record }) => data.sources[record.source] === source),
    news && (({ record }) => record.isNew),
    from && (({ record }) => record.day && record.day >= from),
    to && (({ record }) => record.day && record.day <= to),
    minRating && (({ record }) => record.rating != null && record.rating >= Number(minRating)),
    maxRating && (({ record }) => record.rating != null && record.rating <= Number(maxRating)),
    ...segments,
    matches && ((f) => matches((f.searchText ??= folded(`${f.text} ${f.group.title}`)))),
  ].filter(Boolean);
  return (finding) => tests.every((test) => test(finding));
}

/** Each group that has a finding which passes, with those findings, most people first. */
export function rankedGroups(test) {
  const ranked = [];
  for (const group of data.groups) {
    if (filters.status && (group.status || "open") !== filters.status) continue;
    if (filters.theme && group.theme !== filters.theme) continue;
    const members = group.members.filter(test);
    if (members.length) ranked.push({ group, members, people: countPeople(members) });
  }
  return ranked.sort((a, b) => b.people - a.people || b.members.length - a.members.length);
}
