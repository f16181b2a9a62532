/** Making a recovery code. */

import { html } from "../../lib/dom.js";
import { request as callApi } from "../../lib/request.js";
import { _ } from "../../lib/words.js";
import { button, closeDialog, copyable, form, openDialog } from "../dialogs.js";
import { passwordField } from "./fields.js";

export function openRecoveryCode() {
  const advice = _("It sets a new password once, if you lose yours. It replaces any earlier code.");
  const fields = [html("p", {}, advice), passwordField(_("Password"), "password")];
  openDialog(
    _("Recovery code"),
    form(_("Make a code"), ({ password }) => showNewCode(password), ...fields),
  );
}

/**
 * For someone who has just chosen a password, and so has no code.
 * @param {string} title
 * @param {string} news what has just happened
 * @param {string} password
 */
export function offerRecoveryCode(title, news, password) {
  const advice = _(
    "If you lose your password, a recovery code lets you back in. You have none now.",
  );
  openDialog(
    title,
    form(_("Make a code"), () => showNewCode(password), html("p", {}, news), html("p", {}, advice)),
    button(_("Not now"), closeDialog, "quiet"),
  );
}

/** @param {string} password */
async function showNewCode(password) {
  const { code } = await callApi("POST", "/account/recovery-code", { password });
  const warning = html("p", {}, _("Keep it somewhere safe. It is not shown again."));
  openDialog(_("Your recovery code"), warning, copyable(_("Recovery code"), code));
}
