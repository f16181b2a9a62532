/** JSON in the browser's storage, which it may refuse or a user may have edited. */

/** @typedef {"localStorage" | "sessionStorage"} Area the second is one tab's own */

const PREFIX = "gammond:";

/**
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @param {Area} [area]
 * @returns {T}
 */
export function load(key, fallback, area = "localStorage") {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** Forget all that this tab has kept for itself. */
export function clearTab() {
  try {
    sessionStorage.clear();
  } catch {
    // Then it has kept nothing.
  }
}

/**
 * @param {string} key
 * @param {unknown} value null forgets the key
 * @param {Area} [area]
 */
export function save(key, value, area = "localStorage") {
  try {
    if (value === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Without storage everything still works, until the page is closed.
  }
}
