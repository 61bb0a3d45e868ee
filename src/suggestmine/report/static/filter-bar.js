// The search box, the filters, and the line that says which are in force.
import { setting } from "./address.js";
import { data, recordWord, slots } from "./data.js";
import { el, kept, picker, radioSwitch, searchBox } from "./dom.js";
import { SEGMENT, SHOW_NAMES, activeFilters, applySettings, meaning } from "./filters.js";
import { KIND_NAMES, counted, dayName, label, number, people } from "./format.js";
import { matcher } from "./matching.js";
import { selection } from "./selection.js";

const MAX_OPTIONS = 300; // a longer list is typed into

const distinct = (items, pick) =>
  [...new Set(items.map(pick))].filter((v) => v != null && v !== "");
const setter = (name) => (value) => applySettings({ [name]: value }, true);

export function filterBar() {
  const drawer = el("div.drawer", { id: "more-filters" });
  const disclose = el(
    "button.disclose",
    { type: "button", "data-key": "filters", "aria-controls": "more-filters" },
    "Filters",
  );
  const show = (isOpen) => {
    // Columns may have thousands of values, so their lists are made on first use.
    if (isOpen && !drawer.children.length) drawer.append(...drawerFields());
    kept.set("drawer", isOpen);
    drawer.hidden = !isOpen;
    disclose.setAttribute("aria-expanded", isOpen);
  };
  disclose.addEventListener("click", () => show(drawer.hidden));
  show(kept.get("drawer") ?? false);
  const present = distinct(data.groups, ({ kind, nature }) => (kind === "tip" ? kind : nature));
  const shows = Object.entries(SHOW_NAMES).filter(([show]) => present.includes(show));
  return el(
    "div.controls",
    { role: "search" },
    searchBox("Search the findings", setting("q"), setter("q")),
    (shows.length > 1 ||
      (present.includes("tip") && data.groups.some(({ kind }) => kind !== "tip"))) &&
      radioSwitch("Show", [["", "All needs"], ...shows], setting("show"), (show) =>
        applySettings({ show, ...(show === "tip" && { theme: "" }) }, true),
      ),
    disclose,
    drawer,
  );
}

const field = (name, control) => el("label", el("span", { dir: "auto" }, name), control);

function choice(name, key, values, nameOf = label) {
  const options = [["", "Any"], ...values.map((value) => [value, nameOf(value)])];
  return field(name, picker({ "data-key": key }, options, setting(key), setter(key)));
}

function typed(name, key, attributes, isValid = () => true) {
  const onchange = ({ target: { value } }) => (!value || isValid(value)) && setter(key)(value);
  return field(
    name,
    el("input", { ...attributes, "data-key": key, value: setting(key), onchange }),
  );
}

function segmentField({ name, values, index }) {
  const sorted = values.toSorted(new Intl.Collator("en", { numeric: true }).compare);
  if (values.length <= MAX_OPTIONS) return choice(label(name), SEGMENT + name, sorted, String);
  const list = `values-${index}`;
  const placeholder = `Any of ${number(values.length)}`;
  const box = typed(label(name), SEGMENT + name, { list, placeholder });
  box.append(
    el(
      "datalist",
      { id: list },
      sorted.map((value) => el("option", { value })),
    ),
  );
  return box;
}

function drawerFields() {
  const dates = data.dates && { type: "date", min: data.dates.first, max: data.dates.last };
  const ratings = distinct(data.records, ({ rating }) => rating)
    .sort((a, b) => a - b)
    .map(String);
  const [kinds, domains, acts] = ["kind", "domain", "act"].map((key) =>
    distinct(data.findings, (finding) => finding[key]),
  );
  const statuses = distinct(data.groups, ({ status }) => status);
  const divides = ({ values, index }) =>
    values.length > 1 || data.records.some(({ segments }) => !segments[index].length);
  const segments = (...roles) =>
    data.columns
      .filter((column) => roles.includes(column.role) && divides(column))
      .map(segmentField);
  const fields = [
    dates && [typed("From", "from", dates), typed("To", "to", dates)],
    ratings.length > 1 && [
      choice("Rating at least", "minRating", ratings),
      choice("Rating at most", "maxRating", ratings),
    ],
    data.news && choice("Added", "added", ["new"], () => `New on ${dayName(data.news.day)}`),
    statuses.length > 0 && choice("Status", "status", ["open", ...statuses]),
    segments("segment", "question", "source"),
    kinds.length > 1 && choice("Worded as", "kind", kinds, (kind) => KIND_NAMES[kind]),
    domains.length > 1 && choice(label(data.domainWord), "domain", domains),
    acts.length > 1 && choice("Post's act", "act", acts),
    segments("score"),
  ]
    .flat()
    .filter(Boolean);
  return fields.length ? fields : [el("p.quiet", "This export has nothing to filter by.")];
}

const textButton = (name, changes) =>
  el(
    "button.text",
    { type: "button", "data-key": name, onclick: () => applySettings(changes) },
    name,
  );

/** A finding stands once in each of its groups. */
const findingsOf = (rows) => [
  ...new Map(rows.flatMap(({ members }) => members.map((m) => [m.id, m]))).values(),
];

export function filterSummary() {
  const active = activeFilters();
  return active.length ? narrowing(active) : newsLine();
}

function narrowing(active) {
  const { needs, tips, isOfTips, people: wrote } = selection();
  const findings = findingsOf(needs);
  const chip = ([name, description]) => {
    const onclick = () => applySettings({ [name]: "" });
    const attributes = { type: "button", "data-key": `chip ${name}`, onclick, dir: "auto" };
    return el(
      "button.chip",
      { ...attributes, "aria-label": `Remove filter: ${description}` },
      description,
    );
  };
  return [
    active.map(chip),
    el(
      "span",
      `${counted(findings.length, "finding")} in ${counted(needs.length, "group")}, among ${people(wrote)} who wrote.`,
    ),
    setting("q") && slots.search && meaningNote(findings),
    setting("q") &&
      !isOfTips &&
      tips.length > 0 &&
      textButton(`Also ${counted(findingsOf(tips).length, "tip")}`, { show: "tip", theme: "" }),
    active.length > 1 &&
      textButton("Clear all", Object.fromEntries(active.map(([name]) => [name, ""]))),
  ];
}

function meaningNote(findings) {
  if (setting("exact")) return textButton("Search by meaning too", { exact: "" });
  if (meaning.failure) return el("span", `By words only: ${meaning.failure}`);
  if (!meaning.ids) return el("span", "Searching by meaning…");
  const matches = matcher(setting("q")) ?? (() => true);
  const added = findings.filter(({ text }) => !matches(text)).length;
  return (
    added > 0 && [
      el("span", `${number(added)} found by meaning.`),
      textButton("Words only", { exact: "1" }),
    ]
  );
}

function newsLine() {
  if (!data.news) return null;
  const added = findingsOf(selection().rows).filter(({ record }) => record.isNew).length;
  const records = counted(data.news.records, recordWord());
  return [
    el("span", `${records} added on ${dayName(data.news.day)}, with ${counted(added, "finding")}.`),
    added > 0 && textButton("Show what is new", { added: "new" }),
  ];
}
