// The page's copy of the workspace. It is loaded once, and then patched with what changed.
import { changeSettings, setting } from "../../report/static/address.js";
import { main } from "../../report/static/app.js";
import { adopt, data } from "../../report/static/data.js";
import { el, fill } from "../../report/static/dom.js";
import { call } from "./client.js";

/** `revision` says what the copy holds, and `seen` is the last change in it. */
export const copy = { revision: null, seen: 0, overview: null, texts: null, behind: null };
const behindBox = el("p.behind", { role: "alert" });

/** Gives whether anything had changed. */
export async function catchUp() {
  const since = copy.revision === null ? "" : `?since=${copy.revision}`;
  const { part, ...rest } = await call("GET", `page-data${since}`);
  Object.assign(copy, rest);
  main.before(fill(behindBox, copy.behind));
  if (part) patchCopy(part);
  if (!part && !rest.overview) return false;
  const inOpenTheme = ({ theme }) => theme === setting("theme");
  const sample = data.groups?.find(inOpenTheme);
  adopt(copy.overview, async () => copy.texts);
  // The open theme was renamed or merged: follow its groups.
  if (sample && !data.groups.some(inOpenTheme))
    changeSettings({ theme: data.groups.find(({ id }) => id === sample.id)?.theme });
  if (part) recount();
  return true;
}

function patchCopy(part) {
  const { overview, texts } = copy;
  patchGroups(overview, part);
  const [theme, themeId, id] = columnsOf(overview.groups, "theme", "themeId", "id");
  for (const row of overview.groups.rows)
    if (row[themeId] && row[id] in part.themes) [row[theme], row[themeId]] = part.themes[row[id]];
  for (const [index, names] of part.records)
    for (const [name, value] of Object.entries(names))
      overview.records.rows[index][overview.records.columns.indexOf(name)] = value;
  for (const [key, passage] of Object.entries(part.passages))
    if (passage[0].length > (texts.passages[key]?.[0].length ?? 0)) texts.passages[key] = passage;
  part.threads.rows.forEach((row, place) => {
    const index = overview.threads.rows.findIndex(([threadId]) => threadId === row[0]);
    overview.threads.rows[index] = row;
    texts.posts[index] = part.posts[place];
  });
}

const columnsOf = (table, ...names) => names.map((name) => table.columns.indexOf(name));

/** A group keeps its place in the table, so that groups of equal size don't trade places. */
function patchGroups({ groups, findings }, part) {
  const [[id], [group]] = [columnsOf(groups, "id"), columnsOf(findings, "group")];
  const [touched, old] = [new Set(part.groupIds), groups.rows];
  const rows = new Map([...old, ...part.groups.rows].map((row) => [row[id], row]));
  const fresh = new Set(part.groups.rows);
  groups.rows = [...rows.values()].filter((row) => fresh.has(row) || !touched.has(row[id]));
  const places = new Map(groups.rows.map((row, place) => [row, place]));
  const renumbered = (own, among) =>
    own.filter((row) => (row[group] = places.get(among[row[group]])) !== undefined);
  findings.rows = renumbered(findings.rows, old).concat(
    renumbered(part.findings.rows, part.groups.rows),
  );
}

function recount() {
  const distinct = [...new Map(data.findings.map((finding) => [finding.id, finding])).values()];
  const counts = (name) => {
    const sums = new Map();
    for (const finding of distinct) sums.set(finding[name], (sums.get(finding[name]) ?? 0) + 1);
    return Object.fromEntries([...sums].sort((a, b) => b[1] - a[1]));
  };
  Object.assign(data.summary, {
    suggestions: distinct.length,
    groups: data.groups.length,
    kinds: counts("kind"),
    domains: counts("domain"),
  });
}
