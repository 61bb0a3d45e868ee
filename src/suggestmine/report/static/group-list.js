// The first screen: the leading needs, their themes, and tips.
import { sparkline } from "./charts.js";
import { countPeople, data, recordWord, slots } from "./data.js";
import { el, fill, pagedList, said } from "./dom.js";
import { activeFilters, filterBar } from "./filter-bar.js";
import { clearFilters, filters, findingTest, isNarrowed, rankedGroups } from "./filters.js";
import { capitalised, counted, dayName, folded, label, number } from "./format.js";
import { heated } from "./quotes.js";

const MAIN_ROWS = 10;
const TIP_ROWS = 4;
const LIST_ROWS = 40;

export function findingsView() {
  const view = el("div");
  const results = el("div");
  const status = el("div.active-filters", { role: "status" });
  const drawResults = () => {
    const shown = rankedGroups(findingTest());
    fill(status, filterSummary(shown, drawAll));
    fill(results, shown.length ? board(shown, drawAll) : nothingFound());
  };
  const drawAll = (change) => {
    change?.();
    fill(view, data.groups.length > 0 && filterBar(drawResults), status, results);
    drawResults();
    if (change) document.getElementById("view").focus({ preventScroll: true });
    if (change) scrollTo(0, 0);
  };
  drawAll();
  return view;
}

/** A finding stands once in each of its groups. */
const countFindings = (members) => new Set(members.map(({ id }) => id)).size;

function filterSummary(ranked, change) {
  const active = activeFilters();
  if (!active.length) return newsLine(change);
  const findings = countFindings(ranked.flatMap(({ members }) => members));
  return [
    el("span", `${counted(findings, "finding")} in ${counted(ranked.length, "group")}`),
    active.map(([name, lift]) =>
      el(
        "button.chip",
        { type: "button", "aria-label": `Remove filter: ${name}`, onclick: () => change(lift) },
        name,
      ),
    ),
    active.length > 1 &&
      el("button.text", { type: "button", onclick: () => change(clearFilters) }, "Clear all"),
  ];
}

function newsLine(change) {
  if (!data.news) return null;
  const added = countFindings(data.findings.filter(({ record }) => record.isNew));
  const records = counted(data.news.records, recordWord());
  const onclick = () => change(() => (filters.news = "new"));
  return [
    el("span", `${records} added on ${dayName(data.news.day)}, with ${counted(added, "finding")}.`),
    added > 0 && el("button.text", { type: "button", onclick }, "Show what is new"),
  ];
}

function nothingFound() {
  return el(
    "p.empty",
    data.groups.length
      ? "Nothing matches. Remove a filter or try other words."
      : `No suggestion was found in ${counted(data.summary.sentences, "sentence")}. ` +
          "Check under About that the right column was read, or mine again with a lower --threshold.",
  );
}

function board(ranked, change) {
  const needs = ranked.filter(({ group }) => group.kind !== "tip");
  const tips = ranked.filter(({ group }) => group.kind === "tip");
  if (!needs.length) return section("tip", "Top tips", tips, LIST_ROWS);
  const side = [
    themeSection(needs, change),
    tips.length > 0 && section("tip", "Top tips", tips, TIP_ROWS),
  ].filter(Boolean);
  const groups = data.groups.filter(({ theme }) => theme === filters.theme);
  const main = el(
    "div",
    groups.length > 0 && slots.theme?.({ id: groups[0].themeId, title: filters.theme, groups }),
    section("request", "Top needs", needs, side.length ? MAIN_ROWS : LIST_ROWS),
  );
  return side.length ? el("div.board", main, el("div.side", side)) : main;
}

function section(tone, heading, rows, step) {
  const draw = (row, index) => groupRow(row, index, rows[0].people);
  const mentions = rows.reduce((sum, { members }) => sum + members.length, 0);
  return el(
    `section.card.${tone}`,
    el(
      "header",
      el("h2", heading),
      el("span.quiet", `${counted(mentions, "mention")} in ${counted(rows.length, "group")}`),
    ),
    pagedList(`groups ${tone} ${step}`, "ol.rows", rows, draw, step),
  );
}

function themeSection(needs, change) {
  const themes = [...new Set(needs.map(({ group }) => group.theme).filter(Boolean))]
    .map((name) => {
      const own = needs.filter(({ group }) => group.theme === name);
      return { name, own, count: countPeople(own.flatMap(({ members }) => members)) };
    })
    .sort((a, b) => b.count - a.count);
  const row = ({ name, own, count }) =>
    el(
      "li",
      el(
        "button.row",
        { type: "button", onclick: () => change(() => (filters.theme = name)) },
        el("span.wording", said("b", name), " ", el("span.quiet", counted(own.length, "need"))),
        peopleBar(count, themes[0].count),
      ),
    );
  return (
    themes.length > 1 &&
    el("section.card.request", el("header", el("h2", "Themes")), el("ul.rows", themes.map(row)))
  );
}

function peopleBar(count, most) {
  return el(
    "span.people",
    { "--share": count / most },
    el("b", number(count)),
    el("span", count === 1 ? " person" : " people"),
  );
}

function groupRow({ group, members, people: count }, index, most) {
  const letters = (text) => folded(text).replace(/[^\p{L}\p{N}]/gu, "");
  // The lead comes first. A quote that only repeats the title would waste its line.
  const quotes = members.slice(0, 50).filter(({ text }) => letters(text) !== letters(group.title));
  const quote = quotes.find(({ attention }) => attention) ?? quotes[0];
  const link = { href: `#group/${encodeURIComponent(group.id)}`, "data-key": `group ${group.id}` };
  return el(
    "li",
    el(
      "a.row",
      link,
      el("span.rank", String(index + 1)),
      el(
        "div.wording",
        el("h3", said("span", capitalised(group.title)), badges(group)),
        quote && said("p.lead", "“", heated(quote), "”"),
      ),
      sparkline(members),
      peopleBar(count, most),
    ),
  );
}

export function badges(group) {
  const [excess] = group.excesses;
  const isAllNew = group.newPeople > 0 && group.members.every(({ record }) => record.isNew);
  // These are claims about the whole group, which would mislead beside a part's count.
  const claims = !isNarrowed() && [
    group.rising && el("span.badge.rising", "↑ Rising"),
    group.newPeople > 0 &&
      el("span.badge.new", isAllNew ? "New" : `+${number(group.newPeople)} new`),
    excess &&
      el(
        "span.badge",
        { title: `Said unusually often where ${excess.column} is ${excess.value}` },
        `Often: ${segmentName(excess)}`,
      ),
  ];
  return [
    group.nature && el(`span.badge.${group.nature}`, label(group.nature)),
    group.status && el(`span.badge.${group.status}`, label(group.status)),
    claims,
  ];
}

function segmentName({ column, value }) {
  const speaksForItself = /\p{L}{3}/u.test(value) && !/^(yes|true|false|none|other)$/i.test(value);
  return speaksForItself ? value : `${label(column)} ${value}`;
}
