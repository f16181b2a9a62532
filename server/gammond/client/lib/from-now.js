/** A coming moment in words. */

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
  const format = new Intl.RelativeTimeFormat(document.documentElement.lang, { numeric: "auto" });
  return format.format(Math.floor(seconds / size), unit);
}
