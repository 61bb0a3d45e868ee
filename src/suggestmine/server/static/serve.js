// The served page: the report, with its data from the server and controls to correct it.
import { main, panel, start } from "../../report/static/app.js";
import { slots } from "../../report/static/data.js";
import { el, fill } from "../../report/static/dom.js";
import { inTurn, toast, undo } from "./changes.js";
import { call } from "./client.js";
import { groupActions, quoteActions, themeActions } from "./group-editing.js";
import { historyView, trackedView } from "./own-work.js";
import { queueView } from "./queue.js";
import { catchUp } from "./syncing.js";
import { postActions, threadActions } from "./thread-editing.js";
import { trainingView } from "./training.js";

Object.assign(slots, {
  views: {
    tracked: { name: "Tracked", heading: "Your own needs", draw: trackedView },
    review: { name: "Review", heading: "Check the findings", draw: queueView, keepsItself: true },
    train: { name: "Train", heading: "Learn from your corrections", draw: trainingView },
    history: { name: "History", heading: "What you have changed", draw: historyView },
  },
  theme: themeActions,
  group: groupActions,
  quote: quoteActions,
  thread: threadActions,
  post: postActions,
  search: (query) => call("GET", `page-search?${new URLSearchParams({ query })}`),
  threadSearch: similarThreads,
});

/** Without the server's answer, the page ranks by words. */
async function similarThreads(question) {
  if (!/[\p{L}\p{N}]/u.test(question)) return null;
  const query = new URLSearchParams({ query: question.slice(0, 1000), similar: true, limit: 50 });
  try {
    return (await call("GET", `api/search?${query}`)).map((hit) => hit.thread_id);
  } catch (error) {
    toast(`Searching by words only: ${error.message}`);
    return null;
  }
}

const SHORTCUTS = {
  u: () => inTurn(() => undo()),
  h: () => panel.open && panel.querySelector('[data-key="handled"]')?.click(),
};

addEventListener("keydown", (event) => {
  const isText = event.target.matches?.("input:not([type=checkbox], [type=radio]), textarea");
  const shortcut = SHORTCUTS[event.key?.toLowerCase()];
  if (!shortcut || isText || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault(); // or a list would jump to the option with that initial
  shortcut();
});

fill(main, el("p.empty", "Reading the workspace…"));
await catchUp().then(start, (error) => fill(main, el("p.empty", error.message)));
