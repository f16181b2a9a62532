/** Logging in, registering, and coming back with a recovery code. */

import { find, html } from "../../lib/dom.js";
import { request as callApi, RequestFailed } from "../../lib/request.js";
import { load, save } from "../../lib/storage.js";
import { _ } from "../../lib/words.js";
import { openRecovery } from "../account.js";
import { button, field, form, openDialog } from "../dialogs.js";
import { toast } from "../notices.js";
import { enter, session } from "../session.js";
import {
  AS_TYPED,
  askForOtpIfNeeded,
  displayNameField,
  nameField,
  newPasswordField,
  passwordField,
} from "./fields.js";
import { offerRecoveryCode } from "./recovery-code.js";

/** @import { Values } from "../dialogs.js" */

const TYPING_PAUSE_MS = 300;

export function openLogin() {
  const loss = _("Your matches as a guest stay behind if you log in. To keep them, register.");
  /** @param {Values} values */
  const logIn = (values) =>
    enter({ action: "login", despite_ban: true, ...values }).catch(askForOtpIfNeeded);
  openDialog(
    _("Log in"),
    session.you?.guest && html("p", { class: "muted" }, loss),
    form(_("Log in"), logIn, nameField(), passwordField(_("Password"), "password")),
    html(
      "div",
      { class: "pair" },
      button(_("Register"), openRegistration),
      button(_("Lost password"), () => openRecovery(), "quiet"),
    ),
  );
}

export function openRegistration() {
  const invitation = load("invitation", "", "sessionStorage");
  const { fields, suggest } = nameFields();
  const code = field(_("Invitation code"), {
    name: "code",
    value: invitation,
    autocomplete: "off",
  });
  /** @param {Values} values */
  const register = async (values) => {
    const name = await suggest();
    const followsLink = !!location.hash;
    await enter({ action: "register", ...values, name });
    save("invitation", null, "sessionStorage");
    const news = _("You are registered. You log in as {name}.", { name });
    // A link that led here opens a dialog of its own.
    if (followsLink) toast([news, _("Your account's menu has a recovery code for you.")].join(" "));
    else offerRecoveryCode(_("Welcome"), news, values.password);
  };
  openDialog(
    _("Register"),
    html("p", { class: "muted" }, _("An account gives you a rating. It needs no email address.")),
    session.you?.guest &&
      html("p", { class: "muted" }, _("You keep the matches that you began as a guest.")),
    form(
      _("Register"),
      register,
      ...fields,
      newPasswordField(_("Password"), "password"),
      html("details", { open: !!invitation }, html("summary", {}, _("I have an invitation")), code),
    ),
  );
}

/** A name in any script, and a login name that follows it until the user types one. */
function nameFields() {
  const shown = displayNameField(_("Name, in any script"), { required: true });
  const login = field(_("Login (A to Z and _)"), {
    name: "name",
    autocomplete: "username",
    ...AS_TYPED,
  });
  const [wish, chosen] = [shown, login].map((each) => find("input", HTMLInputElement, each));
  let isTyped = false;
  /** @type {number | undefined} */
  let pause;
  const suggest = async () => {
    const like = wish.value.slice(0, 100);
    if (!isTyped && like.trim()) {
      const { name } = await callApi("GET", `/session/name?${new URLSearchParams({ like })}`);
      const isWanted = !isTyped && wish.value.slice(0, 100) === like;
      if (isWanted) chosen.value = name;
    }
    return chosen.value.trim();
  };
  /** @param {unknown} failure sending the form asks again, and then shows it */
  const passOver = (failure) => {
    if (!(failure instanceof RequestFailed)) throw failure;
  };
  wish.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => suggest().catch(passOver), TYPING_PAUSE_MS);
  });
  chosen.addEventListener("input", () => (isTyped = !!chosen.value));
  return { fields: [shown, login], suggest };
}
