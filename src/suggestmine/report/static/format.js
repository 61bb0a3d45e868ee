// Numbers, dates and labels in words.

export const DAY_MS = 86_400_000;

export const KIND_NAMES = {
  request: "Requests",
  suggestion: "Suggestions",
  problem: "Problems",
  tip: "Tips",
};

// `toLocaleString` would load the locale's data before the first screen.
export const number = (value) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

export function counted(value, one, many = `${one}s`) {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export const people = (value) => counted(value, "person", "people");

export function percent(part, whole = 1) {
  const value = whole ? (100 * part) / whole : 0;
  return `${value.toFixed(value > 0 && value < 9.95 ? (value < 0.1 ? 2 : 1) : 0)}%`;
}

/** With a true minus sign, and none for what rounds to nothing. */
export function signed(value, digits = 1) {
  const size = Math.abs(value).toFixed(digits);
  return (Number(size) ? (value < 0 ? "−" : "+") : "") + size;
}

/** `needs_info` as "Needs info". */
export function label(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** A title cut from mid-sentence gets its capital; "iPad" stays as it is. */
export function capitalised(title) {
  return title.replace(/^\p{Ll}(?=[\p{Ll}'’]*(?:[ ,]|$))/u, (letter) => letter.toUpperCase());
}

export const isoDay = (time) => new Date(time).toISOString().slice(0, 10);

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const monthName = (time) => `${MONTHS[time.slice(5, 7) - 1]} ${time.slice(0, 4)}`;

export const dayName = (time) => `${Number(time.slice(8, 10))} ${monthName(time)}`;

/** 730 as "2 years". */
export const daysName = (days) => ({ 365: "year", 730: "2 years" })[days] ?? `${days} days`;

export function duration(milliseconds) {
  const days = milliseconds / DAY_MS;
  if (days < 1 / 24) return "under an hour";
  if (days < 2) return counted(Math.floor(days * 24), "hour");
  if (days < 61) return counted(Math.floor(days), "day");
  return days < 730
    ? counted(Math.round(days / 30.44), "month")
    : counted(Math.floor(days / 365), "year");
}

export function folded(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("’", "'");
}

export const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);
