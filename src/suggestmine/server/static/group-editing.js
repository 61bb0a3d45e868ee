// The controls that correct a theme, a group or a quote.
import { addressOf, replaceAddress } from "../../report/static/address.js";
import { countPeople, data } from "../../report/static/data.js";
import { el, kept } from "../../report/static/dom.js";
import { capitalised, label, number, people } from "../../report/static/format.js";
import { correct, toast } from "./changes.js";
import { action, choiceForm, formOf, openForm, savingPicker, submit, textForm } from "./editors.js";

const GROUP_STATUSES = ["planned", "shipped", "declined"];

const goToGroup = (id) => replaceAddress(addressOf("group", id));

/** [id, title] pairs. */
function allThemes() {
  const themes = new Map(data.groups.map(({ themeId, theme }) => [themeId, theme]));
  return [...themes].filter(([id]) => id).sort((a, b) => a[1].localeCompare(b[1]));
}

export function themeActions({ id, title }) {
  const others = allThemes().filter(([other]) => other !== id);
  const merge = (into) => into && correct({ action: "merge_themes", theme_id: id, into });
  const rename = (form) =>
    textForm(form, "Theme's title", (text) =>
      submit(form, { action: "rename_theme", theme_id: id, title: text }),
    );
  return el(
    "div.actions.of-theme",
    action("Rename theme", "rename theme", () => openForm(id, "rename", title)),
    others.length > 0 &&
      savingPicker("Merge theme into", "merge theme", [["", "Merge into…"], ...others], "", merge),
    formOf(id, { rename }),
  );
}

export function groupActions(group, shown) {
  const { id, members } = group;
  const setStatus = (status) => correct({ action: "status", group_id: id, status: status || null });
  const statuses = [["", "Open"], ...GROUP_STATUSES.map((status) => [status, label(status)])];
  const setTheme = (into) =>
    into ? correct({ action: "theme", group_ids: [id], into }) : openForm(id, "theme");
  const themes = [...allThemes(), ["", "New theme…"]];
  const withTicked = (act) => () =>
    ticked(group).length ? act() : toast("First tick the quotes that you mean.");
  const split = () => correct({ action: "split", ...tickedIn(group) }, () => ticksOf(group).clear());
  const reject = () =>
    correct({ action: "kind", suggestion_ids: shown.map((finding) => finding.id), kind: "none" });
  const rejected = shown.length < members.length ? `these ${number(shown.length)}` : "all";
  return el(
    "div.actions",
    savingPicker("Status", "status", statuses, group.status, setStatus),
    group.themeId && savingPicker("Theme", "theme", themes, group.themeId, setTheme),
    action("Rename", "rename", () => openForm(id, "rename", group.title)),
    data.groups.length > 1 && action("Merge into…", "merge", () => openForm(id, "merge")),
    shown.length > 1 && action(`Reject ${rejected}`, "reject", reject),
    members.length > 1 && [
      action("Split off ticked", "split", withTicked(split)),
      action("Move ticked to…", "move", withTicked(() => openForm(id, "move"))),
    ],
    action("Track ticked…", "track", withTicked(() => openForm(id, "track"))),
    formOf(id, groupForms(group)),
  );
}

function groupForms(group) {
  const untick = () => ticksOf(group).clear();
  const track = (form, description) =>
    submit(form, { action: "track", description, ...tickedIn(group) }, (change) => {
      untick();
      goToGroup(change.group_id);
    });
  const merge = (form, other, prevail) =>
    submit(form, { action: "merge", group_id: group.id, into: other.id, prevail }, () =>
      goToGroup(other.id),
    );
  const askOrMerge = (form, other) =>
    (group.isRenamed && other.isRenamed) ||
    (group.status && other.status && group.status !== other.status)
      ? openForm(group.id, "keep", other.id)
      : merge(form, other, false);
  return {
    rename: (form) =>
      textForm(form, "Title", (title) => submit(form, { action: "rename", group_id: group.id, title })),
    theme: (form) =>
      textForm(form, "New theme's title", (title) =>
        submit(form, { action: "theme", group_ids: [group.id], title }),
      ),
    track: (form) => textForm(form, "The need, if you wish", (text) => track(form, text), "Track"),
    move: (form) => moveForm(form, group, () => tickedIn(group), untick),
    merge: (form) =>
      groupChoices(form, "Find the group to merge into", group, (other) => askOrMerge(form, other)),
    keep: (form) => {
      const other = data.groups.find(({ id }) => id === form.text);
      const keep = (own) =>
        action(`Keep “${own.title}”${own.status && `, ${own.status}`}`, `keep ${own.id}`, () =>
          merge(form, other, own === group),
        );
      const question = el("p", "Both have your title or status. Whose should the merged group keep?");
      return other && [question, el("div.actions", keep(other), keep(group))];
    },
  };
}

function moveForm(form, group, quotes, onSaved) {
  return groupChoices(form, "Find the group to move to", group, ({ id }) =>
    submit(form, { action: "move", into: id, ...quotes() }, onSaved),
  );
}

function groupChoices(form, name, group, onChoice) {
  const choices = byLikeness(group).map((other) => ({
    title: capitalised(other.title),
    note: () => `${other.theme ?? label(other.kind)}, ${people(countPeople(other.members))}`,
    onclick: () => onChoice(other),
  }));
  return choiceForm(form, name, choices);
}

/** The other groups, those whose titles share the rarest words first. */
function byLikeness(group) {
  const stems = ({ title }) =>
    new Set(
      title.toLowerCase()
        .match(/[\p{L}\p{N}]{3,}/gu)
        ?.map((w) => w.slice(0, 5)),
    );
  const own = stems(group);
  const uses = new Map();
  const others = data.groups
    .filter((other) => other !== group)
    .map((other) => ({ other, shared: [...stems(other)].filter((stem) => own.has(stem)) }));
  for (const { shared } of others)
    for (const stem of shared) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  const likeness = ({ shared }) =>
    shared.reduce((sum, stem) => sum + Math.log(1 + others.length / uses.get(stem)), 0);
  return others.sort((a, b) => likeness(b) - likeness(a)).map(({ other }) => other);
}

function ticksOf({ id }) {
  return kept.get(`ticks ${id}`) ?? kept.set(`ticks ${id}`, new Set()).get(`ticks ${id}`);
}

const ticked = (group) => group.members.map(({ id }) => id).filter((id) => ticksOf(group).has(id));
const tickedIn = (group) => ({ suggestion_ids: ticked(group), group_id: group.id });

export function quoteActions({ id, kind, group }) {
  const setKind = (kind) => correct({ action: "kind", suggestion_ids: [id], kind });
  const kinds = [...new Set([...data.kinds, kind])].map((each) => [each, label(each)]);
  const [ticks, owner] = [ticksOf(group), `${group.id} ${id}`];
  const onchange = ({ target }) => (target.checked ? ticks.add(id) : ticks.delete(id));
  const tick = { type: "checkbox", "data-key": `tick ${id}`, checked: ticks.has(id), onchange };
  const move = (form) => moveForm(form, group, () => ({ suggestion_ids: [id], group_id: group.id }));
  return el(
    "div.actions.small",
    kinds.length > 1 && savingPicker("Kind", `kind ${id}`, kinds, kind, setKind),
    action("Reject", `reject ${id}`, () => setKind("none")),
    data.groups.length > 1 && action("Move to…", `move ${id}`, () => openForm(owner, "move")),
    el("label.tick", el("input", tick), "Tick"),
    formOf(owner, { move }),
  );
}
