// Taking a view away: as a CSV file, or as a Markdown ticket.
import { data } from "./data.js";
import { el } from "./dom.js";
import { dayName, label, number, people, percent } from "./format.js";

const TICKET_QUOTES = 5;
const READABLE_CHARS = [30, 220];

/** `rows` gives objects whose keys are the columns. */
export function csvButton(name, rows) {
  const onclick = () => {
    const items = rows();
    const lines = [Object.keys(items[0] ?? {}), ...items.map(Object.values)];
    const text = `\ufeff${lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("")}`;
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    el("a", { href, download: `${name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return el("button.tool", { type: "button", "data-key": `save ${name}`, onclick }, "Save as CSV");
}

function csvCell(value) {
  if (typeof value === "number") return String(Number(value.toFixed(6)));
  const inert = String(value ?? "").replace(/^[=+\-@\t\r]/, "'$&"); // or a spreadsheet runs it
  return `"${inert.replaceAll('"', '""')}"`;
}

export function ticketButton(row, wrote, claims, filters) {
  const onclick = async ({ target }) => {
    const text = ticket(row, wrote, claims, filters);
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied ✓";
    } catch {
      // A page served over plain HTTP has no clipboard.
      const box = el("textarea.ticket", { readonly: true, "aria-label": "Ticket" }, text);
      target.parentElement.querySelector("textarea")?.remove();
      target.parentElement.append(box);
      box.select();
    }
  };
  return el(
    "button.tool",
    { type: "button", "data-key": "ticket", "aria-live": "polite", onclick },
    "Copy as ticket",
  );
}

function ticket(row, wrote, claims, filters) {
  const { nature, kind, theme } = row.group;
  const share = `${percent(row.people, wrote)} of the ${number(wrote)} who wrote`;
  const facts = [
    ["About", [label(nature ?? kind), theme].filter(Boolean).join(", ")],
    ["Source", data.subject],
    filters && ["Filters", filters],
    ...claims,
  ];
  const quote = ({ text, record }) => {
    const about = [
      record.day && dayName(record.day),
      record.rating != null && `rated ${record.rating}`,
    ];
    const link =
      record.link && `[source](<${record.link.replace(/[<>\s\\]/g, encodeURIComponent)}>)`;
    const credit = [...about, link].filter(Boolean).join(", ");
    return `> “${plain(text)}”${credit && ` (${credit})`}\n`;
  };
  return [
    `## ${plain(row.title)}\n`,
    `**${people(row.people)}**, ${share}.\n`,
    ...facts.filter(Boolean).map(([name, value]) => `- ${name}: ${plain(value)}`),
    "",
    ...bestQuotes(row).map(quote),
  ].join("\n");
}

/** The lead, then the surest of readable length; no person or wording twice. */
function bestQuotes({ members: [lead, ...rest] }) {
  const merit = ({ text, score }) =>
    score + (text.length >= READABLE_CHARS[0] && text.length <= READABLE_CHARS[1]);
  const best = [lead];
  for (const finding of rest.sort((a, b) => merit(b) - merit(a))) {
    if (best.length === TICKET_QUOTES) break;
    const repeats = ({ text, record }) =>
      text === finding.text || record.person === finding.record.person;
    if (!best.some(repeats)) best.push(finding);
  }
  return best;
}

/** As `digest.py` does: no markup, and an invisible break so that a tracker pings nobody. */
function plain(text) {
  return text
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ")
    .replace(/[\\`*_[\]<>&~|#$]/g, "\\$&")
    .replace(/(?<=@)(?=\w)|(?<=:)(?=\/\/)|(?<=www)(?=\.)/gi, "\u200b");
}
