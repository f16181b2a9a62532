/** Setting a new password with a recovery code, or with one that is mailed. */

import { html } from "../lib/dom.js";
import { request as callApi } from "../lib/request.js";
import { _ } from "../lib/words.js";
import { AS_TYPED, askForOtpIfNeeded } from "./account/fields.js";
import { offerRecoveryCode } from "./account/recovery-code.js";
import { button, field, form, openDialog } from "./dialogs.js";
import { enter } from "./session.js";

/** @import { Values } from "./dialogs.js" */

/** @param {URLSearchParams} [mailed] the name and code of a mailed link */
export function openRecovery(mailed) {
  const [name, code] = ["name", "code"].map((key) => mailed?.get(key) ?? "");
  const typing = { autocomplete: "username", ...AS_TYPED };
  const secret = { type: "password", autocomplete: "new-password", autofocus: Boolean(mailed) };
  const advice = _("Use your recovery code, or ask the server's operator for one.");
  openDialog(
    _("Lost password"),
    !mailed && html("p", { class: "muted" }, advice),
    form(
      _("Set the password"),
      recover,
      field(_("Name"), {
        name: "name",
        value: name,
        required: true,
        autofocus: !mailed,
        ...typing,
      }),
      field(_("Recovery code"), { name: "code", value: code, required: true, autocomplete: "off" }),
      field(_("New password"), { name: "password", required: true, ...secret }),
    ),
    !mailed &&
      document.querySelector("meta[name=sends-mail]") &&
      button(_("Reset by email"), openReset),
  );
}

/** @param {Values} values */
async function recover(values) {
  await enter({ action: "recover", ...values }).catch(askForOtpIfNeeded);
  offerRecoveryCode(_("Welcome back"), _("Your password is set."), values.password);
}

function openReset() {
  const typing = { type: "email", autocomplete: "email", required: true, autofocus: true };
  /** @param {Values} values */
  const ask = async (values) => {
    await callApi("POST", "/password-resets", values);
    const answer = _("If that address is confirmed here, a mail is on its way to it.");
    openDialog(_("Look in your mail"), html("p", {}, answer));
  };
  const address = field(_("Email address"), { name: "email", ...typing });
  openDialog(_("Reset by email"), form(_("Mail me a link"), ask, address));
}
