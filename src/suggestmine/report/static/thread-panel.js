// One thread: its summary, and each post with its acts and the sentences that show them.
import { data, objectsOf, slots } from "./data.js";
import { el, facts, pagedList, said, webLink } from "./dom.js";
import { counted, dayName, label, people } from "./format.js";
import { byline } from "./quotes.js";
import {
  earlierAnswers,
  threadFacts,
  threadLink,
  threadState,
  threadTitle,
  waitingTime,
} from "./thread-list.js";
import { actClass, postBody } from "./thread-post.js";

const POSTS_AT_ONCE = 50;
const OUTCOME_NAMES = { worked: "it worked", failed: "it didn't work" };

export async function threadPanel(id) {
  const texts = await data.texts();
  const thread = data.threads.find((each) => each.id === id || each.repostIds.includes(id));
  if (!thread) return null;
  const posts = objectsOf(texts.posts[thread.index]);
  const summary = ["problem", "solution", "outcome"].filter((part) => thread[part]);
  const wait = waitingTime(thread);
  const repeats = data.related.repeats.find(({ threads }) => threads.includes(thread.index));
  return el(
    "article",
    el("p.eyebrow", threadState(thread)),
    el("h2", { id: "panel-title", dir: "auto" }, threadTitle(thread)),
    facts(wait && el("b", `Waiting ${wait}`), threadFacts(thread), webLink(thread.link, "Source")),
    slots.thread?.(thread),
    summary.length > 1 &&
      el(
        "dl.summary",
        summary.map((part) => [el("dt", label(part)), said("dd", thread[part])]),
      ),
    relatedList("May be answered in", earlierAnswers(thread)),
    repeats &&
      relatedList(
        `Worth a FAQ entry: ${people(repeats.people)} asked this`,
        repeats.threads.filter((index) => index !== thread.index),
      ),
    pagedList(
      `posts ${thread.id}`,
      "ol.cards",
      commentsInPlace(posts),
      (post) => postCard(post, posts, thread),
      POSTS_AT_ONCE,
    ),
  );
}

export function actName(act, outcome) {
  if (!act) return "No act: another language";
  return label(act) + (act === "feedback" && outcome ? `: ${OUTCOME_NAMES[outcome]}` : "");
}

function relatedList(heading, places) {
  const item = (other) =>
    el(
      "li",
      el("a", { href: threadLink(other) }, said("span", threadTitle(other))),
      other.status === "solved" && other.solution && said("p.quiet", `“${other.solution}”`),
    );
  const items = places.map((place) => item(data.threads[place]));
  return items.length > 0 && el("section.related", el("h3", heading), el("ul", items));
}

/** Each comment goes under the post that it is on. All else stays in the order of time. */
function commentsInPlace(posts) {
  const isOn = ({ isComment, replyTo }) => isComment && posts[replyTo]?.isComment === false;
  const place = (post, index) => (isOn(post) ? [post.replyTo, 1 + index] : [index, 0]);
  const placed = posts.map((post, index) => [...place(post, index), post]);
  return placed.sort((a, b) => a[0] - b[0] || a[1] - b[1]).map(([, , post]) => post);
}

/** Where the order shows it, as with answers and comments, nothing more is said. */
function replyNote(post, posts, thread) {
  const parent = posts[post.replyTo];
  if (post.isComment != null) {
    return post.isComment ? "Comment" : (post !== posts[0] || !thread.hasOpening) && "Answer";
  }
  if (!parent) return null;
  const show = () => document.getElementById(`post-${post.replyTo}`)?.focus();
  const name = byline(parent.author) || `post ${post.replyTo + 1}`;
  return el("button.text", { type: "button", onclick: show }, "Reply to ", name);
}

function postCard(post, posts, thread) {
  const acts = [post.act, ...Object.keys(post.spans).filter((act) => act !== post.act)];
  return el(
    `li.post.${actClass(post.act)}${post.isComment ? ".comment" : ""}`,
    { id: `post-${posts.indexOf(post)}`, tabindex: -1 },
    el(
      "header",
      acts.map((act) => el(`span.badge.${actClass(act)}`, actName(act, post.outcome))),
      post.isSolution &&
        (thread.solutionFailed
          ? el("span.badge.still_broken", "Didn't work")
          : el("span.badge.best", post.accepted ? "✓ Accepted answer" : "★ Best solution")),
      facts(
        byline(post.author),
        post.isOpener && thread.hasOpening && !post.isBot && "Asker",
        post.staff && "Staff",
        post.isBot && "Bot or announcement",
        replyNote(post, posts, thread),
        Boolean(post.votes) && (post.votes < 0 ? "−" : "") + counted(Math.abs(post.votes), "vote"),
        post.time && dayName(post.time),
        post.isGiven && "Your label",
        webLink(post.link, "Source"),
      ),
    ),
    postBody(post),
    slots.post?.(post, thread),
  );
}
