// Search: whole words, in any form, case and accents.
import { folded } from "./format.js";
import { stem } from "./vendor/porter2.js";

// Where a script has no spaces, a word can't be told from its neighbours, and any run matches.
// Korean joins particles to its words, and so is searched in the same way.
const SCRIPTS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Hangul"];
const UNSPACED = `${SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}ー`;
const LETTERS = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]+`;
const WORD = new RegExp(`[${UNSPACED}]+|${LETTERS}(?:['’]${LETTERS})*(?:\\+\\+|#)?`, "gv");
export const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "v");
export const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "v");
const roots = new Map();

function rootOf(word) {
  if (!roots.has(word)) roots.set(word, IS_UNSPACED.test(word) ? word : stem(folded(word)));
  return roots.get(word);
}

export const rootsOf = (text) => (text.match(WORD) ?? []).map(rootOf);

const holds = (root, term) => (IS_UNSPACED.test(term) ? root.includes(term) : root === term);

/** A test for texts that hold every word of the query; null if there is nothing to look for. */
export function matcher(query) {
  const terms = rootsOf(query);
  if (!terms.length) return query.trim() ? (text) => text.includes(query.trim()) : null;
  return (text) => {
    const own = rootsOf(text);
    return terms.every((term) => own.some((root) => holds(root, term)));
  };
}

/** Where the query's words stand in a text, as [start, end] in UTF-16 units. */
export function matchesIn(text, query) {
  const terms = rootsOf(query);
  if (!terms.length) return [];
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const term = terms.find((each) => holds(rootOf(word), each));
    if (!term) return [];
    const at = IS_UNSPACED.test(term) ? word.indexOf(term) : -1;
    return [at < 0 ? [index, index + word.length] : [index + at, index + at + term.length]];
  });
}
