/** Passing messages: toasts for everyone, and announcements for screen readers. */

import { find, html } from "../lib/dom.js";

const PLAIN_TITLE = document.title;
export const SITE_NAME = find(".brand").getAttribute("aria-label");
const TOAST_MS = 6000;
const MOST_TOASTS = 3;
const MOST_ANNOUNCEMENTS = 12;

/** @type {{reason: string | null, turns: number}} */
const tab = { reason: null, turns: 0 };

/** @param {string} text */
export function announce(text) {
  if (text) appendBounded(find("#announcements"), html("p", {}, text), MOST_ANNOUNCEMENTS);
}

/** @param {string} text */
export function toast(text) {
  /** @type {HTMLElement} */
  const note = html("p", { class: "toast", onclick: () => note.remove() }, text);
  appendBounded(find("#toasts"), note, MOST_TOASTS);
  setTimeout(() => note.remove(), TOAST_MS);
}

export function clearToasts() {
  find("#toasts").replaceChildren();
}

/**
 * @param {Element} list
 * @param {Element} item
 * @param {number} most the oldest items beyond this many are dropped
 */
function appendBounded(list, item, most) {
  list.append(item);
  while (list.childElementCount > most) list.firstElementChild?.remove();
}

/** @param {string | null} reason shown in the browser's tab, until it is set to null */
export function flagTab(reason) {
  tab.reason = reason;
  showTitle();
}

/** @param {number} turns how many correspondence matches wait for the user */
export function countInTab(turns) {
  tab.turns = turns;
  showTitle();
}

function showTitle() {
  const title = tab.reason ? `● ${tab.reason} · ${SITE_NAME}` : PLAIN_TITLE;
  document.title = tab.turns ? `(${tab.turns}) ${title}` : title;
}
