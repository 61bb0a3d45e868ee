// The workspace as the page holds it. `page_data.py` writes what this reads.

/** Filled by `adopt`, and again after each correction. */
export const data = {};

/** What `serve` adds to the page. Each action slot takes an item and returns its controls, which
 * keep their focus by a `data-key` and their state in `kept` (dom.js). To show another group
 * under the same filters: `replaceAddress(addressOf("group", id))` (address.js), then `redraw`. */
export const slots = {
  views: {},
  theme: null, // ({ id, title, groups }), for the open theme
  group: null, // (group, shown), where `shown` are those of its members that the panel lists
  quote: null,
  thread: null,
  post: null,
  threadSearch: null, // (question), which gives a promise of the ids of threads, best first
  search: null, // (query), which gives a promise of the ids of findings that mean the same
};

/** `loadTexts` gives the long texts, which the first screen doesn't wait for. */
export function adopt(overview, loadTexts) {
  const [records, findings, groups, threads] = ["records", "findings", "groups", "threads"].map(
    (name) => objectsOf(overview[name]),
  );
  for (const group of groups) group.members = [];
  for (const finding of findings) {
    finding.record = records[finding.record];
    finding.group = groups[finding.group];
    finding.group.members.push(finding);
  }
  threads.forEach((thread, index) => (thread.index = index));
  let texts;
  Object.assign(data, overview, { records, findings, groups, threads });
  data.columns = overview.columns.map((column, index) => ({ ...column, index }));
  data.functionWords = new Set(overview.functionWords);
  data.recordTable = overview.records;
  data.texts = () => (texts ??= loadTexts());
  data.domainWord = overview.areas ? "area" : "domain";
}

export function objectsOf({ columns, rows }) {
  return rows.map((row) => {
    const item = {};
    for (let index = 0; index < columns.length; index++) item[columns[index]] = row[index];
    return item;
  });
}

export function countPeople(findings) {
  return findings.length === 1 ? 1 : new Set(findings.map(({ record }) => record.person)).size;
}

/** What one record is called here. */
export function recordWord() {
  if (data.threads.length) return "post";
  return data.records.some((record) => record.rating != null) ? "review" : "response";
}
