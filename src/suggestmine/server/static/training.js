// Train a pack on the corrections, see what it would change, and switch to it or back.
import { redraw } from "../../report/static/app.js";
import { el, fill, keepingPlace } from "../../report/static/dom.js";
import { KIND_NAMES, number } from "../../report/static/format.js";
import { inTurn, toast } from "./changes.js";
import { call } from "./client.js";
import { action } from "./editors.js";
import { card } from "./own-work.js";
import { catchUp } from "./syncing.js";

const POLL_MS = 1000;
const trainingBox = el("div.queue-body.training");
const statusLine = el("p", { role: "status" });
let timer, wasRunning;

export function trainingView() {
  inTurn(() => ask("GET", "api/training"));
  return card("A pack of your own", null, trainingBox);
}

/** It goes on asking under other tabs too, since a switch changes them all. */
async function ask(method, path, body) {
  const state = await call(method, path, body);
  const hasSwitched = wasRunning === "switching" && !state.running && !state.error;
  wasRunning = state.running;
  clearTimeout(timer);
  if (state.running) timer = setTimeout(() => inTurn(() => ask("GET", "api/training")), POLL_MS);
  keepingPlace(() => draw(state));
  if (!hasSwitched) return;
  await catchUp();
  await redraw();
  toast(`The workspace now uses ${state.in_use}.`);
}

function draw(state) {
  const { running, base, in_use: inUse, latest } = state;
  const button = (name, key, method, path, body) =>
    action(name, key, () => wasRunning || inTurn(() => ask(method, path, body)));
  const use = (name, pack) => button(name, `use ${pack}`, "POST", "api/training/switch", { pack });
  const buttons = [
    button(latest ? "Train again" : "Train", "train", "POST", "api/training"),
    latest && latest.pack !== inUse && use(latest.is_better ? "Use it" : "Use it anyway", "latest"),
    inUse !== base && use(`Go back to ${base}`, "base"),
  ].filter(Boolean);
  for (const each of buttons) each.setAttribute("aria-disabled", Boolean(running));
  const status = statusOf(state);
  if (statusLine.textContent !== status) fill(statusLine, status);
  fill(
    trainingBox,
    el(
      "p.quiet",
      `Training fits ${base} to your labels, merges, splits and moves. ` +
        "Nothing in the workspace changes until you use the result.",
    ),
    latest && outcome(latest),
    el("div.actions", buttons),
    statusLine,
    running === "training" && el("progress", { value: state.done, "aria-label": "Training" }),
  );
}

function statusOf({ running, error, in_use: inUse }) {
  if (running === "training") return "Training…";
  if (running) return "Scoring and grouping again. Corrections can't be saved until that ends.";
  return `${error ? `Not done: ${error} ` : ""}In use: ${inUse}.`;
}

function outcome({ pack, is_better: isBetter, kinds, conclusions }) {
  const change = (pair) => el("td", pair ? pair.map(number).join(" → ") : "–");
  const row = ([kind, { labelled, missed, wrongly_found: wrong, findings }]) =>
    el(
      "tr",
      el("th", { scope: "row" }, KIND_NAMES[kind]),
      el("td", number(labelled)),
      [missed, wrong, findings].map(change),
    );
  const heads = ["Kind", "You labelled", "Missed", "Wrongly found", "Findings, about"];
  const rows = Object.entries(kinds).map(row);
  return [
    el("h3", `${pack} ${isBetter ? "is better" : "has not proved better"}`),
    rows.length > 0 &&
      el(
        "table",
        el("caption.quiet", "Before → after. Each label is checked by a fit that didn't see it."),
        el("thead", el("tr", heads.map((head) => el("th", { scope: "col" }, head)))),
        el("tbody", rows),
      ),
    conclusions.map((line) => el("p", line)),
  ];
}
