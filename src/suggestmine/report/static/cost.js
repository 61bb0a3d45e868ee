// How the records that raise a need are rated, against the others: `cost.py`.
import { MIN_PEOPLE } from "./significance.js";

const Z = 1.959963984540054;

export function ratingMoments(records) {
  let [count, sum, squares] = [0, 0, 0];
  for (const { rating } of records) {
    if (rating == null) continue;
    count += 1;
    sum += rating;
    squares += rating ** 2;
  }
  return { count, sum, squares };
}

/** Null unless enough rated records raise it and enough don't. `all` are everyone's moments. */
export function ratingCost(records, all) {
  const { count, sum } = ratingMoments(records);
  const others = all.count - count;
  if (Math.min(count, others) < MIN_PEOPLE) return null;
  const [mean, othersMean] = [sum / count, (all.sum - sum) / others];
  const within = Math.max(0, all.squares - count * mean ** 2 - others * othersMean ** 2);
  const error = Math.sqrt((within / (all.count - 2)) * (1 / count + 1 / others));
  const [gap, margin] = [mean - othersMean, student(all.count - 2) * error];
  const isClear = Math.abs(gap) > margin;
  return { records: count, mean, gap, margin, drag: (-gap * count) / all.count, isClear };
}

function student(freedom) {
  const terms = [
    Z,
    (Z ** 3 + Z) / 4,
    (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96,
    (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / 384,
  ];
  return terms.reduce((sum, term, power) => sum + term / freedom ** power, 0);
}
