/** A moment, in the reader's zone. */

/**
 * The time alone if it is today.
 * @param {string} moment in ISO 8601
 */
export function dayAndTime(moment) {
  const date = new Date(moment);
  const isToday = date.toDateString() === new Date().toDateString();
  const dateStyle = isToday ? undefined : "medium";
  return date.toLocaleString(document.documentElement.lang, { dateStyle, timeStyle: "short" });
}

/** @param {string} moment in ISO 8601 */
export function dayOf(moment) {
  const { lang } = document.documentElement;
  return new Date(moment).toLocaleDateString(lang, { day: "numeric", month: "short" });
}
