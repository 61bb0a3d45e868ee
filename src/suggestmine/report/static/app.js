// The frame: the heading, the tabs, the side panel, and the address that says which are open.
import { aboutView } from "./about.js";
import { data, recordWord, slots } from "./data.js";
import { el, facts, fill, isTyping, said } from "./dom.js";
import { counted, dayName, monthName, number, people, total } from "./format.js";
import { findingsView } from "./group-list.js";
import { groupPanel } from "./group-panel.js";
import { threadsView } from "./thread-list.js";
import { threadPanel } from "./thread-panel.js";
import { hasWords, wordsView } from "./words.js";

export const main = document.getElementById("view");
export const panel = document.getElementById("panel");
const PANELS = new Map([
  ["group", groupPanel],
  ["thread", threadPanel],
]);
let viewName = null;

function availableViews() {
  const findings = { name: "Findings", draw: findingsView, count: data.summary.suggestions };
  const waiting = data.threads.filter((thread) => thread.needsAttention).length;
  const threads = {
    name: "Threads",
    draw: threadsView,
    heading: "Threads that need you",
    count: waiting,
  };
  return new Map(
    Object.entries({
      ...(data.threads.length && { threads }),
      findings,
      ...(data.words.some(hasWords) && { words: { name: "Words", draw: wordsView } }),
      ...slots.views,
      about: { name: "About", draw: aboutView, count: data.summary.warnings.length },
    }),
  );
}

export function start() {
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", pageKeys);
  panel.addEventListener("click", (event) => event.target === panel && panel.close());
  panel.addEventListener("close", () => {
    if (!panel.open && PANELS.has(address()[0])) history.replaceState(null, "", `#${viewName}`);
  });
  return followAddress();
}

function address() {
  const [place, id = ""] = location.hash.slice(1).split("/");
  try {
    return [place, decodeURIComponent(id)];
  } catch {
    return [place, id];
  }
}

async function followAddress() {
  const views = availableViews();
  const [place] = address();
  const home = place === "group" ? "findings" : views.keys().next().value;
  const wanted = views.has(place) ? place : (PANELS.has(place) && viewName) || home;
  if (wanted !== viewName) {
    const isFirst = viewName === null;
    viewName = wanted;
    drawView();
    if (!isFirst) main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  await drawPanel(0);
}

/** Draw everything from fresh data, leaving the reader where they were. */
export async function redraw() {
  const key = document.activeElement?.dataset.key;
  const top = scrollY;
  if (availableViews().get(viewName)?.keepsItself) drawMasthead();
  else drawView();
  scrollTo(0, top);
  await drawPanel(panel.scrollTop);
  const keyed = [...(panel.open ? panel : main).querySelectorAll("[data-key]")];
  keyed.find((node) => node.dataset.key === key)?.focus({ preventScroll: true });
}

function drawView() {
  drawMasthead();
  fill(main, availableViews().get(viewName).draw());
}

async function drawPanel(top) {
  const [place, id] = address();
  const content = await PANELS.get(place)?.(id);
  if (address().join() !== [place, id].join()) return;
  if (!content) return panel.close();
  const close = { type: "button", "aria-label": "Close", onclick: () => panel.close() };
  fill(panel, el("div.sheet", el("button.close", close, "×"), content));
  if (!panel.open) panel.showModal();
  else if (!panel.contains(document.activeElement))
    panel.querySelector(".close").focus({ preventScroll: true });
  panel.scrollTop = top;
}

function drawMasthead() {
  const views = availableViews();
  const { summary, dates } = data;
  const tab = ([key, { name, count }]) =>
    el(
      "a",
      { href: `#${key}`, "aria-current": key === viewName ? "page" : "false" },
      name,
      count > 0 && el("span.count", number(count)),
    );
  const skipped = total(summary.total_skipped);
  document.title = `What people ask for: ${data.subject}`;
  fill(
    document.getElementById("masthead"),
    el(
      "div.heading",
      el("h1", views.get(viewName).heading ?? "What people ask for"),
      facts(
        said("b", data.subject),
        counted(summary.records, recordWord()) +
          (data.people < summary.records ? ` by ${people(data.people)}` : ""),
        skipped > 0 && el("a", { href: "#about" }, `${number(skipped)} skipped`),
        dates && dateRange(dates),
        `${summary.model} pack`,
        data.isAnonymised && "Anonymised",
      ),
    ),
    el("nav", { "aria-label": "Views" }, [...views].map(tab)),
    el(
      "button.theme",
      { type: "button", "aria-label": "Switch between light and dark", onclick: switchTheme },
      "◐",
    ),
  );
}

function dateRange({ first, last, chartFrom }) {
  const from = first.startsWith("1970-01-01") ? chartFrom : first; // how exports spell "unknown"
  const name = monthName(from) === monthName(last) ? dayName : monthName;
  return from === last ? dayName(last) : `${name(from)} to ${name(last)}`;
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
}

function pageKeys(event) {
  if (panel.open || isTyping(event)) return;
  const step = { j: 1, k: -1 }[event.key];
  if (event.key === "/") {
    event.preventDefault();
    document.getElementById("search")?.focus();
  } else if (step) {
    const rows = [...main.querySelectorAll("a.row")];
    rows[Math.max(0, rows.indexOf(document.activeElement) + step)]?.focus();
  }
}
