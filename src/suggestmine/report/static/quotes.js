// A finding's sentence: in a list, and within its review, with the searched or attended words marked.
import { setting } from "./address.js";
import { data, slots } from "./data.js";
import { el, facts, fill, kept, said, webLink } from "./dom.js";
import { dayName, label, percent } from "./format.js";
import { matchesIn } from "./matching.js";
import { attentionByWord, isContentWord, wordsOf } from "./vocabulary.js";

const CONTEXT_CHARS = 220;
const LEAD_IN_CHARS = 30; // before the part that matters, in a list's one line
const HEATED_SHARE = 0.25; // of a quote's words; tinting them all would hide the strongest
const MAX_HEATED_WORDS = 4;
const SEGMENTS_SHOWN = 3;
const SEGMENT_CHARS = 22;

/** Offsets count code points, as Python does; JavaScript's strings count UTF-16 units. */
export function cutter(text) {
  const points = /[\ud800-\udfff]/.test(text) ? Array.from(text) : null;
  return (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));
}

/** A text with the searched words marked. */
export function withHits(text, query = setting("q")) {
  const parts = [];
  let done = 0;
  for (const [start, end] of matchesIn(text, query)) {
    parts.push(text.slice(done, start), el("mark.hit", text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

/** From shortly before the searched word or the mention, since a list has room for one line. */
export function leadQuote({ text, span }) {
  const [[hit] = []] = matchesIn(text, setting("q"));
  const [start, end] = span.map((place) => cutter(text)(0, place).length);
  const wanted = hit ?? start;
  const from = wanted > 2 * LEAD_IN_CHARS ? text.lastIndexOf(" ", wanted - LEAD_IN_CHARS) + 1 : 0;
  const [before, mention, after] = [
    [0, start],
    [start, end],
    [end, text.length],
  ].map(([a, b]) => withHits(text.slice(Math.max(a, from), b)));
  return [from > 0 && "…", before, el("span.mention", mention), after];
}

/** The sentence's characters `from` to `to`, with the content words that the model attended to. */
function heated({ text, attention: all }, from, to) {
  const cut = cutter(text);
  const attention = attentionByWord(text, all)?.filter(([start, end]) =>
    wordsOf(cut(start, end)).some(isContentWord),
  );
  if (setting("q") || !attention?.length) return withHits(cut(from, to));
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
  const key = `whole ${finding.id}`;
  const words = () => [
    withHits(kept.get(key) ? before : near),
    el("mark", heated(finding, ...finding.span)),
    withHits(kept.get(key) ? after : far),
  ];
  const quote = said("blockquote", words());
  const unfold = ({ target }) => {
    kept.set(key, !kept.get(key));
    fill(quote, words());
    target.setAttribute("aria-expanded", kept.get(key));
  };
  const { record } = finding;
  const thread = data.threads[record.thread];
  return el(
    "li.quote-card",
    question && said("p.question", question),
    quote,
    facts(
      record.isNew && el("span.badge.new", "New"),
      byline(record.author),
      record.day && dayName(record.day),
      record.rating != null && `★ ${record.rating}`,
      segmentValues(record),
      finding.act && label(finding.act),
      verdict(finding),
      thread && el("a", { href: `#thread/${encodeURIComponent(thread.id)}` }, "Thread"),
      (near !== before || far !== after) &&
        el(
          "button.text",
          {
            type: "button",
            "aria-expanded": Boolean(kept.get(key)),
            "data-key": key,
            onclick: unfold,
          },
          "Whole text",
        ),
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
    .filter(({ role, values }) => role === "segment" && values.length > 1)
    .filter(({ index }) => record.segments[index].length === 1)
    .map(({ name, values, index }) => [name, values[record.segments[index][0]]])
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
