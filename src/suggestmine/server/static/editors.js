// The controls that corrections are made of. What is open, typed or ticked is in `kept`, so it
// outlasts a redraw and a refusal.
import { redraw } from "../../report/static/app.js";
import { el, fill, kept, picker, said } from "../../report/static/dom.js";
import { correct } from "./changes.js";
import { copy } from "./syncing.js";

const CHOICES_SHOWN = 8;

export const action = (name, key, onclick) =>
  el("button", { type: "button", "data-key": key, "data-saves": true, onclick }, name);

// After one click the next quote's button may lie under the pointer, or have the focus.
const isRepeat = (event) => (event.detail > 1 || event.repeat) && event.key !== "Tab";
for (const type of ["click", "keydown"])
  addEventListener(
    type,
    (event) => {
      if (!isRepeat(event) || !event.target.closest?.("[data-saves]")) return;
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );

/** Keys step through a closed list and fire a change each, so those wait for Enter or leaving. */
export function savingPicker(name, key, options, chosen, onPick) {
  let isByKey = false;
  let isWaiting = false;
  const commit = () => {
    if (isWaiting && select.isConnected && select.value !== String(chosen)) onPick(select.value);
    isWaiting = false;
  };
  const onkeydown = (event) => {
    isByKey = true;
    setTimeout(() => (isByKey = false));
    if (!isWaiting || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") select.value = chosen;
    commit();
  };
  const onblur = () => setTimeout(commit);
  const attributes = { "aria-label": name, "data-key": key, onkeydown, onblur };
  const select = picker(attributes, options, chosen, () => {
    isWaiting = true;
    if (!isByKey) commit();
  });
  return select;
}

/** One form at a time. `owner` names the thing that it is about, and `seen` is as of its opening. */
export async function openForm(owner, name, text = "") {
  kept.set("form", { owner, name, text, seen: copy.seen });
  await redraw();
  document.querySelector(".edit-form :is(input, button)")?.focus();
}

// She has been told of the other change, so saving again may replace it.
addEventListener("clashed", () => kept.has("form") && (kept.get("form").seen = copy.seen));

/** The open form, if it is `owner`'s. `makers` has a function for each name. */
export function formOf(owner, makers) {
  const form = kept.get("form");
  const onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    kept.delete("form");
    redraw();
  };
  return form?.owner === owner && el("div.edit-form", { onkeydown }, makers[form.name](form));
}

export function submit(form, correction, onSaved) {
  return correct({ seen: form.seen, ...correction }, (change) => {
    if (kept.get("form") === form) kept.delete("form");
    onSaved?.(change);
  });
}

export function textForm(form, name, onText, verb = "Save") {
  const oninput = (event) => (form.text = event.target.value);
  const attributes = { "aria-label": name, placeholder: name, "data-key": "text", dir: "auto" };
  const onsubmit = (event) => {
    event.preventDefault();
    onText(form.text);
  };
  return el(
    "form",
    { onsubmit },
    el("input", { ...attributes, value: form.text, maxlength: 200, oninput }),
    el("button", { "data-key": "save", "data-saves": true }, verb),
  );
}

/** `choices` are { title, note, onclick }, the likeliest first. */
export function choiceForm(form, name, choices) {
  const list = el("ul.merge-choices");
  const row = ({ title, note, onclick }, place) =>
    el("li", action([said("span", title), el("span.quiet", note())], `choice ${place}`, onclick));
  const show = () => {
    const typed = form.text.toLowerCase().split(/\s+/);
    const fits = ({ title }) => typed.every((part) => title.toLowerCase().includes(part));
    return fill(list, choices.filter(fits).slice(0, CHOICES_SHOWN).map(row));
  };
  const oninput = (event) => {
    form.text = event.target.value;
    show();
  };
  const attributes = { type: "search", placeholder: name, "aria-label": name, "data-key": "find" };
  return [el("input", { ...attributes, value: form.text, oninput }), show()];
}
