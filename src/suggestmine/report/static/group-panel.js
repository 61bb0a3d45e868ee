// One need under the filters: its figures, its trend, and every quote in its review.
import { setting } from "./address.js";
import { trendChart } from "./charts.js";
import { claimsAbout } from "./claims.js";
import { data, slots } from "./data.js";
import { el, facts, pagedList, said } from "./dom.js";
import { applySettings, filterNames } from "./filters.js";
import { counted, label, number, people, percent } from "./format.js";
import { cutter, quoteCard } from "./quotes.js";
import { csvButton, ticketButton } from "./saving.js";
import { Selection, selection } from "./selection.js";

const QUOTES_AT_ONCE = 30;

export async function groupPanel(id) {
  const { passages } = await data.texts();
  const rowIn = ({ rows }) => rows.find(({ group }) => group.id === id);
  const matching = rowIn(selection());
  const isFiltered = Boolean(matching) && !setting("all");
  const chosen = isFiltered ? selection() : new Selection({});
  const row = rowIn(chosen);
  if (!row) return null;
  const { group, members } = row;
  const shippedOn = group.shippedOn && (setting("shipped") || group.shippedOn);
  const claims = claimsAbout(row, chosen, shippedOn);
  return el(
    `article.${group.nature ?? group.kind}`,
    el(
      "p.eyebrow",
      [label(group.nature ?? group.kind), group.theme].filter(Boolean).join(" · "),
      group.status && el(`span.badge.${group.status}`, label(group.status)),
    ),
    el("h2", { id: "panel-title", dir: "auto" }, row.title),
    facts(
      el("b", people(row.people)),
      `${percent(row.people, chosen.people)} of the ${number(chosen.people)} who wrote`,
    ),
    el("p.print-only.quiet", data.subject),
    filterNote(group, matching, isFiltered),
    el(
      "div.tools",
      ticketButton(row, chosen.people, claims, isFiltered && filterNames()),
      csvButton("quotes", () => members.map(quoteColumns)),
      shippedOn && shippingDay(shippedOn),
    ),
    slots.group?.(group, members),
    claims.length > 0 &&
      el(
        "dl.summary",
        claims.map(([name, claim]) => [el("dt", name), el("dd", claim)]),
      ),
    trendChart(row, chosen.timeline),
    el("h3.list-heading", counted(members.length, "quote")),
    pagedList(`quotes ${id}`, "ul.cards", members, (f) => quoteCard(f, passages), QUOTES_AT_ONCE),
  );
}

function filterNote(group, matching, isFiltered) {
  const names = filterNames();
  if (!names) return null;
  const isNarrowed =
    matching?.members.length !== group.members.length || selection().people < data.people;
  const toggle = {
    type: "button",
    "data-key": "all",
    onclick: () => applySettings({ all: isFiltered && "1" }, true),
  };
  const part =
    matching && `${number(matching.members.length)} of ${counted(group.members.length, "quote")}`;
  const note = isFiltered
    ? `${part} under the filters: `
    : `The whole group. ${matching ? "Set aside" : "None of it matches"}: `;
  return el(
    "p.filter-note",
    el("span", note, said("b", names)),
    matching &&
      isNarrowed &&
      el("button.text", toggle, isFiltered ? "Show all" : "Apply the filters"),
  );
}

/** A need is seldom marked on the day that its release reached people. */
function shippingDay(value) {
  const onchange = ({ target }) =>
    target.value >= "1900" && applySettings({ shipped: target.value }, true);
  return el(
    "label.quiet",
    "Shipped on ",
    el("input", { type: "date", "data-key": "shipped", value, onchange }),
  );
}

function quoteColumns({ id, text, span, kind, record }) {
  const columns = data.columns.filter(({ role }) => role !== "source" && role !== "rating");
  const own = {
    suggestion_id: id,
    source: data.sources[record.source],
    record_id: record.id,
    text,
    mention: cutter(text)(...span),
    kind,
    author: record.author,
    day: record.day,
    rating: record.rating,
    link: record.link,
  };
  const segments = columns.map(({ name, values, index }) => [
    name in own ? `segment ${name}` : name,
    record.segments[index].map((value) => values[value]).join("; "),
  ]);
  return { ...own, ...Object.fromEntries(segments) };
}
