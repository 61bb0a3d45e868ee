// The first screen: what stands out, the themes, and their needs.
import { addressOf, setting } from "./address.js";
import { sparkline } from "./charts.js";
import { NO_PROOF, badges } from "./claims.js";
import { data, recordWord, slots } from "./data.js";
import { el, pagedList, radioSwitch, said } from "./dom.js";
import { applySettings } from "./filters.js";
import { counted, daysName, folded, label, number, percent, signed } from "./format.js";
import { highlights } from "./highlights.js";
import { leadQuote } from "./quotes.js";
import { csvButton } from "./saving.js";
import { selection } from "./selection.js";

const [NEED_ROWS, THEME_ROWS, TIP_ROWS] = [10, 14, 4];

export function findingsView() {
  const chosen = selection();
  const theme = themeControls();
  // In a forum, advice to others is much of the point. In reviews and surveys it is not.
  const tips = data.threads.length > 0 && !chosen.isOfTips && chosen.tips.length > 0;
  const needs = el(
    "div",
    theme,
    chosen.needs.length ? needsCard(chosen) : nothingFound(),
    tips &&
      el(
        "section.card.tip",
        el("header", el("h2", "Top tips")),
        needList("tips", chosen.tips, chosen, TIP_ROWS),
      ),
  );
  const hasThemes = chosen.themes.length > 1 || (setting("theme") && chosen.themes.length > 0);
  return el(
    "div.overview",
    highlights(chosen),
    hasThemes ? el("div.themed", themesCard(chosen), needs) : needs,
  );
}

function themeControls() {
  const title = setting("theme");
  const groups = title && slots.theme ? data.groups.filter(({ theme }) => theme === title) : [];
  return (
    groups.length > 0 &&
    el("div.theme-controls", slots.theme({ id: groups[0].themeId, title, groups }))
  );
}

export function nothingFound() {
  return el(
    "p.empty",
    data.groups.length
      ? "Nothing matches. Remove a filter or try other words."
      : `No suggestion was found in ${counted(data.summary.sentences, "sentence")}. ` +
          "Check under About that the right column was read, or mine again with a lower --threshold.",
  );
}

function themesCard({ themes, people: wrote }) {
  const row = ({ title, people, needs }) => {
    const isOpen = title === setting("theme");
    const onclick = () => applySettings({ theme: isOpen ? "" : title }, true);
    const state = {
      "aria-pressed": isOpen,
      "data-key": `theme ${title}`,
      "--share": people / themes[0].people,
    };
    return el(
      "li",
      el(
        "button.theme-row",
        { type: "button", onclick, title: counted(needs.length, "need"), ...state },
        said("span.name", title),
        el("span.quiet", number(people)),
        el("b", percent(people, wrote)),
      ),
    );
  };
  const shown = Math.max(
    THEME_ROWS,
    themes.findIndex(({ title }) => title === setting("theme")) + 1,
  );
  return el(
    "section.card.themes",
    el("header", el("h2", "Themes"), el("span.quiet", "People, and their share")),
    pagedList("themes", "ul", themes, row, shown),
  );
}

/** The rankings that this data allows: [name, a row's figure or null] by setting. */
function rankings(chosen) {
  return {
    "": ["People", ({ people }) => people],
    ...(chosen.ratings.count > 0 && { cost: ["Cost", (row) => chosen.costOf(row)?.drag] }),
    ...(chosen.window && { growth: ["Growth", (row) => chosen.growthOf(row)] }),
  };
}

function needsCard(chosen) {
  const ways = new Map(Object.entries(rankings(chosen)));
  const rank = ways.has(setting("rank")) ? setting("rank") : "";
  const figure = (row) => ways.get(rank)[1](row) ?? -Number.MAX_VALUE;
  const rows = chosen.needs.toSorted((a, b) => figure(b) - figure(a));
  const noun = chosen.isOfTips ? "tip" : "need";
  const options = [...ways].map(([key, [name]]) => [key, name]);
  return el(
    `section.card.needs.${chosen.isOfTips ? "tip" : ""}`,
    el(
      "header",
      said("h2", setting("theme") ? `${setting("theme")}: top ${noun}s` : `Top ${noun}s`),
      el("span.quiet", `of ${number(rows.length)}`),
      ways.size > 1 &&
        radioSwitch("Rank by", options, rank, (way) => applySettings({ rank: way }, true)),
      csvButton(`${noun}s`, () => rows.map((row) => needColumns(row, chosen))),
    ),
    needList("needs", rows, chosen, NEED_ROWS, rank),
    el("p.footnote", legend(chosen, rank)),
  );
}

function legend({ people, ratings, window, timeline }, rank) {
  return [
    `Shares are of the ${number(people)} who wrote. `,
    ratings.count > 0 &&
      `The rating gap is how the ${recordWord()}s that raise it rate against the others, with a 95% interval; grey could be chance. ${NO_PROOF} `,
    rank === "cost" &&
      "Cost is that gap times its reach: how far the mean rating would rise if they rated as the others do. ",
    rank === "growth" &&
      `Growth is its share in the last ${daysName(window.days)} less its share before. Only a badge says that it is beyond chance. `,
    !rank && timeline && `The bars are its share each ${timeline.unit.name}.`,
  ];
}

export function needColumns(row, chosen) {
  const [{ group }, cost] = [row, chosen.costOf(row)];
  return {
    group_id: group.id,
    title: row.title,
    theme: group.theme,
    nature: group.nature,
    status: group.status,
    people: row.people,
    wrote: chosen.people,
    share: row.people / chosen.people,
    findings: row.members.length,
    rating_gap: cost?.gap,
    rating_margin: cost?.margin,
    cost: cost?.drag,
    growth: chosen.growthOf(row),
    trend: chosen.shifts.get(row)?.way,
    new_people: row.newPeople,
    quote: row.members[0].text,
  };
}

/** `describe` gives a row's second line, in place of a quote. */
export function needList(key, rows, chosen, step, rank = "", describe = quoteLine) {
  const draw = (row, index) =>
    el(
      "li",
      el(
        "a.row.need",
        { href: addressOf("group", row.group.id), "data-key": `group ${row.group.id}` },
        el("span.rank", String(index + 1)),
        el("div.wording", el("h3", said("span", row.title), badges(row, chosen)), describe(row)),
        rank ? rankedFigure(row, chosen, rank) : sparkline(row, chosen.timeline),
        chosen.ratings.count > 0 && ratingGap(chosen.costOf(row)),
        el(
          "span.stat.share",
          el("b", percent(row.people, chosen.people)),
          el("span", counted(row.people, "person", "people")),
        ),
      ),
    );
  const names = el(
    "p.column-names",
    { "aria-hidden": true },
    rank ? el("span.stat.ranked", label(rank)) : chosen.timeline && el("span.spark", "Over time"),
    chosen.ratings.count > 0 && el("span.stat.gap", "Rating gap"),
    el("span.stat.share", "Raised by"),
  );
  return [names, pagedList(key, "ol.rows", rows, draw, step)];
}

function quoteLine({ members, title }) {
  const letters = (text) => folded(text).replace(/[^\p{L}\p{N}]/gu, "");
  // The lead comes first. A quote that only repeats the title would waste its line.
  const quotes = members.slice(0, 50).filter(({ text }) => letters(text) !== letters(title));
  const quote = quotes[0] ?? (setting("q") && members[0]);
  return quote && said("p.lead", "“", leadQuote(quote), "”");
}

function ratingGap(cost) {
  if (!cost) return el("span.stat.gap");
  const tone = cost.isClear ? (cost.gap < 0 ? "worse" : "better") : "unsure";
  return el(
    `span.stat.gap.${tone}`,
    el("b", `${signed(cost.gap)} ★`),
    el("span", `± ${cost.margin.toFixed(1)}`),
  );
}

function rankedFigure(row, chosen, rank) {
  const cost = chosen.costOf(row);
  const [figure, unit] =
    rank === "cost"
      ? [cost && signed(-cost.drag, 2), "on the mean"]
      : [signed(100 * chosen.growthOf(row)), "points"];
  return el("span.stat.ranked", figure && [el("b", figure), el("span", unit)]);
}
