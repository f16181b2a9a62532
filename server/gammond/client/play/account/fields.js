/** The fields of the account's forms. */

import { field } from "../dialogs.js";

export const AS_TYPED = { autocapitalize: "none", spellcheck: "false" };

export function nameField() {
  const attributes = { name: "name", required: true, autofocus: true, autocomplete: "username" };
  return field("Name", { ...attributes, ...AS_TYPED });
}

/**
 * @param {string} label
 * @param {import("../../lib/dom.js").Attributes} attributes
 */
export function displayNameField(label, attributes) {
  const usual = { name: "display_name", autofocus: true, autocomplete: "nickname", dir: "auto" };
  return field(label, { ...usual, ...attributes });
}

/**
 * @param {string} label
 * @param {string} name
 */
export function passwordField(label, name, autocomplete = "current-password") {
  return field(label, { type: "password", name, required: true, autocomplete });
}

/**
 * @param {string} label
 * @param {string} name
 */
export function newPasswordField(label, name) {
  return passwordField(label, name, "new-password");
}
