// Themes and needs by segment, as a heatmap of shares; or one value against all the others.
import { addressOf, setting } from "./address.js";
import { against } from "./claims.js";
import { data } from "./data.js";
import { census, findDifferences, tally } from "./differences.js";
import { el, pagedList, picker, said } from "./dom.js";
import { SEGMENT, applySettings } from "./filters.js";
import { label, number, people, percent } from "./format.js";
import { nothingFound } from "./group-list.js";
import { csvButton } from "./saving.js";
import { Selection, selection } from "./selection.js";

const [VALUES_SHOWN, VALUES_OFFERED, ROWS_AT_ONCE] = [10, 500, 15];
const PICKER_CHARS = 35; // a longer name, such as a survey's question, is cut there
const SIZEABLE = 10; // people, for a column to be the first one shown
const MARKS = { higher: "▲", lower: "▼" };

export const comparableColumns = () => data.columns.filter(({ values }) => values.length > 1);

function wantedColumn() {
  const columns = comparableColumns();
  const splitsWell = (parts) =>
    selection().censuses.find(
      ({ values, byValue }) => byValue.get(values[parts - 1])?.size >= SIZEABLE,
    )?.column;
  return (
    columns.find(({ name }) => name === setting("by")) ??
    columns.find(({ name }) => setting(SEGMENT + name)) ??
    splitsWell(3) ??
    splitsWell(2) ??
    columns.find(({ role }) => role !== "segment") ??
    columns[0]
  );
}

export function compareView() {
  const column = wantedColumn();
  // A filter on this column would leave nothing to compare with, so it picks the one to single out.
  const { [SEGMENT + column.name]: filtered, ...settings } = selection().settings;
  const chosen = filtered ? new Selection(settings) : selection();
  const everyone = census(chosen.records, column);
  const one = everyone.values.find(
    (value) => column.values[value] === (filtered ?? setting("one")),
  );
  const themes = chosen.themes.filter(({ title }) => !settings.theme || title === settings.theme);
  const tables = [
    { level: "theme", heading: "Themes", rows: themes, tested: chosen.themes },
    {
      level: "group",
      heading: chosen.isOfTips ? "Tips" : "Needs",
      rows: chosen.needs,
      tested: chosen.tested,
    },
  ].filter(({ rows }) => rows.length);
  for (const table of tables)
    table.marks = Map.groupBy(findDifferences([everyone], table.tested), ({ row }) => row);
  return el(
    "div",
    compareControls(everyone, one, tables),
    tables.length && everyone.total
      ? tables.map((table) => heatmap(table, everyone, one))
      : nothingFound(),
  );
}

const singleOut = (column, name) =>
  applySettings({ by: column.name, one: name, [SEGMENT + column.name]: "" });

function compareControls(everyone, one, tables) {
  const { column, values, byValue } = everyone;
  const offered = [...new Set([one ?? values[0], ...values.slice(0, VALUES_OFFERED)])].filter(
    (value) => value != null,
  );
  const options = offered.map((value) => [
    column.values[value],
    `${column.values[value]} (${number(byValue.get(value).size)})`,
  ]);
  const names = comparableColumns().map(({ name }) => [name, label(name)]);
  const shown =
    one == null &&
    values.length > VALUES_SHOWN &&
    `The ${VALUES_SHOWN} largest of ${number(values.length)} values are shown. `;
  return [
    el(
      "div.compare-controls",
      el(
        "label",
        "Compare by ",
        picker({ "data-key": "by" }, names, column.name, (by) => applySettings({ by, one: "" })),
      ),
      el(
        "label",
        "Single out ",
        picker(
          { "data-key": "one" },
          [["", "None"], ...options],
          column.values[one] ?? "",
          (name) => singleOut(column, name),
        ),
      ),
      csvButton("comparison", () =>
        tables.flatMap((table) => comparisonLines(table, everyone, one)),
      ),
    ),
    el(
      "p.intro.quiet",
      column.name.length > PICKER_CHARS && [said("b", column.name), " "],
      "Each figure is a share of the people who wrote with that value. ▲ and ▼ differ from all the others by more than chance. ",
      shown,
      one == null && "Choose a heading to set it against the rest.",
    ),
  ];
}

const differenceOf = (marks, row, value) =>
  marks.get(row)?.find((mark) => mark.value === value)?.difference;

function comparisonLines({ level, rows, marks }, everyone, one) {
  return rows.flatMap((row) => {
    const { said: sayers, countsOf } = tally(row, everyone);
    const values =
      one == null
        ? new Set([...sayers.keys(), ...(marks.get(row) ?? []).map(({ value }) => value)])
        : [one];
    return [...values].map((value) => {
      const { inside, insideTotal, outside, outsideTotal } = countsOf(value);
      return {
        level,
        id: row.group?.id ?? row.needs[0].group.themeId,
        title: row.title,
        value: everyone.column.values[value],
        people: inside,
        share: inside / insideTotal,
        wrote: insideTotal,
        others_share: outsideTotal ? outside / outsideTotal : null,
        difference: differenceOf(marks, row, value),
      };
    });
  });
}

function heatmap({ heading, rows, marks }, everyone, one) {
  const { column, byValue, total } = everyone;
  const values = one == null ? everyone.values.slice(0, VALUES_SHOWN) : [one];
  const linkTo = (row, changes) =>
    row.group
      ? addressOf("group", row.group.id, changes)
      : addressOf("findings", "", { ...changes, theme: row.title });
  const top = (name, size) => [name, el("small", people(size))];
  const valueHeading = (value) => {
    const name = column.values[value];
    const onclick = () => singleOut(column, value === one ? "" : name);
    const button = {
      type: "button",
      "aria-pressed": value === one,
      "data-key": `${heading} ${name}`,
      dir: "auto",
      onclick,
    };
    return el(
      "th",
      { scope: "col" },
      top(el("button.text", button, name), byValue.get(value).size),
    );
  };
  // A marked row must not hide below the fold when one value is singled out.
  const isMarked = (row) => one != null && Boolean(differenceOf(marks, row, one));
  const ordered = rows.toSorted((a, b) => isMarked(b) - isMarked(a));
  const shares = [...ordered.slice(0, ROWS_AT_ONCE), rows[0]]
    .flatMap((row) => values.map(tally(row, everyone).countsOf))
    .flatMap((c) => [c.inside / c.insideTotal, c.outside / c.outsideTotal || 0]);
  const peak = Math.max(0.01, ...shares);
  const draw = (row) => {
    const { sayers, countsOf } = tally(row, everyone);
    const cell = (value) => {
      const [counts, difference] = [countsOf(value), differenceOf(marks, row, value)];
      const share = counts.inside / counts.insideTotal;
      const title = counts.outsideTotal ? against(counts, "here", "of the others") : null;
      const link = { href: linkTo(row, { [SEGMENT + column.name]: column.values[value] }), title };
      const mark =
        difference &&
        el(
          "span.sign",
          { role: "img", "aria-label": `${difference}, beyond chance` },
          MARKS[difference],
        );
      return el(
        `td.tinted.${difference ?? ""}`,
        { "--heat": Math.min(1, share / peak) },
        counts.inside ? el("a", link, percent(share), mark) : el("span", { title }, "0%", mark),
      );
    };
    return el(
      "tr",
      el(
        "th",
        { scope: "row" },
        el(
          "a",
          { href: linkTo(row), dir: "auto", "data-key": row.group && `group ${row.group.id}` },
          row.title,
        ),
      ),
      one == null
        ? [el("td.plain", percent(sayers, total)), values.map(cell)]
        : [cell(one), rivalCells(countsOf(one), peak)],
    );
  };
  const [body, ...more] = pagedList(`compare ${heading}`, "tbody", ordered, draw, ROWS_AT_ONCE);
  const plainHeading = (...content) => el("th", { scope: "col" }, content);
  const head = el(
    "tr",
    plainHeading(el("h2", heading)),
    one == null
      ? [plainHeading(top("All", total)), values.map(valueHeading)]
      : [
          valueHeading(one),
          plainHeading(top("The others", total - byValue.get(one).size)),
          plainHeading("Side by side"),
        ],
  );
  const frame = { tabindex: 0, role: "group", "aria-label": `${heading} by ${label(column.name)}` };
  return el(
    "section.card",
    el(
      "div.scroller",
      frame,
      el(
        `table.heatmap.${one == null ? "" : "single"}`,
        { "--columns": values.length + 1 },
        el("thead", head),
        body,
      ),
    ),
    more,
  );
}

function rivalCells({ inside, insideTotal, outside, outsideTotal }, peak) {
  if (!outsideTotal) return [el("td.plain", "–"), el("td")];
  const bar = (name, share) => el(`span.${name}`, { "--share": Math.min(1, share / peak) });
  return [
    el("td.plain", percent(outside, outsideTotal)),
    el("td.pair", bar("own", inside / insideTotal), bar("others", outside / outsideTotal)),
  ];
}
