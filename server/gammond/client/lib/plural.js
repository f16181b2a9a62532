/** Wording that depends on a count. */

/**
 * The form that fits. Give whole phrases, so that each can be translated.
 * @param {number} count
 * @param {string} one
 * @param {string} other
 */
export function plural(count, one, other) {
  return count === 1 ? one : other;
}
