// The search box and the filters above the findings.
import { data } from "./data.js";
import { el, picker, searchBox } from "./dom.js";
import { filters } from "./filters.js";
import { KIND_NAMES, dayName, label } from "./format.js";

let isDrawerOpen = false;

const distinct = (items, pick) =>
  [...new Set(items.map(pick))].filter((v) => v != null && v !== "");

/** `onChange` redraws the results; the bar itself stays, and so does the focus. */
export function filterBar(onChange) {
  const set = (name) => (value) => {
    filters[name] = value;
    onChange();
  };
  const domains = data.words.map(({ domain }) => [domain, label(domain)]);
  const allDomains = ["", `All ${data.domainWord}s`];
  const drawer = el("div.drawer", { id: "more-filters", hidden: !isDrawerOpen });
  const fields = drawerFields(set, onChange);
  // Columns may have thousands of values, so their lists are made on first use.
  const fillDrawer = () => drawer.children.length || drawer.append(...fields.map((make) => make()));
  const toggle = (event) => {
    isDrawerOpen = !isDrawerOpen;
    fillDrawer();
    drawer.hidden = !isDrawerOpen;
    event.target.setAttribute("aria-expanded", isDrawerOpen);
  };
  if (isDrawerOpen) fillDrawer();
  return el(
    "div.controls",
    { role: "search" },
    searchBox("Search the findings", filters.query, set("query")),
    kindSwitch(set("kind")),
    domains.length > 1 &&
      picker(
        { "aria-label": label(data.domainWord) },
        [allDomains, ...domains],
        filters.domain,
        set("domain"),
      ),
    fields.length > 0 &&
      el(
        "button.disclose",
        {
          type: "button",
          onclick: toggle,
          "aria-expanded": isDrawerOpen,
          "aria-controls": "more-filters",
        },
        "Filters",
      ),
    drawer,
  );
}

function kindSwitch(onPick) {
  const present = distinct(data.findings, (finding) => finding.kind);
  if (present.length < 2) return null;
  const kinds = Object.entries(KIND_NAMES).filter(([kind]) => present.includes(kind));
  return el(
    "div.switch",
    { role: "radiogroup", "aria-label": "Kind" },
    [["", "All"], ...kinds].map(([kind, name]) => {
      const radio = { type: "radio", name: "kind", checked: kind === filters.kind };
      return el("label", el("input", { ...radio, onchange: () => onPick(kind) }), name);
    }),
  );
}

function drawerFields(set, onChange) {
  const field = (name, control) => el("label", el("span", { title: name }, name), control);
  const choice = (name, key, options) => () =>
    field(name, picker({}, [["", "Any"], ...options], filters[key], set(key)));
  const date = (name, key) => () => {
    const range = {
      type: "date",
      min: data.dates.first,
      max: data.dates.last,
      value: filters[key],
    };
    return field(
      name,
      el("input", { ...range, onchange: (event) => set(key)(event.target.value) }),
    );
  };
  const segment =
    ({ name, values }) =>
    () => {
      const sorted = values.toSorted(new Intl.Collator("en", { numeric: true }).compare);
      const options = [["", "Any"], ...sorted.map((value) => [value, value])];
      const onPick = (value) => {
        if (value) filters.segments.set(name, value);
        else filters.segments.delete(name);
        onChange();
      };
      return field(label(name), picker({}, options, filters.segments.get(name), onPick));
    };
  const named = (values) => values.map((value) => [value, label(value)]);
  const ratings = distinct(data.records, (record) => record.rating)
    .sort((a, b) => a - b)
    .map(String);
  const acts = distinct(data.findings, (finding) => finding.act);
  const statuses = distinct(data.groups, (group) => group.status);
  return [
    data.dates && date("From", "from"),
    data.dates && date("To", "to"),
    ratings.length > 1 && choice("Rating at least", "minRating", named(ratings)),
    ratings.length > 1 && choice("Rating at most", "maxRating", named(ratings)),
    data.news && choice("Added", "news", [["new", `New on ${dayName(data.news.day)}`]]),
    statuses.length > 0 && choice("Status", "status", named(["open", ...statuses])),
    acts.length > 1 && choice("Post's act", "act", named(acts)),
    data.sources.length > 1 &&
      choice(
        "File",
        "source",
        data.sources.map((name) => [name, name]),
      ),
    ...data.columns.map(segment),
  ].filter(Boolean);
}

/** The filters in force, each as [description, a function that lifts it]. */
export function activeFilters() {
  const names = {
    query: (value) => `“${value}”`,
    kind: (value) => KIND_NAMES[value],
    from: (value) => `From ${dayName(value)}`,
    to: (value) => `To ${dayName(value)}`,
    minRating: (value) => `Rating ≥ ${value}`,
    maxRating: (value) => `Rating ≤ ${value}`,
    theme: String,
    source: String,
  };
  const { segments, ...plain } = filters;
  return [
    ...Object.entries(plain)
      .filter(([, value]) => value)
      .map(([key, value]) => [(names[key] ?? label)(value), () => (filters[key] = "")]),
    ...[...segments].map(([name, value]) => [
      `${label(name)}: ${value}`,
      () => segments.delete(name),
    ]),
  ];
}
