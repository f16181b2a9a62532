/** The buttons under the board, and the keys that press them. */

import { find, shortcutKey } from "../lib/dom.js";
import { _ } from "../lib/words.js";

/**
 * Wires up a button, and the key in its `aria-keyshortcuts`.
 * @param {string} selector
 * @param {() => void} action
 */
export function control(selector, action) {
  const button = find(selector);
  const shortcut = button.getAttribute("aria-keyshortcuts")?.toLowerCase();
  button.addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const typing =
      event.target instanceof Element && event.target.matches("input, select, textarea");
    if (typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    if (`${event.shiftKey ? "shift+" : ""}${shortcutKey(event)}` !== shortcut) return;
    event.preventDefault();
    action();
  });
  return button;
}

const CONFIRMATION_MS = 1500;

/**
 * A button that copies the field beside it.
 * @param {HTMLElement} holder
 */
export function copier(holder) {
  const field = find("input", HTMLInputElement, holder);
  const note = find("[role=status]", HTMLElement, holder);
  find("button", HTMLElement, holder).addEventListener("click", async () => {
    field.select();
    // A page on plain HTTP has no clipboard API, but can still copy what is selected.
    const copied = await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).then(
      () => true,
      () => document.execCommand("copy"),
    );
    if (copied) find("button", HTMLElement, holder).focus();
    note.textContent = copied ? _("Copied") : _("Selected: now copy it");
    setTimeout(() => note.replaceChildren(), CONFIRMATION_MS);
  });
  return field;
}
