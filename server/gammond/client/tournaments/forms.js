/** What the forms of tournaments share. */

import { find } from "../lib/dom.js";
import { RequestFailed } from "../lib/request.js";

/**
 * Show each `data-when="name=one|other"` group only while that field has one of those values.
 * @param {HTMLFormElement} form
 */
export function showWhatApplies(form) {
  for (const group of form.querySelectorAll("fieldset")) {
    if (!group.dataset.when) continue;
    const [name, values] = group.dataset.when.split("=");
    group.hidden = group.disabled = !values.split("|").includes(valuesOf(form)[name]);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 * @returns {Record<string, string>}
 */
export function valuesOf(form, submitter) {
  return Object.fromEntries([...new FormData(form, submitter)].map(([k, v]) => [k, `${v}`]));
}

/**
 * Do something once at a time, and show why if the server refuses.
 * @param {HTMLElement} control the form or button that asked
 * @param {() => Promise<unknown>} work
 * @param {HTMLElement} [alert]
 */
export async function attempt(control, work, alert = find("[role=alert]", HTMLElement, control)) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  alert.replaceChildren();
  try {
    await work();
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    alert.textContent = error.message;
    alert.scrollIntoView({ block: "nearest" });
  } finally {
    control.ariaBusy = null;
  }
}
