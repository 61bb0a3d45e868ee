// The threads, with those that wait for someone first.
import { addressOf, setting } from "./address.js";
import { data } from "./data.js";
import { el, facts, pagedList, picker, said, searchBox } from "./dom.js";
import { applySettings } from "./filters.js";
import { counted, dayName, duration, label, number, people } from "./format.js";
import { csvButton } from "./saving.js";
import { rankedThreads, withAsked } from "./thread-search.js";

const STATUS_MEANINGS = {
  still_broken: "The answer didn't work",
  unanswered: "No solution offered",
  needs_info: "The asker owes details",
  answered: "Not confirmed yet",
  solved: "Accepted or confirmed",
};
const WAITING = ["still_broken", "unanswered", "needs_info"];
const THREADS_AT_ONCE = 15;
const REPEATS_AT_ONCE = 5;

const setter = (name) => (value) => applySettings({ [name]: value }, true);

export function threadControls() {
  const choice = (name, key, options) =>
    picker({ "aria-label": name, "data-key": key }, options, setting(key), setter(key));
  return el(
    "div.controls",
    { role: "search" },
    searchBox("Search the threads", setting("ask"), setter("ask")),
    data.threads.some((thread) => thread.staffReplied != null) &&
      choice("Staff", "staff", [
        ["", "With or without staff"],
        ["none", "No staff reply"],
      ]),
    data.dates &&
      choice("Order", "order", [
        ["", "Latest first"],
        ["waiting", "Longest wait"],
      ]),
  );
}

/** On screen the controls show this. */
function threadFilterNote() {
  const names = [
    setting("ask") && `“${setting("ask")}”`,
    setting("state") && label(setting("state")),
    setting("staff") && "No staff reply",
  ].filter(Boolean);
  return names.length > 0 && said("p.print-only", `Filters: ${names.join("; ")}`);
}

export function threadsView() {
  const question = setting("ask").trim();
  const ranked = question ? rankedThreads(question) : data.threads;
  if (!ranked) return el("p.empty", "Searching…");
  const found = ranked.filter((thread) => !setting("staff") || thread.staffReplied === false);
  return [threadFilterNote(), statusTiles(found), threadSections(found, question)];
}

/** A handled thread no longer counts as waiting. */
const isUnder = (status, thread) =>
  thread.status === status && (thread.needsAttention || !WAITING.includes(status));

function statusTiles(threads) {
  const tile = ([status, meaning]) => {
    const isOn = setting("state") === status;
    const state = { "aria-pressed": isOn, "data-key": `tile ${status}` };
    return el(
      `button.tile.${status}`,
      { type: "button", ...state, onclick: () => setter("state")(isOn ? "" : status) },
      el("b", number(threads.filter((thread) => isUnder(status, thread)).length)),
      el("span", label(status)),
      el("small", meaning),
    );
  };
  return el("div.tiles", Object.entries(STATUS_MEANINGS).map(tile));
}

function threadSections(found, question) {
  const status = setting("state");
  const shown = found.filter((thread) => !status || isUnder(status, thread));
  if (!shown.length) return el("p.empty", "No thread matches.");
  const waiting = shown.filter((thread) => thread.needsAttention);
  if (setting("order") === "waiting") waiting.sort((a, b) => waited(b) - waited(a));
  const rest = shown.filter((thread) => !thread.needsAttention);
  const card = (heading, note, threads) =>
    el(
      "section.card.threads",
      el(
        "header",
        el("h2", heading),
        el("span.quiet", counted(threads.length, "thread"), note),
        csvButton(heading.toLowerCase().replace(" ", "-"), () => threads.map(threadColumns)),
      ),
      pagedList(`threads ${heading}`, "ol.rows", threads, threadRow, THREADS_AT_ONCE),
    );
  if (question) return card("Closest first", null, shown);
  const clock =
    data.dates && `. Waits are counted to the last post, on ${dayName(data.dates.last)}`;
  return [
    waiting.length > 0 && card("Need attention", clock, waiting),
    !status && !setting("staff") && repeatsCard(data.related.repeats),
    rest.length > 0 && card("Not waiting", null, rest),
  ];
}

function threadColumns(thread) {
  return {
    thread_id: thread.id,
    title: threadTitle(thread),
    status: thread.status,
    waiting_since: thread.needsAttention ? thread.waitingSince : null,
    staff_replied: thread.staffReplied,
    problem: thread.problem,
    solution: thread.solution,
    outcome: thread.outcome,
    earlier_answers: earlierAnswers(thread)
      .map((place) => data.threads[place].id)
      .join(";"),
    link: thread.link,
  };
}

function repeatsCard(repeats) {
  const row = ({ threads: [first, ...others], people: count }) => {
    const [thread, asked] = [data.threads[first], others.map((place) => data.threads[place])];
    const solved = [thread, ...asked].filter(({ status }) => status === "solved").length;
    return el(
      "li",
      el(
        "a.row.thread-row",
        { href: threadLink(thread), "data-key": `repeats ${first}` },
        el("div.state", el("span.badge", people(count))),
        el(
          "div.wording",
          el("h3", said("span", threadTitle(thread))),
          el("p.lead", "Also: “", said("span", threadTitle(asked[0])), "”"),
          facts(counted(1 + asked.length, "thread"), `${solved || "None"} solved`),
        ),
      ),
    );
  };
  const note = el("span.quiet", counted(repeats.length, "repeated question"));
  return (
    repeats.length > 0 &&
    el(
      "section.card",
      el("header", el("h2", "Worth a FAQ entry"), note),
      pagedList("repeats", "ol.rows", repeats, row, REPEATS_AT_ONCE),
    )
  );
}

/** Up to the export's last post, not today: what happened since then is unknown. */
function waited({ waitingSince }) {
  data.lastPost ??= data.threads.reduce((last, t) => (t.lastTime > last ? t.lastTime : last), "");
  return waitingSince ? Date.parse(data.lastPost) - Date.parse(waitingSince) : -1;
}

/** A correction may have changed either thread since they were paired. */
export const earlierAnswers = ({ index, needsAttention }) =>
  (data.related.answers[index] ?? []).filter(
    (place) => needsAttention && data.threads[place].status === "solved",
  );

export const threadLink = (thread) => addressOf("thread", thread.id);

export const threadTitle = (thread) => thread.title || thread.problem || `Thread ${thread.id}`;

export function threadState(thread) {
  return [
    el(`span.badge.${thread.status}`, label(thread.status)),
    thread.selfSolved && el("span.badge", "By the asker"),
    thread.isHandled &&
      el("span.badge", thread.hasNewPosts ? "New posts since handled" : "✓ Handled"),
  ];
}

export function threadFacts(thread) {
  return [
    counted(thread.postCount, "post"),
    thread.repostIds.length > 0 && `Asked ${thread.repostIds.length + 1} times`,
    thread.lastTime && `Last on ${dayName(thread.lastTime)}`,
    thread.staffReplied != null &&
      (thread.staffReplied ? "Staff replied" : el("b", "No staff reply")),
    !thread.hasOpening && "The opening post is not in the export",
  ];
}

export function waitingTime(thread) {
  return thread.needsAttention && thread.waitingSince ? duration(waited(thread)) : null;
}

function threadRow(thread) {
  const title = threadTitle(thread);
  const [name, sentence] = thread.needsAttention
    ? thread.outcome
      ? ["Outcome", thread.outcome]
      : ["", thread.problem]
    : thread.solution
      ? ["Solution", thread.solution]
      : ["", thread.problem];
  const wait = waitingTime(thread);
  const answers = earlierAnswers(thread).length;
  return el(
    "li",
    el(
      "a.row.thread-row",
      { href: threadLink(thread), "data-key": `thread ${thread.id}` },
      el("div.state", threadState(thread)),
      el(
        "div.wording",
        el("h3", said("span", withAsked(title))),
        sentence &&
          sentence !== title &&
          el("p.lead", name && `${name}: `, "“", said("span", withAsked(sentence)), "”"),
        facts(
          threadFacts(thread),
          answers > 0 && el("b", `${counted(answers, "thread")} may answer it`),
        ),
      ),
      wait && el("div.wait", el("b", wait), el("span", " waiting")),
    ),
  );
}
