/** Modal dialogs, and the fields of the forms in them. */

import { html, icon } from "../lib/dom.js";
import { _ } from "../lib/words.js";

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @typedef {Record<string, string>} Values a form's fields, by name */

/**
 * Show a dialog in place of any that is open.
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  closeDialog();
  const close = { class: "quiet square", "aria-label": _("Close"), onclick: closeDialog };
  const heading = html("h2", { tabindex: -1 }, title);
  /** @type {HTMLDialogElement} */
  const dialog = html(
    "dialog",
    { "aria-label": title, closedby: "any", onclose: () => dialog.remove() },
    html("header", {}, heading, html("button", close, icon("close"))),
    html("div", { class: "stack" }, ...content),
  );
  document.body.append(dialog);
  dialog.showModal();
  // Not on Close, nor on a button that a key meant for the page would press.
  if (!dialog.querySelector("[autofocus]")) heading.focus();
  return dialog;
}

export function closeDialog() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * A form whose dialog closes once `submit` succeeds. If it fails, the form shows why and keeps
 * what was typed.
 * @param {string} label of the submit button
 * @param {(values: Values) => Promise<unknown>} submit
 * @param {Child[]} fields
 */
export function form(label, submit, ...fields) {
  const problem = html("p", { class: "error", role: "alert", hidden: true });
  const send = html("button", { class: "primary" }, label);
  const element = html("form", { class: "stack" }, ...fields, problem, send);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (send.ariaDisabled) return;
    send.ariaDisabled = "true";
    try {
      await submit(valuesOf(element));
      element.closest("dialog")?.close();
    } catch (error) {
      problem.hidden = false;
      problem.textContent = error instanceof Error ? error.message : `${error}`;
    } finally {
      send.ariaDisabled = null;
    }
  });
  return element;
}

/**
 * @param {HTMLFormElement} element
 * @returns {Values}
 */
export function valuesOf(element) {
  return Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, `${value}`]));
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {string} [classes]
 */
export function button(label, onclick, classes) {
  return html("button", { type: "button", class: classes, onclick }, label);
}

/**
 * @param {string} label
 * @param {Attributes} attributes of the input
 */
export function field(label, attributes) {
  return html("label", { class: "field" }, html("span", {}, label), html("input", attributes));
}

/**
 * @param {string} label
 * @param {Attributes} attributes of the input
 */
export function checkbox(label, attributes) {
  const input = html("input", { type: "checkbox", ...attributes });
  return html("label", { class: "check" }, input, label);
}

/**
 * A row of radio buttons.
 * @param {string} legend
 * @param {string} name
 * @param {string} chosen
 * @param {[value: string, label: string, detail?: string][]} options
 */
export function segments(legend, name, chosen, options) {
  const choices = options.map(([value, label, detail]) => {
    const input = html("input", { type: "radio", name, value, checked: value === chosen });
    return html("label", {}, input, label, detail && html("small", {}, detail));
  });
  const row = html("div", { class: "segments" }, ...choices);
  return html("fieldset", {}, html("legend", {}, legend), row);
}

/**
 * Text to be copied, such as a link or a code.
 * @param {string} label
 * @param {string} value
 */
export function copyable(label, value) {
  const input = html("input", { readonly: true, dir: "ltr", value, "aria-label": label });
  const copy = button(_("Copy"), async () => {
    input.select();
    // Pages served without HTTPS have no clipboard; the selected text can still be copied by hand.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(value);
    copy.textContent = _("Copied");
  });
  return html("div", { class: "joined to-copy" }, input, copy);
}
