// Whether a count is too high to be chance, as `significance.py` has it. Counts are
// { inside, insideTotal, outside, outsideTotal }.

export const MIN_PEOPLE = 4;
const FALSE_DISCOVERY_RATE = 0.05;
const MIN_RATIO = 1.5;
const logFactorials = [0];

export const peopleIn = (records) => new Set(records.map(({ person }) => person)).size;

export const mirrored = ({ inside, insideTotal, outside, outsideTotal }) => ({
  inside: outside,
  insideTotal: outsideTotal,
  outside: inside,
  outsideTotal: insideTotal,
});

/** The indices of those that pass Benjamini and Hochberg's procedure, surest first. */
export function supported(comparisons, tests) {
  const ranked = comparisons
    .flatMap((counts, index) => (isLarge(counts) ? [[pValue(counts), index]] : []))
    .sort((a, b) => a[0] - b[0]);
  const last = ranked.findLastIndex(([p], rank) => p * tests <= FALSE_DISCOVERY_RATE * (rank + 1));
  return ranked.slice(0, last + 1).map(([, index]) => index);
}

function isLarge({ inside, insideTotal, outside, outsideTotal }) {
  const isOften = inside * outsideTotal >= MIN_RATIO * outside * insideTotal;
  return inside >= MIN_PEOPLE && outsideTotal > 0 && isOften;
}

function pValue({ inside, insideTotal, outside, outsideTotal }) {
  const sayers = inside + outside;
  const everyone = logChoose(insideTotal + outsideTotal, sayers);
  let p = 0;
  for (let count = inside; count <= Math.min(sayers, insideTotal); count++) {
    p += Math.exp(
      logChoose(insideTotal, count) + logChoose(outsideTotal, sayers - count) - everyone,
    );
  }
  return p;
}

function logChoose(total, chosen) {
  for (let n = logFactorials.length; n <= total; n++) {
    logFactorials.push(logFactorials[n - 1] + Math.log(n));
  }
  return logFactorials[total] - logFactorials[chosen] - logFactorials[total - chosen];
}
