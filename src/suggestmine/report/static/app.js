// The frame: the heading, the tabs, the side panel, and the address that says which are open.
import { aboutView } from "./about.js";
import { address, addressOf, changeSettings, replaceAddress } from "./address.js";
import { changeView } from "./change-view.js";
import { comparableColumns, compareView } from "./compare-view.js";
import { data, recordWord, slots } from "./data.js";
import { el, facts, fill, isTyping, keepingPlace, said } from "./dom.js";
import { filterBar, filterSummary } from "./filter-bar.js";
import { counted, dayName, monthName, number, people, total } from "./format.js";
import { findingsView } from "./group-list.js";
import { groupPanel } from "./group-panel.js";
import { lookButton, restoreLook } from "./look.js";
import { forgetSelection } from "./selection.js";
import { threadControls, threadsView } from "./thread-list.js";
import { threadPanel } from "./thread-panel.js";
import { wordsView } from "./words.js";

export const main = document.getElementById("view");
export const panel = document.getElementById("panel");
const PANELS = new Map([
  ["group", groupPanel],
  ["thread", threadPanel],
]);
let viewName = null;
let panelDepth = 0;
let drawnKey, drawnPanel, notice;

function availableViews() {
  const hasFindings = data.groups.length > 0;
  const filtered = (name, draw) => ({
    name,
    draw,
    ...(hasFindings && { controls: filterBar, describe: filterSummary }),
  });
  const waiting = data.threads.filter((thread) => thread.needsAttention).length;
  const threads = {
    name: "Threads",
    draw: threadsView,
    controls: threadControls,
    heading: "Threads that need you",
    count: waiting,
  };
  return new Map(
    Object.entries({
      ...(data.threads.length && { threads }),
      findings: { ...filtered("Findings", findingsView), count: data.summary.suggestions },
      ...(hasFindings && {
        ...(comparableColumns().length && { compare: filtered("Compare", compareView) }),
        change: filtered("Change", changeView),
        words: filtered("Words", wordsView),
      }),
      ...slots.views,
      about: { name: "About", draw: aboutView, count: data.summary.warnings.length },
    }),
  );
}

export function start() {
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", pageKeys);
  addEventListener("settings", ({ detail }) => {
    notice = null;
    if (availableViews().get(viewName).controls) keepingPlace(() => drawView(detail.keepsBar));
    drawPanel();
  });
  addEventListener("beforeprint", () => {
    for (const list of panel.querySelectorAll("[data-paged]"))
      list.dispatchEvent(new Event("paper"));
  });
  for (const use of ["click", "auxclick", "contextmenu"])
    addEventListener(use, carrySettings, true);
  let pressed;
  panel.addEventListener("pointerdown", ({ target }) => (pressed = target));
  // A drag that selects text and ends outside is a click on the dialog too.
  panel.addEventListener("click", ({ target }) => {
    if (target === panel && pressed === panel) closePanel();
  });
  panel.addEventListener("cancel", (event) => {
    event.preventDefault();
    closePanel();
  });
  // Leaving the panel gives the focus back to its row, which may have been drawn anew since.
  panel.addEventListener("close", () => {
    const row = main.querySelector(`[data-key="${CSS.escape(drawnPanel.replace("/", " "))}"]`);
    if (!panel.open && document.activeElement === document.body)
      row?.focus({ preventScroll: true });
  });
  restoreLook();
  return followAddress();
}

/** A plain link, such as `#thread/7`, keeps the filters. */
function carrySettings({ target }) {
  const link = target.closest?.('a[href^="#"]:not([href*="?"]), a[data-plain]');
  if (!link) return;
  const [place, id = ""] = (link.dataset.plain ??= link.getAttribute("href")).slice(1).split("/");
  link.href = addressOf(place, decodeURIComponent(id));
}

/** The view at the address, or beneath its panel. */
function wantedView() {
  const views = availableViews();
  const { place, settings } = address();
  const beneath = PANELS.has(place) && [
    settings.get("in"),
    viewName,
    place === "group" && "findings",
  ];
  return [place, ...(beneath || [])].find((name) => views.has(name)) ?? views.keys().next().value;
}

async function followAddress() {
  const isPanel = PANELS.has(address().place);
  // How many entries lie between here and the view, so that closing leaves none behind.
  const isOverView = isPanel && viewName !== null && (panelDepth > 0 || !panel.open);
  if (!history.state) history.replaceState({ depth: isOverView ? panelDepth + 1 : 0 }, "");
  panelDepth = history.state.depth;
  const [before, wanted] = [viewName, wantedView()];
  viewName = wanted;
  if (isPanel) changeSettings({ in: wanted !== "findings" && wanted !== "threads" && wanted });
  else replaceAddress(viewKey());
  if (viewKey() !== drawnKey) {
    notice = null;
    keepingPlace(drawView);
  }
  if (wanted !== before) {
    if (before) main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  await drawPanel();
}

const viewKey = () => addressOf(viewName);

function closePanel() {
  panel.close();
  if (panelDepth) history.go(-panelDepth);
  else replaceAddress(viewKey());
  panelDepth = 0;
}

/** Draw everything from fresh data, leaving the reader where they were. */
export async function redraw() {
  forgetSelection();
  keepingPlace(availableViews().get(viewName)?.keepsItself ? drawMasthead : drawView);
  await drawPanel();
}

function drawView(keepsBar = false) {
  const { draw, controls, describe } = availableViews().get(viewName);
  drawnKey = viewKey();
  forgetSelection();
  drawMasthead();
  if (!controls) return fill(main, draw());
  if (!keepsBar) fill(main, controls(), el("div.active-filters", { role: "status" }), el("div"));
  const [, status, results] = main.children;
  fill(status, describe?.());
  fill(results, draw());
}

async function drawPanel() {
  const { place, id } = address();
  if (!PANELS.has(place)) return panel.close();
  const content = await PANELS.get(place)(id);
  if (address().place !== place || address().id !== id) return;
  const isSame = panel.open && drawnPanel === `${place}/${id}`;
  drawnPanel = `${place}/${id}`;
  if (!content) {
    if (!isSame) notice = `This report has no such ${place}. It may have been merged or removed.`;
    drawMasthead();
    return closePanel();
  }
  const close = { type: "button", "aria-label": "Close", "data-key": "close", onclick: closePanel };
  const draw = () => fill(panel, el("div.sheet", el("button.close", close, "×"), content));
  if (isSame) return keepingPlace(draw);
  draw();
  if (!panel.open) panel.showModal();
  panel.querySelector(".close").focus({ preventScroll: true });
  panel.scrollTop = 0;
}

function drawMasthead() {
  const views = availableViews();
  const { summary, dates } = data;
  const tab = ([key, { name, count }]) =>
    el(
      "a",
      {
        href: `#${key}`,
        "data-key": `tab ${key}`,
        "aria-current": key === viewName ? "page" : "false",
      },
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
        data.isAnonymised && "Anonymised",
      ),
    ),
    el("nav", { "aria-label": "Views" }, [...views].map(tab)),
    lookButton(),
    notice && el("p.notice", { role: "alert" }, notice),
  );
}

function dateRange({ first, last, chartFrom }) {
  const from = first.startsWith("1970-01-01") ? chartFrom : first; // how exports spell "unknown"
  const name = monthName(from) === monthName(last) ? dayName : monthName;
  return from === last ? dayName(last) : `${name(from)} to ${name(last)}`;
}

function pageKeys(event) {
  if (panel.open) return;
  const rows = () => [...main.querySelectorAll("a.row, tbody th a")];
  const place = () => rows().indexOf(document.activeElement);
  const search = document.getElementById("search");
  const arrow = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const step = !isTyping(event) && { j: 1, k: -1 }[event.key];
  if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    search?.focus();
  } else if (arrow && !event.isComposing && (event.target === search || place() >= 0)) {
    event.preventDefault();
    search?.dispatchEvent(new Event("flush"));
    (place() + arrow < 0 ? search : rows()[place() + arrow])?.focus();
  } else if (step) rows()[Math.max(0, place() + step)]?.focus();
}
