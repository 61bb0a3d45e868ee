// A post as it was written: its prose with the sentences that show its acts, code, and quotes.
import { el, said } from "./dom.js";
import { counted, label } from "./format.js";
import { cutter } from "./quotes.js";
import { withAsked } from "./thread-search.js";

const COLOURED_ACTS = [
  "question",
  "solution",
  "feedback",
  "clarification",
  "clarification_request",
];
const OPEN_QUOTE_CHARS = 400;
const WEB_ADDRESS = /https?:\/\/[^\s<>"•]*[^\s<>"•.,;:!?)'\]]/g;

/** A pack's own act names are the user's text, and so make no class names. */
export const actClass = (act) => (COLOURED_ACTS.includes(act) ? `act-${act}` : "act-other");

export function postBody({ text, blocks, spans, isCut }) {
  if (!text && !blocks.length) return el("p.quiet", "No text.");
  const cut = cutter(text);
  const marks = Object.entries(spans)
    .filter(([act, span]) => span && act !== "other")
    .map(([act, span]) => [cut(...span), act]);
  const parts = (blocks.length ? blocks : [["prose", text, []]]).map((b) => block(...b, marks));
  return el("blockquote", parts, isCut && "…");
}

function block(kind, text, links, marks) {
  if (kind === "prose") return said("div", prose(text, links, marks));
  if (kind === "code") return el("pre", { tabindex: 0 }, withAsked(text));
  const body = said("div.quoted", prose(text, links, []));
  if (kind === "quote" && text.length <= OPEN_QUOTE_CHARS) return body;
  const name = kind === "quote" ? "Quoted text" : "Signature";
  return el("details", el("summary", `${name}, ${counted(text.split("\n").length, "line")}`), body);
}

/** A mark is used up where its sentence first stands. A link with no words goes at the end. */
function prose(text, links, marks) {
  const marked = [];
  for (const mark of [...marks]) {
    const start = mark[0] ? text.indexOf(mark[0]) : -1;
    if (start < 0) continue;
    marked.push({ start, end: start + mark[0].length, act: mark[1] });
    marks.splice(marks.indexOf(mark), 1);
  }
  const [linked, loose] = placeLinks(text, links);
  const linkify = (from, to) =>
    wrap(from, to, linked, (a, b) => spaced(text.slice(a, b)), anchor);
  const mark = ({ act }, inside) => el(`mark.${actClass(act)}`, { title: label(act) }, inside);
  return [
    wrap(0, text.length, marked, linkify, mark),
    loose.map((address) => [" ", anchor({ address }, address)]),
  ];
}

function placeLinks(text, links) {
  const placed = [...text.matchAll(WEB_ADDRESS)].map(({ 0: address, index }) => ({
    start: index,
    end: index + address.length,
    address,
  }));
  const loose = [];
  let from = 0;
  for (const [words, address] of links.filter(([, address]) => /^https?:\/\//i.test(address))) {
    const start = words ? text.indexOf(words, from) : -1;
    if (start < 0) loose.push(address);
    else placed.unshift({ start, end: (from = start + words.length), address });
  }
  return [placed, loose];
}

/** Draws `from` to `to`, with `around` about each range. Of two that overlap, the first wins. */
function wrap(from, to, ranges, draw, around) {
  const parts = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const [start, end] = [Math.max(range.start, from), Math.min(range.end, to)];
    if (start >= end) continue;
    parts.push(draw(from, start), around(range, draw(start, end)));
    from = end;
  }
  return [...parts, draw(from, to)];
}

const anchor = ({ address }, inside) =>
  el("a", { href: address, title: address, target: "_blank", rel: "noopener noreferrer" }, inside);

/** Space between paragraphs, but not between the wrapped lines of a mail or of a list. */
function spaced(text) {
  const pieces = text.split(/(?<=^|[.!?)"”])\n+|\n\n+/);
  return pieces.map((piece, index) => [index > 0 && el("span.break", "\n"), withAsked(piece)]);
}
