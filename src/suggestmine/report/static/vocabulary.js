// Content words, and those that set some findings apart: `explain/keywords.py`, which has the maths.
import { data } from "./data.js";
import { HAS_UNSPACED } from "./matching.js";

const [SPARSITY, BISECTIONS, LOG_NORMALISER_LIMIT, LONGEST_WORD] = [1, 50, 30, 30];

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'[\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*/gu;
// The browser has dictionaries for the scripts without spaces.
const segments = new Intl.Segmenter("en", { granularity: "word" });
const segmentsOf = (text) => Array.from(segments.segment(text), ({ segment }) => segment);

export function wordsOf(text) {
  const spaced = HAS_UNSPACED.test(text) ? segmentsOf(text).join(" ") : text;
  return spaced.toLowerCase().replaceAll("’", "'").match(WORD) ?? [];
}

/** Attention comes letter by letter where there are no spaces. This sums it for each word. */
export function attentionByWord(text, attention) {
  if (!attention || !HAS_UNSPACED.test(text)) return attention;
  let end = 0;
  return segmentsOf(text).flatMap((word) => {
    const start = end;
    end += [...word].length;
    const own = attention.filter(([at]) => start <= at && at < end);
    return own.length ? [[start, end, own.reduce((sum, [, , weight]) => sum + weight, 0)]] : [];
  });
}

export const isContentWord = (word) =>
  word.length > 1 &&
  word.length <= LONGEST_WORD &&
  !data.functionWords.has(word) &&
  !/^\p{N}+$/u.test(word);

/** A word counts once for each finding. */
export function wordCounts(findings) {
  const counts = new Map();
  for (const { text } of findings) {
    for (const word of new Set(wordsOf(text))) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

/** The content words that `own` has more of than `background` leads one to expect, most first. */
export function distinctiveWords(own, background) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const [words, common] = [[...background.keys()], [...background.values()]];
  const counts = words.map((word) => own.get(word) ?? 0);
  const [total, rate] = [sum(counts), sum(counts) / sum(common)];
  let [low, high, expected, fitted] = [-LOG_NORMALISER_LIMIT, LOG_NORMALISER_LIMIT];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    const scale = rate * Math.exp(-middle);
    expected = common.map((count) => count * scale);
    fitted = expected.map((e, i) =>
      Math.min(Math.max(e, counts[i] - SPARSITY), counts[i] + SPARSITY),
    );
    [low, high] = sum(fitted) > total ? [middle, high] : [low, middle];
  }
  return words
    .map((word, index) => [word, fitted[index] / expected[index]])
    .filter(([word, ratio]) => ratio > 1 && isContentWord(word))
    .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))
    .map(([word]) => word);
}
