// What was read and skipped, by which pack, and how to read the page.
import { NO_PROOF } from "./claims.js";
import { data, recordWord } from "./data.js";
import { el, said } from "./dom.js";
import { KIND_NAMES, counted, dayName, label, number, total } from "./format.js";

const ROLE_NAMES = ["id", "author", "time", "rating", "link", "thread"];
const FILES_SHOWN = 20;

export function aboutView() {
  const { summary } = data;
  const skipped = Object.entries(summary.total_skipped);
  const files = summary.sources;
  const tips = data.groups.filter(({ kind }) => kind === "tip").length;
  return el(
    "div.about",
    summary.warnings.length > 0 &&
      el(
        "section.card.wide",
        el("header", el("h2", "Warnings")),
        el(
          "ul.warnings",
          summary.warnings.map((warning) => said("li", warning)),
        ),
      ),
    factCard("What was read", [
      [`${label(recordWord())}s mined`, number(summary.records)],
      summary.threads > 0 && ["Threads", number(summary.threads)],
      ["People", number(data.people)],
      ["Sentences", number(summary.sentences)],
      data.dates && ["Dates", `${dayName(data.dates.first)} to ${dayName(data.dates.last)}`],
      [
        "Latest run",
        `${number(summary.new)} new, ${number(summary.changed)} changed, ${number(summary.unchanged)} unchanged`,
      ],
      ...skipped.map(([reason, count]) => [`Skipped: ${reason}`, number(count)]),
      !skipped.length && ["Skipped", "Nothing"],
    ]),
    factCard("What was found", [
      ...Object.entries(summary.kinds).map(([kind, count]) => [KIND_NAMES[kind], number(count)]),
      ["Findings in all", number(summary.suggestions)],
      ["Groups", `${counted(data.groups.length - tips, "need")} and ${counted(tips, "tip")}`],
      ["Pack", `${summary.model}, at a threshold of ${summary.threshold.toFixed(2)}`],
      summary.threads > 0 && data.actsModel && ["Pack for acts", data.actsModel],
      [
        "Privacy",
        data.isAnonymised
          ? "Authors, personal columns and rare column values dropped; contact details masked"
          : "Not anonymised",
      ],
      [
        "Runs",
        data.runs
          .map(({ time, added }) => `${dayName(time)} (${counted(added, "new record")})`)
          .join(", "),
      ],
    ]),
    files.slice(0, FILES_SHOWN).map(fileCard),
    files.length > FILES_SHOWN &&
      el("p.quiet.wide", `summary.json lists all ${files.length} files.`),
    factCard("How to read this page", readingGuide(), "wide"),
  );
}

function fileCard({ source, records, skipped, skipped_is_complete, detected }) {
  const file = detected ?? {};
  const listed = (names) => names?.join(", ");
  const withReason = (name) => (file.why_left_out ? `${name} (${file.why_left_out[name]})` : name);
  return factCard(
    source,
    [
      ["Mined", number(records)],
      ["Skipped", (skipped_is_complete ? "" : "At least ") + number(total(skipped))],
      ["Format", [file.format, file.encoding].filter(Boolean).join(", ")],
      ["Text", listed(file.text)],
      ...ROLE_NAMES.map((role) => [label(role), file[role]]),
      ["Kept for filters", listed(file.segments)],
      ["Left out", listed(file.left_out?.map(withReason))],
    ],
    "wide",
  );
}

function readingGuide() {
  return [
    !data.kinds.includes("suggestion") && [
      "Kinds",
      "A request asks the maker for a change. A problem states a specific fault or lack. A tip advises other customers.",
    ],
    [
      "Needs",
      "A need gathers the quotes that ask for one thing: a wish for something new, or a fault to mend. A theme is a few related needs. A model found them and makes mistakes, so read the quotes before you act.",
    ],
    ["People", "Distinct authors. A record with no author counts as one person."],
    [
      "Shares",
      "Of everyone who wrote, within the filters, whether or not they asked for anything.",
    ],
    [
      "Cost",
      `The mean rating of the records that raise a need, less that of the others, with a 95% interval. Ranking by cost multiplies that gap by the need's share of the rated records. ${NO_PROOF}`,
    ],
    [
      "Tinted words",
      "The words of a quote that the model attended to most; the stronger the tint, the more.",
    ],
    [
      "Rising, Falling",
      "The need's share of those who wrote in the data's last days, weeks or months is well above or below its share before.",
    ],
    ["Often", "People with this value in a kept column say it more often than the others."],
    [
      "Evidence",
      "Rising, Falling, Often and the marks in Compare need four people, one and a half times the rate, and Fisher's exact test at a false discovery rate of 5% over all the comparisons made.",
    ],
    ["Keys", "/ searches, the arrows or J and K move through a list, Enter opens and Esc closes."],
  ];
}

function factCard(heading, rows, extra = "") {
  const pairs = rows.filter((row) => row && row[1]);
  return el(
    `section.card.${extra}`,
    el("header", said("h2", heading)),
    el(
      "dl",
      pairs.map(([name, value]) => [el("dt", name), said("dd", value)]),
    ),
  );
}
