// One group: its trend, who says it, and every quote in its review.
import { changeSettings, setting } from "./address.js";
import { trendChart } from "./charts.js";
import { countPeople, data, recordWord, slots } from "./data.js";
import { el, facts, fill, pagedList, said } from "./dom.js";
import { findingTest } from "./filters.js";
import { capitalised, counted, dayName, label, number, people, percent } from "./format.js";
import { quoteCard } from "./quotes.js";

const QUOTES_AT_ONCE = 30;

export async function groupPanel(id) {
  const { passages } = await data.texts();
  const group = data.groups.find((each) => each.id === id);
  if (!group) return null;
  const { members } = group;
  const count = countPeople(members);
  const ratings = members.map(({ record }) => record.rating).filter((rating) => rating != null);
  const mean = ratings.reduce((sum, rating) => sum + rating, 0) / ratings.length;
  return el(
    `article.${group.kind}`,
    el(
      "p.eyebrow",
      [label(group.nature ?? group.kind), group.theme].filter(Boolean).join(" · "),
      group.status && el(`span.badge.${group.status}`, label(group.status)),
    ),
    el("h2", { id: "panel-title", dir: "auto" }, capitalised(group.title)),
    facts(
      el("b", people(count)),
      `${percent(count, data.people)} of all who wrote`,
      members.length > count && counted(members.length, "mention"),
      ratings.length > 1 && `Mean rating ${mean.toFixed(1)}`,
    ),
    slots.group?.(group, members.filter(findingTest())),
    trendChart(members, recordWord()),
    claims(group),
    quoteList(group, passages),
  );
}

function claims({ rising, excesses, newPeople }) {
  const rate = (part, whole) => `${number(part)} of ${people(whole)} (${percent(part, whole)})`;
  const compared = (counts, others) =>
    `${rate(counts.inside, counts.inside_total)}, against ` +
    `${percent(counts.outside, counts.outside_total)} ${others}.`;
  const lines = [
    rising && [
      el("b", `Rising in the last ${rising.days} days: `),
      compared(rising.counts, "before"),
    ],
    ...excesses.map(({ column, value, counts }) => [
      el(
        "b",
        `Unusually often where ${label(column).toLowerCase()} is `,
        said("span", value),
        ": ",
      ),
      compared(counts, "of the others"),
    ]),
    newPeople > 0 && [el("b", `New on ${dayName(data.news.day)}: `), `${people(newPeople)}.`],
  ].filter(Boolean);
  return (
    lines.length > 0 &&
    el(
      "ul.claims",
      lines.map((line) => el("li", line)),
    )
  );
}

function quoteList(group, passages) {
  const box = el("div");
  const showAll = () => {
    changeSettings({ all: "1" });
    draw(group.members);
  };
  const draw = (quotes) => {
    const isPart = quotes.length < group.members.length;
    const whole = number(group.members.length);
    fill(
      box,
      el(
        "h3.list-heading",
        isPart
          ? `${number(quotes.length)} of ${whole} quotes match the filters`
          : counted(quotes.length, "quote"),
        isPart && el("button.text", { type: "button", onclick: showAll }, "Show all"),
      ),
      pagedList(
        `quotes ${group.id}`,
        "ul.cards",
        quotes,
        (f) => quoteCard(f, passages),
        QUOTES_AT_ONCE,
      ),
    );
  };
  const matching = group.members.filter(findingTest());
  draw(matching.length && !setting("all") ? matching : group.members);
  return box;
}
