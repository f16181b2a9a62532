/** The fields of the account's forms. */

import { find } from "../../lib/dom.js";
import { RequestFailed } from "../../lib/request.js";
import { _ } from "../../lib/words.js";
import { field } from "../dialogs.js";

export const AS_TYPED = { autocapitalize: "none", spellcheck: "false" };

export function nameField() {
  const attributes = { name: "name", required: true, autofocus: true, autocomplete: "username" };
  return field(_("Name"), { ...attributes, ...AS_TYPED });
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

export function otpField(label = _("Code from your app, or a backup code")) {
  return field(label, { name: "otp", required: true, autocomplete: "one-time-code", ...AS_TYPED });
}

/**
 * Adds the field for a second factor to the open form, once the server has asked for one.
 * @param {unknown} failure
 * @returns {never}
 */
export function askForOtpIfNeeded(failure) {
  const isNeeded = failure instanceof RequestFailed && failure.code === "needs_otp";
  if (isNeeded && !document.querySelector("dialog [name=otp]")) {
    const added = otpField();
    document.querySelector("dialog form .error")?.before(added);
    find("input", HTMLInputElement, added).focus();
  }
  throw failure;
}
