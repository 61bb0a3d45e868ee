// Two views of the reader's own work: the needs that she tracks, and all that she has changed.
import { el, fill, keepingPlace, kept, said } from "../../report/static/dom.js";
import { capitalised, people } from "../../report/static/format.js";
import { correct, inTurn, toast, undo } from "./changes.js";
import { call } from "./client.js";
import { action, textForm } from "./editors.js";

const ROWS_AT_ONCE = 100;
const momentFormat = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const listBoxes = new Map();
const newNeed = { text: "" };

export const card = (heading, aside, ...body) =>
  el("section.card", el("header", el("h2", heading), aside), body);

const moment = (time) => el("time.quiet", { datetime: time }, momentFormat.format(new Date(time)));

const groupLink = (id, text) =>
  said("p.lead.wording", id ? el("a", { href: `#group/${encodeURIComponent(id)}` }, text) : text);

/** It shows its last rows until the server answers. `pathAfter` is given the rows so far. */
function fetchedList(key, pathAfter, draw, none) {
  const box = listBoxes.get(key) ?? listBoxes.set(key, el("div")).get(key);
  const load = async () => {
    const [rows, pages] = [[], kept.get(key) ?? 1];
    for (let page = 0; page < pages && rows.length === page * ROWS_AT_ONCE; page++)
      rows.push(...(await call("GET", pathAfter(rows))));
    const onclick = () => kept.set(key, pages + 1) && inTurn(load);
    keepingPlace(() =>
      fill(
        box,
        el("ol.rows", rows.length ? rows.map(draw) : el("li.row.quiet", none)),
        rows.length === pages * ROWS_AT_ONCE &&
          el("button.more", { type: "button", "data-key": key, onclick }, "Show more"),
      ),
    );
  };
  load().catch((error) => toast(error.message));
  return box;
}

export function trackedView() {
  const track = (description) => correct({ action: "track", description }, () => (newNeed.text = ""));
  const row = ({ change, group_id: id, title, people: count }) =>
    el(
      "li.row",
      groupLink(count && id, capitalised(title)),
      el("span.quiet", count ? people(count) : "Nobody yet"),
      action("Stop", `stop ${change}`, () =>
        inTurn(() => undo({ change, description: `Began to track “${title}”` })),
      ),
    );
  const help =
    "It collects the mentions that mean the same, now and in later runs, but none from a group " +
    "that you have named or given a status. You can also tick a few quotes in any group, and track those.";
  return card(
    "Needs that you track",
    null,
    el(
      "div.queue-body.edit-form",
      textForm(newNeed, "Describe a need, such as “export to PDF”", track, "Track"),
      el("p.quiet", help),
    ),
    fetchedList("tracked", () => "api/tracked", row, "None yet."),
  );
}

export function historyView() {
  const changeRow = (change) =>
    el(
      "li.row",
      groupLink(change.group_id, change.description),
      moment(change.time),
      action("Undo", `undo ${change.change}`, () => inTurn(() => undo(change))),
    );
  const rejectedRow = ({ suggestion_id: id, text, kind, time }) =>
    el(
      "li.row",
      said("p.lead.wording", text),
      moment(time),
      action("Restore", `restore ${id}`, () => correct({ action: "kind", suggestion_ids: [id], kind })),
    );
  const changesAfter = (rows) =>
    `api/corrections?limit=${ROWS_AT_ONCE}${rows.length ? `&before=${rows.at(-1).change}` : ""}`;
  const rejectedAfter = (rows) => `api/rejected?limit=${ROWS_AT_ONCE}&offset=${rows.length}`;
  return el(
    "div.board.history",
    card("Changes", null, fetchedList("changes", changesAfter, changeRow, "None yet.")),
    card("Rejected", null, fetchedList("rejected", rejectedAfter, rejectedRow, "Nothing.")),
  );
}
