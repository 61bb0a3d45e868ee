// The controls that correct a thread or a post.
import { data } from "../../report/static/data.js";
import { el } from "../../report/static/dom.js";
import { actName } from "../../report/static/thread-panel.js";
import { correct } from "./changes.js";
import { action, savingPicker } from "./editors.js";

export function threadActions(thread) {
  const handled = !thread.isHandled || thread.hasNewPosts;
  const toggle = () => correct({ action: "handled", thread_id: thread.id, handled });
  return el("div.actions", action(handled ? "Mark handled (H)" : "Reopen (H)", "handled", toggle));
}

export function postActions(post, thread) {
  const choices = data.acts.flatMap((act) =>
    (act === "feedback" ? ["worked", "failed", null] : [null]).map((outcome) => ({ act, outcome })),
  );
  const mayOwn = post.isOpener && ["solution", "feedback"].every((act) => data.acts.includes(act));
  if (mayOwn) choices.push({ act: "solution", outcome: "worked", name: "Solved it themselves" });
  const isOwnFix = mayOwn && post.act === "solution" && post.outcome === "worked";
  const outcome = post.act === "feedback" || isOwnFix ? post.outcome : null;
  const current = choices.findIndex((each) => each.act === post.act && each.outcome === outcome);
  const options = choices.map((each, n) => [n, each.name ?? actName(each.act, each.outcome)]);
  if (!post.act) options.unshift([current, "None"]);
  const target = { action: "act", thread_id: post.repostId ?? thread.id, post_id: post.id };
  const onPick = (n) => correct({ ...target, act: choices[n].act, outcome: choices[n].outcome });
  return el(
    "div.actions.small",
    savingPicker("Act", `act ${post.id}`, options, current, onPick),
    !post.isGiven && current >= 0 && action("Confirm", `confirm ${post.id}`, () => onPick(current)),
  );
}
