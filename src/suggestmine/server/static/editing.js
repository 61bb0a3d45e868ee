// The controls that correct a group, a quote, a thread or a post.
import { panel } from "../../report/static/app.js";
import { countPeople, data } from "../../report/static/data.js";
import { el, fill, picker, said } from "../../report/static/dom.js";
import { capitalised, folded, label, people } from "../../report/static/format.js";
import { matcher } from "../../report/static/matching.js";
import { actName } from "../../report/static/thread-panel.js";
import { correct, toast } from "./client.js";

const STATUSES = ["planned", "shipped", "declined"];
const MERGE_CHOICES = 8;

const action = (name, key, onclick) =>
  el("button", { type: "button", "data-key": key, onclick }, name);

export function groupActions(group) {
  const form = el("div.edit-form");
  const open = (make) => () => {
    fill(form, make(group));
    form.querySelector("input").focus();
  };
  const setStatus = (status) =>
    correct({ action: "status", group_id: group.id, status: status || null });
  const statuses = [["", "Open"], ...STATUSES.map((status) => [status, label(status)])];
  const ids = group.members.map(({ id }) => id);
  return el(
    "div.actions",
    picker({ "aria-label": "Status", "data-key": "status" }, statuses, group.status, setStatus),
    action("Rename", "rename", open(renameForm)),
    data.groups.length > 1 && action("Merge into…", "merge", open(mergeForm)),
    ids.length > 1 && action("Split off ticked", "split", () => splitTicked(group)),
    ids.length > 1 &&
      action("Reject all", "reject", () =>
        correct({ action: "kind", suggestion_ids: ids, kind: "none" }),
      ),
    form,
  );
}

function renameForm(group) {
  const field = el("input", {
    value: group.title,
    maxlength: 200,
    dir: "auto",
    "aria-label": "Title",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    correct({ action: "rename", group_id: group.id, title: field.value });
  };
  return el("form", { onsubmit }, field, el("button", "Save"));
}

function mergeForm(group) {
  const choices = el("ul.merge-choices");
  const others = byLikeness(group);
  const choice = (other) => {
    const merge = { action: "merge", group_id: group.id, into: other.id };
    const onclick = () => correct(merge, `#group/${encodeURIComponent(other.id)}`);
    const size = `${label(other.kind)}, ${people(countPeople(other.members))}`;
    return el(
      "li",
      el(
        "button",
        { type: "button", onclick },
        said("span", capitalised(other.title)),
        el("span.quiet", size),
      ),
    );
  };
  const list = (query) => {
    const matches = matcher(query) ?? (() => true);
    fill(
      choices,
      others
        .filter(({ title }) => matches(folded(title)))
        .slice(0, MERGE_CHOICES)
        .map(choice),
    );
  };
  list("");
  const name = "Find the group to merge into";
  const oninput = (event) => list(event.target.value);
  return [el("input", { type: "search", placeholder: name, "aria-label": name, oninput }), choices];
}

/** The other groups, those whose titles share the rarest words first. */
function byLikeness(group) {
  const stems = ({ title }) =>
    new Set(
      folded(title)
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

function splitTicked(group) {
  const ids = [...panel.querySelectorAll(".tick input:checked")].map((box) => box.value);
  if (ids.length) correct({ action: "split", suggestion_ids: ids, group_id: group.id });
  else toast("First tick the quotes that belong in a group of their own.");
}

export function quoteActions(finding) {
  const setKind = (kind) => correct({ action: "kind", suggestion_ids: [finding.id], kind });
  const kinds = [...new Set([...data.kinds, finding.kind])].map((kind) => [kind, label(kind)]);
  return el(
    "div.actions.small",
    kinds.length > 1 &&
      picker(
        { "aria-label": "Kind", "data-key": `kind ${finding.id}` },
        kinds,
        finding.kind,
        setKind,
      ),
    action("Reject", `reject ${finding.id}`, () => setKind("none")),
    finding.group.members.length > 1 &&
      el("label.tick", el("input", { type: "checkbox", value: finding.id }), "Doesn't belong here"),
  );
}

export function threadActions(thread) {
  const handled = !thread.isHandled || thread.hasNewPosts;
  const toggle = () => correct({ action: "handled", thread_id: thread.id, handled });
  return el("div.actions", action(handled ? "Mark handled (H)" : "Reopen (H)", "handled", toggle));
}

export function postActions(post, thread) {
  const choices = data.acts.flatMap((act) =>
    (act === "feedback" ? ["worked", "failed", null] : [null]).map((outcome) => ({ act, outcome })),
  );
  const outcome = post.act === "feedback" ? post.outcome : null;
  const current = choices.findIndex((each) => each.act === post.act && each.outcome === outcome);
  const options = choices.map((each, index) => [index, actName(each.act, each.outcome)]);
  const onPick = (index) =>
    correct({ action: "act", thread_id: thread.id, post_id: post.id, ...choices[index] });
  return el(
    "div.actions.small",
    picker({ "aria-label": "Act", "data-key": `act ${post.id}` }, options, current, onPick),
    !post.isGiven && current >= 0 && action("Confirm", `confirm ${post.id}`, () => onPick(current)),
  );
}
