/** A coming moment in words. */

// Counts have the digits of the board and of every other count.
const LOCALE = `${document.documentElement.lang}-u-nu-latn`;

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/**
 * Such as "now", "in 90 seconds" or "in 5 minutes". It rounds down, so nobody comes too late.
 * @param {number} seconds
 */
export function fromNow(seconds) {
  const [unit, size] = UNITS.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  const format = new Intl.RelativeTimeFormat(LOCALE, { numeric: "auto" });
  return format.format(Math.floor(seconds / size), unit);
}

/**
 * Such as "3 days" or "2d 5h": the largest unit and, if there is a rest, the next. It rounds down.
 * @param {number} seconds
 * @param {"long" | "narrow"} unitDisplay
 */
export function timeSpan(seconds, unitDisplay) {
  /** @type {[string, number][]} */
  const units = [...UNITS, ["second", 1]];
  const first = units.findIndex(([, size]) => seconds >= size || size === 1);
  const parts = units.slice(first, first + 2).flatMap(([unit, size], index) => {
    const count = Math.floor((index ? seconds % units[first][1] : seconds) / size);
    const format = new Intl.NumberFormat(LOCALE, { style: "unit", unit, unitDisplay });
    return count || !index ? [format.format(count)] : [];
  });
  return new Intl.ListFormat(LOCALE, { type: "unit", style: "narrow" }).format(parts);
}
