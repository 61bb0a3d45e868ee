// Rank threads for a question. The static page has only words to go by; `serve` adds meaning.
import { setting } from "./address.js";
import { data, objectsOf, slots } from "./data.js";
import { applySettings } from "./filters.js";
import { IS_UNSPACED, rootsOf } from "./matching.js";
import { withHits } from "./quotes.js";
import { wordsOf } from "./vocabulary.js";

const TITLE_WEIGHT = 3;
const LEAST_SHARE_OF_BEST = 0.4;
const SATURATION = 1.2; // these two are BM25's usual k1 and b
const LENGTH_WEIGHT = 0.75;
const ranking = { question: null, ids: null };

/** Best first. Until the answer arrives and the page is drawn again, it gives the last, or null. */
export function rankedThreads(question) {
  if (ranking.question !== question) {
    ranking.question = question;
    rank(question).then((ids) => {
      if (ranking.question !== question) return;
      ranking.ids = ids;
      applySettings({}, true);
    });
  }
  const byId = new Map(data.threads.map((thread) => [thread.id, thread]));
  return ranking.ids?.map((id) => byId.get(id)).filter(Boolean);
}

async function rank(question) {
  return (await slots.threadSearch?.(question)) ?? rankByWords(question, await data.texts());
}

/** A text with the question's words marked, but not its "how", "do" and "the". */
export function withAsked(text) {
  const words = wordsOf(setting("ask")).filter((word) => !data.functionWords.has(word));
  return withHits(text, words.join(" "));
}

function rankByWords(query, texts) {
  const { holders, lengths, meanLength } = (texts.threadWords ??= indexWords(texts.posts));
  const scores = new Map();
  for (const word of new Set(rootsOf(query))) {
    const counts = holders.get(word) ?? startingWith(word, holders);
    const rarity = Math.log(1 + (lengths.length - counts.size + 0.5) / (counts.size + 0.5));
    for (const [index, count] of counts) {
      const bulk = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * lengths[index]) / meanLength;
      scores.set(index, (scores.get(index) ?? 0) + (rarity * count) / (count + SATURATION * bulk));
    }
  }
  const ranked = [...scores].sort((a, b) => b[1] - a[1]);
  return ranked
    .filter(([, score]) => score >= LEAST_SHARE_OF_BEST * ranked[0][1])
    .map(([index]) => data.threads[index].id);
}

/** For a word that is still being typed, or that stands inside text with no spaces. */
function startingWith(start, holders) {
  const isUnspaced = IS_UNSPACED.test(start);
  const counts = new Map();
  for (const [word, own] of holders) {
    if (isUnspaced ? !word.includes(start) : start.length < 3 || !word.startsWith(start)) continue;
    for (const [index, count] of own) counts.set(index, (counts.get(index) ?? 0) + count);
  }
  return counts;
}

function indexWords(posts) {
  const holders = new Map();
  const lengths = data.threads.map(({ title, index }) => {
    const texts = objectsOf(posts[index]).map(searchText);
    const words = rootsOf([`${title ?? ""} `.repeat(TITLE_WEIGHT), ...texts].join(" "));
    for (const word of words) {
      const counts = holders.get(word) ?? holders.set(word, new Map()).get(word);
      counts.set(index, (counts.get(index) ?? 0) + 1);
    }
    return words.length;
  });
  return { holders, lengths, meanLength: lengths.reduce((a, b) => a + b) / lengths.length };
}

function searchText({ text, blocks }) {
  return blocks.length ? blocks.map(([, ...parts]) => parts).flat(3).join(" ") : text;
}
