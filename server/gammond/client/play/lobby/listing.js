/** The lobby's lists. */

import { find, html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";

/** @import { Child } from "../../lib/dom.js" */

export const ROWS_AT_ONCE = 100;

/** @type {WeakMap<Element, string>} */
const contents = new WeakMap();

/**
 * Show rows in a list, whose card is hidden while there are none. A row that has not changed stays
 * as it is, so that it keeps the focus and a click under way still lands.
 * @template T
 * @param {string} id
 * @param {T[]} items plain data, holding all that `draw` shows
 * @param {(item: T) => HTMLElement} draw
 * @param {boolean} [keepCard] whether the card has something to offer even with no rows
 */
export function showList(id, items, draw, keepCard = false) {
  const list = find(`#${id}`);
  const drawn = new Map([...list.children].map((each) => [contents.get(each), each]));
  const rows = items.map((item) => {
    const key = JSON.stringify(item);
    const each = drawn.get(key) ?? draw(item);
    drawn.delete(key);
    contents.set(each, key);
    return each;
  });
  for (const stale of drawn.values()) stale.remove();
  for (const [index, each] of rows.entries()) {
    if (list.children[index] !== each) list.insertBefore(each, list.children[index] ?? null);
  }
  list.closest("section")?.toggleAttribute("hidden", !rows.length && !keepCard);
}

/**
 * @param {Child} lead
 * @param {Child[]} title
 * @param {string} detail
 * @param {Child[]} buttons
 */
export function row(lead, title, detail, ...buttons) {
  const about = [html("strong", {}, ...title), html("span", { class: "muted small" }, detail)];
  return html("li", {}, lead, html("div", { class: "about" }, ...about), ...buttons);
}

/** @param {number} value @param {boolean} [provisional] */
export function rating(value, provisional = false) {
  const mark = { role: "img", "aria-label": _("provisional"), title: _("Provisional") };
  const shown = ` ${Math.round(value)}`;
  return html("span", { class: "rating" }, shown, provisional && html("span", mark, "?"));
}
