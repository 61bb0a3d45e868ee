// A finding's sentence: alone, with the model's attention, and within its review.
import { data, slots } from "./data.js";
import { el, facts, said, webLink } from "./dom.js";
import { dayName, label, percent } from "./format.js";

const CONTEXT_CHARS = 220;
const HEATED_SHARE = 0.25; // of a quote's words; tinting them all would hide the strongest
const MAX_HEATED_WORDS = 4;
const SEGMENTS_SHOWN = 3;
const SEGMENT_CHARS = 22;

/** Offsets count code points, as Python does; JavaScript's strings count UTF-16 units. */
export function cutter(text) {
  const points = /[\ud800-\udfff]/.test(text) ? Array.from(text) : null;
  return (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));
}

/** The sentence, or its characters `from` to `to`, with the words that the model attended to. */
export function heated({ text, attention }, from = 0, to = Infinity) {
  const cut = cutter(text);
  if (!attention?.length) return cut(from, to);
  const weights = attention.map(([, , weight]) => weight).sort((a, b) => b - a);
  const [peak] = weights;
  const least = weights[Math.min(MAX_HEATED_WORDS, Math.ceil(HEATED_SHARE * weights.length)) - 1];
  const parts = [];
  let done = from;
  for (const [start, end, weight] of attention) {
    if (weight < least || start < from || end > to) continue;
    parts.push(
      cut(done, start),
      el("span.heat", { "--heat": (weight / peak) ** 2 }, cut(start, end)),
    );
    done = end;
  }
  return [...parts, cut(done, to)];
}

/** Some exports know an author only by number. */
export function byline(author) {
  return author && said("b", /^-?\d+$/.test(author) ? `User ${author}` : author);
}

export function quoteCard(finding, passages) {
  const [text, offset, isCut, question] = passages[finding.passage];
  const cut = cutter(text);
  const [start, end] = finding.span.map((place) => place + finding.start - offset);
  const before = (offset ? "…" : "") + cut(0, start);
  const after = cut(end) + (isCut ? "…" : "");
  const [near, far] = [clipStart(before), clipEnd(after)];
  const quote = said("blockquote", near, el("mark", heated(finding, ...finding.span)), far);
  const unfold = (event) => {
    quote.replaceChildren(before, quote.querySelector("mark"), after);
    quote.tabIndex = -1;
    quote.focus();
    event.target.parentElement.remove();
  };
  const { record } = finding;
  const thread = data.threads[record.thread];
  return el(
    `li.quote-card.${finding.kind}`,
    question && said("p.question", question),
    quote,
    facts(
      byline(record.author),
      record.day && dayName(record.day),
      record.rating != null && `★ ${record.rating}`,
      segmentValues(record),
      finding.act && label(finding.act),
      verdict(finding),
      thread && el("a", { href: `#thread/${encodeURIComponent(thread.id)}` }, "Thread"),
      (near !== before || far !== after) &&
        el("button.text", { type: "button", onclick: unfold }, "Whole text"),
      webLink(record.link, "Source"),
    ),
    slots.quote?.(finding),
  );
}

function verdict({ kind, isCorrected, score, record, domain }) {
  const origin = `${data.sources[record.source]}, record ${record.id}. ${label(data.domainWord)}: ${domain}`;
  const sureness = isCorrected ? "(your label)" : percent(score);
  return el("span.verdict", { title: origin }, `${label(kind)} ${sureness}`);
}

/** Words say something without their column's name; a bare number or a "Yes" doesn't. */
function segmentValues(record) {
  return data.columns
    .map(({ name, values }, index) => [name, values[record.segments[index]] ?? ""])
    .filter(([, value]) => /\p{L}{2}/u.test(value) && !/^(yes|no|true|false)$/i.test(value))
    .filter(([, value]) => value.length <= SEGMENT_CHARS && !/^(\/|https?:)/.test(value))
    .slice(0, SEGMENTS_SHOWN)
    .map(([name, value]) => el("span", { title: name, dir: "auto" }, value));
}

function clipStart(text) {
  if (text.length <= 1.3 * CONTEXT_CHARS) return text;
  return `…${text.slice(-CONTEXT_CHARS).replace(/^\S{0,30}\s|^[\udc00-\udfff]/, "")}`;
}

function clipEnd(text) {
  if (text.length <= 1.3 * CONTEXT_CHARS) return text;
  return `${text.slice(0, CONTEXT_CHARS).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, "")}…`;
}
