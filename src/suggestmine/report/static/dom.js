// Building elements. Strings always become text nodes, never markup.
import { number } from "./format.js";

const MAX_PRINTED = 500;
const MAX_QUERY_CHARS = 1000; // it goes into the address, and to the server

/** `el("a.quiet", { href, onclick }, "text", [more, children])`; empty children are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) setAttributes(node, children.shift());
  return fill(node, children);
}

export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(node, attributes);
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("aria-")) node.setAttribute(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
}

/** Users' words, isolated so that right-to-left text can't reorder ours. */
export function said(name, ...children) {
  return el(name, { dir: "auto" }, children);
}

export function webLink(address, label) {
  if (!/^https?:\/\//i.test(address ?? "")) return null;
  return el("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, label, " ↗");
}

/** `options` are [value, label] pairs. */
export function picker(attributes, options, chosen, onPick) {
  return el(
    "select",
    { ...attributes, onchange: (event) => onPick(event.target.value) },
    options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)),
  );
}

export function radioSwitch(name, options, chosen, onPick) {
  const option = ([value, label]) => {
    const radio = {
      type: "radio",
      name,
      checked: value === chosen,
      "data-key": `${name} ${value}`,
    };
    return el("label", el("input", { ...radio, onchange: () => onPick(value) }), label);
  };
  return el("div.switch", { role: "radiogroup", "aria-label": name }, options.map(option));
}

/** It waits for a pause in the typing, or for its `flush` event. */
export function searchBox(label, value, onSearch) {
  let timer = null;
  const onflush = ({ target }) => {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    if (target.isConnected) onSearch(target.value);
  };
  const oninput = ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(onflush, 150, { target });
  };
  const attributes = { id: "search", type: "search", placeholder: label, "aria-label": label };
  return el("input", {
    ...attributes,
    "data-key": "search",
    value,
    oninput,
    onflush,
    autocomplete: "off",
    maxlength: MAX_QUERY_CHARS,
  });
}

/** A line of small facts, with dots between them. */
export function facts(...items) {
  return el(
    "p.facts",
    items
      .flat()
      .filter(Boolean)
      .map((item) => el("span", item)),
  );
}

/** What the reader did that is not in the address: lists opened, texts unfolded, ticks. */
export const kept = new Map();

/** Run `draw`, then put back the scroll, the caret and the focus, which goes by `data-key`. If
 * its control is gone, the one that took its place gets it. */
export function keepingPlace(draw) {
  const focused = document.activeElement;
  const { selectionStart, selectionEnd, dataset } = focused ?? {};
  const dialog = document.querySelector("dialog[open]");
  const keyed = () => [...(dialog ?? document).querySelectorAll("[data-key]")];
  const [place, top, dialogTop] = [keyed().indexOf(focused), scrollY, dialog?.scrollTop];
  draw();
  if (place >= 0 && focused !== document.activeElement) {
    const nodes = keyed();
    const same = nodes.find((node) => node.dataset.key === dataset.key);
    (same ?? nodes[place] ?? nodes.at(-1))?.focus({ preventScroll: true });
    if (selectionStart != null) same?.setSelectionRange?.(selectionStart, selectionEnd);
  }
  scrollTo(0, top);
  if (dialog) dialog.scrollTop = dialogTop;
}

/** A list that grows on request, and keeps its length when it is drawn again under `key`. On paper
 * it says what it leaves out; its `paper` event makes it as whole as a printer can bear. */
export function pagedList(key, name, items, draw, step) {
  const list = el(name, { "data-paged": true });
  const more = el("button.more", { type: "button", "data-key": `more ${key}` });
  const note = el("p.print-only.footnote");
  const show = (count) => {
    const from = list.children.length;
    items.slice(from, count).forEach((item, index) => list.append(draw(item, from + index)));
    kept.set(key, count);
    more.hidden = note.hidden = count >= items.length;
    more.textContent = `Show more (${number(items.length - count)} left)`;
    note.textContent = `${number(count)} of ${number(items.length)} are printed. The CSV has them all.`;
    return list.children[from];
  };
  more.addEventListener("click", () => {
    show(list.children.length + 2 * step)
      ?.querySelector("a, button, input, select")
      ?.focus();
  });
  list.addEventListener("paper", () => show(Math.max(list.children.length, MAX_PRINTED)));
  show(Math.max(kept.get(key) ?? 0, step));
  return [list, more, note];
}

export function isTyping(event) {
  const field = "input:not([type=checkbox], [type=radio]), select, textarea";
  return event.ctrlKey || event.metaKey || event.altKey || Boolean(event.target.closest?.(field));
}
