// Saving and undoing corrections, one at a time, and saying how each went.
import { address } from "../../report/static/address.js";
import { panel, redraw } from "../../report/static/app.js";
import { el, fill } from "../../report/static/dom.js";
import { call } from "./client.js";
import { catchUp, copy } from "./syncing.js";

const TOAST_MS = 8000;
const EXPORT_CHECK_MS = 8000;
const undoable = [];
const underWay = new Map();
const toastBox = el("div.toast", { role: "status" });
let work = Promise.resolve();
let toastTimer, exportTimer;

/** After every step that was asked for earlier, so that quick keys keep their order. */
export function inTurn(step) {
  return (work = work.then(step).catch((error) => toast(error.message)));
}

/** Save a change in its turn. Asking again while it waits asks for nothing more. */
export function correct(correction, onSaved) {
  const [key, body] = [JSON.stringify(correction), { seen: copy.seen, ...correction }];
  if (!underWay.has(key))
    underWay.set(
      key,
      inTurn(() => save(body, onSaved)).then(() => underWay.delete(key)),
    );
  return underWay.get(key);
}

/** `onSaved` runs before the page is drawn. Gives the change, or null after saying why not. */
export async function save(body, onSaved, { isQuiet = false } = {}) {
  let change;
  try {
    change = await call("POST", "api/corrections", body);
  } catch (error) {
    await showLatest(); // the controls show what is stored
    toast(`Not saved: ${error.message}`);
    if (error.status === 409) dispatchEvent(new Event("clashed"));
    return null;
  }
  if (!undoable.some((each) => each.change === change.change)) undoable.push(change);
  onSaved?.(change);
  const trouble = await showLatest();
  const isElsewhere = change.group_id && change.group_id !== address().id;
  const href = `#group/${encodeURIComponent(change.group_id)}`;
  const onclick = () => inTurn(() => undo(change));
  if (!isQuiet || trouble)
    toast(
      trouble + change.description,
      isElsewhere && el("a", { href }, "Open"),
      el("button.text", { type: "button", "data-saves": true, onclick }, "Undo (U)"),
    );
  return change;
}

export async function undo(change = undoable.at(-1)) {
  if (!change) return toast("Nothing to undo. Earlier changes are listed under History.");
  let outcome = "Undone";
  try {
    await call("DELETE", `api/corrections/${change.change}`);
  } catch (error) {
    if (error.status !== 404) return toast(`Not undone: ${error.message}`);
    outcome = "Undone already";
  }
  const place = undoable.findIndex((each) => each.change === change.change);
  if (place >= 0) undoable.splice(place, 1);
  dispatchEvent(new CustomEvent("undone", { detail: change }));
  toast(`${await showLatest()}${outcome}: ${change.description}`);
}

/** Gives "", or the start of a message on why the page is out of date. */
async function showLatest() {
  let trouble = "";
  await catchUp().catch(() => (trouble = "The page couldn't be updated, so reload it. "));
  await redraw();
  watchExports();
  return trouble;
}

/** The files are written a little later, and may be open in another program. */
function watchExports() {
  const check = async () => {
    if (await catchUp().catch(() => false)) await redraw();
    if (copy.behind) watchExports();
  };
  clearTimeout(exportTimer);
  exportTimer = setTimeout(() => inTurn(check), EXPORT_CHECK_MS);
}

export function toast(message, ...controls) {
  (panel.open ? panel : document.body).append(toastBox); // under a panel, all else is inert
  fill(toastBox, el("span", message), controls);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toastBox), TOAST_MS);
}

panel.addEventListener("close", () => document.body.append(toastBox));
