// The keyboard queue: judge the least certain sentences, or a random sample to measure the pack.
import { panel } from "../../report/static/app.js";
import { data } from "../../report/static/data.js";
import { el, fill, isTyping, said } from "../../report/static/dom.js";
import { counted, label, number, percent } from "../../report/static/format.js";
import { inTurn, save, undo } from "./changes.js";
import { call } from "./client.js";
import { card } from "./own-work.js";

const KIND_KEYS = { request: "r", suggestion: "s", tip: "t", problem: "p", none: "n" };
const ORDERS = {
  uncertain: ["Least certain", "These teach the model most. Learn from them under Train."],
  random: [
    "Random sample",
    "These measure the pack on your data. Its verdict is hidden, so that it can't sway you.",
  ],
};
const BATCH = 20;
const MAX_BATCH = 1000;

const queue = {
  order: "uncertain",
  waiting: [],
  skipped: new Set(),
  judged: new Map(),
};
const sentenceBox = el("div.judging", { "aria-live": "polite" });
const accuracyBox = el("div.queue-body");

export function queueView() {
  const choose = (order) => inTurn(() => show({ order, waiting: [] }));
  const orders = Object.entries(ORDERS).map(([order, [name]]) => {
    const radio = { type: "radio", name: "order", checked: order === queue.order };
    return el("label", el("input", { ...radio, onchange: () => choose(order) }), name);
  });
  inTurn(() => show({ waiting: [] }));
  return el(
    "div.board",
    card(
      "What is this sentence?",
      el("div.switch", { role: "radiogroup", "aria-label": "Order" }, orders),
      sentenceBox,
    ),
    card("Accuracy on your data", null, accuracyBox),
  );
}

async function show(changes = {}) {
  Object.assign(queue, changes);
  const limit = queue.waiting.length ? 1 : Math.min(MAX_BATCH, BATCH + queue.skipped.size);
  if (queue.waiting.length) drawSentence();
  const { sentences, accuracy } = await call("GET", `api/queue?order=${queue.order}&limit=${limit}`);
  if (!queue.waiting.length) {
    queue.waiting = sentences.filter((sentence) => !queue.skipped.has(sentence.suggestion_id));
    drawSentence();
  }
  drawAccuracy(accuracy);
}

function drawSentence() {
  const [sentence] = queue.waiting;
  if (!sentence) return fill(sentenceBox, el("p.empty", "No sentence is left to judge."));
  const key = (name, letter, onclick) =>
    el(
      "button",
      { type: "button", "data-saves": true, "data-letter": letter, onclick },
      el("kbd", letter.toUpperCase()),
      " ",
      name,
    );
  const kindKey = (kind) =>
    key(kind === "none" ? "None" : label(kind), KIND_KEYS[kind], () => inTurn(() => judge(kind)));
  const hadFocus = sentenceBox.querySelector(":focus")?.dataset.letter;
  fill(
    sentenceBox,
    el(
      "div.sentence",
      sentence.question && said("p.question", sentence.question),
      said("blockquote", sentence.before, el("mark", sentence.text), sentence.after),
    ),
    el(
      "div.actions",
      [...data.kinds, "none"].map(kindKey),
      key("Skip", "j", () => inTurn(skip)),
      key("Undo", "u", () => inTurn(() => undo())),
    ),
    el(
      "p.quiet",
      queue.order === "uncertain" && `The pack says: ${sentence.verdict}. `,
      ORDERS[queue.order][1],
    ),
  );
  sentenceBox.querySelector(`[data-letter="${hadFocus}"]`)?.focus();
}

async function judge(kind) {
  const [sentence, ...rest] = queue.waiting;
  if (!sentence) return;
  const sample = queue.order === "random";
  // It had no answer when it was offered, so any that it has now is another tab's.
  const answer = { action: "kind", suggestion_ids: [sentence.suggestion_id], kind, sample, seen: 0 };
  const change = await save(answer, null, { isQuiet: true });
  if (!change) return show({ waiting: [] });
  queue.judged.set(change.change, { sentence, order: queue.order });
  await show({ waiting: rest });
}

function skip() {
  const [sentence, ...rest] = queue.waiting;
  if (sentence) queue.skipped.add(sentence.suggestion_id);
  return show({ waiting: rest });
}

function drawAccuracy({ found_judged: found, others_judged: others, precision, recall }) {
  if (!found && !others) {
    return fill(
      accuracyBox,
      el(
        "p.quiet",
        "Judge a hundred sentences of the random sample to see how often the pack is right.",
      ),
    );
  }
  const figure = (name, meaning, estimate) =>
    el(
      "div.figure",
      el("b", estimate ? percent(estimate.value) : "–"),
      el("span", `${name}: ${meaning}`),
      el(
        "span.quiet",
        estimate
          ? `95% interval ${percent(estimate.low)} to ${percent(estimate.high)}`
          : "Too few judged yet",
      ),
    );
  fill(
    accuracyBox,
    figure("Precision", "findings that are right", precision),
    figure("Recall", "real findings that were found", recall),
    el(
      "p.quiet",
      `From ${counted(found, "finding")} and ${number(others)} other sentences, whatever their kind.`,
    ),
  );
}

addEventListener("undone", ({ detail }) => {
  if (!sentenceBox.isConnected) return;
  const { sentence, order } = queue.judged.get(detail.change) ?? {};
  inTurn(() => show(order === queue.order ? { waiting: [sentence, ...queue.waiting] } : {}));
});

addEventListener("keydown", (event) => {
  if (!sentenceBox.isConnected || panel.open || event.repeat || isTyping(event)) return;
  const letter = event.key.toLowerCase();
  const kind = [...data.kinds, "none"].find((each) => KIND_KEYS[each] === letter);
  if (kind) inTurn(() => judge(kind));
  else if (letter === "j") inTurn(skip);
});
