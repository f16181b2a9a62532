/** One's own account: its menu, and what that leads to. */

import { html } from "../../lib/dom.js";
import { request as callApi } from "../../lib/request.js";
import { _ } from "../../lib/words.js";
import { updatePush } from "../account.js";
import { button, field, form, openDialog } from "../dialogs.js";
import { toast } from "../notices.js";
import { onDemand } from "../on-demand.js";
import { leaveBy, session, tellOtherTabs } from "../session.js";
import { settingsFields } from "../settings.js";
import { request } from "../socket.js";
import { openLogin, openRegistration } from "./entering.js";
import { displayNameField, newPasswordField, passwordField } from "./fields.js";
import { offerRecoveryCode, openRecoveryCode } from "./recovery-code.js";
import { openSecondFactor } from "./second-factor.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Values } from "../dialogs.js" */
/** @import { Player } from "../protocol.js" */

export function openAccount() {
  const { you } = session;
  if (!you) return openBannedAccount();
  const { name, guest } = you;
  const forGuests = [
    button(_("Register"), openRegistration, "primary"),
    button(_("Log in"), openLogin),
  ];
  const forMembers = [
    button(_("Display name"), () => openDisplayName(you)),
    button(_("Change password"), openPasswordChange),
    button(_("Recovery code"), openRecoveryCode),
    button(_("Second factor"), openSecondFactor),
    you.role !== "player" && html("a", { class: "button", href: "/admin" }, _("Console")),
  ];
  openDialog(
    name,
    guest && html("p", { class: "muted" }, _("You are a guest, so your matches are unrated.")),
    settingsFields(),
    html(
      "div",
      { class: "pair choices" },
      button(_("Notifications"), openNotifications),
      ...(guest ? forGuests : forMembers),
      html("a", { class: "button", href: `/players/${name}` }, _("My matches")),
      ...waysOut(
        guest ? confirmGuestsLogout : logOut,
        !guest && passwordField(_("Password"), "password"),
      ),
    ),
  );
}

/** The server does not tell a banned visitor who they are. */
function openBannedAccount() {
  const attributes = { type: "password", name: "password", autocomplete: "current-password" };
  const password = field(_("Password (a guest has none)"), attributes);
  openDialog(_("Your account"), html("div", { class: "choices" }, ...waysOut(logOut, password)));
}

/**
 * @param {() => unknown} leave
 * @param {Child} password the field that confirms a deletion
 */
function waysOut(leave, password) {
  const data = { class: "button", href: "/api/v1/account/export.zip", download: true };
  return [
    html("a", data, _("Export data")),
    button(_("Log out"), leave),
    button(_("Delete account"), () => openDeletion(password), "danger"),
  ];
}

async function openNotifications() {
  await (await onDemand("notifications")).openNotifications();
}

function logOut() {
  return updatePush("unsubscribe").finally(() => leaveBy(() => callApi("DELETE", "/session")));
}

function confirmGuestsLogout() {
  const warning = _(
    "A guest cannot log in again, so you lose your finished, saved and running matches. Register, and you keep them.",
  );
  openDialog(
    _("Log out as a guest"),
    html("p", {}, warning),
    html(
      "div",
      { class: "choices" },
      button(_("Register"), openRegistration, "primary"),
      button(_("Log out for good"), logOut, "danger"),
    ),
  );
}

/** @param {Player} you */
function openDisplayName(you) {
  const advice = _("Others see it beside your login, {name}. Leave it empty to show only that.", {
    name: you.name,
  });
  /** @param {Values} values */
  const change = async (values) => {
    session.you = (await request("account", values)).you;
    toast(_("Your display name is changed."));
  };
  const shown = displayNameField(_("Name, in any script"), { value: you.display_name ?? "" });
  openDialog(_("Display name"), form(_("Change"), change, html("p", {}, advice), shown));
}

function openPasswordChange() {
  const warning = session.you?.second_factor
    ? _(
        "This cancels your recovery code and your password for FIBS clients, and logs your other devices out.",
      )
    : _("This cancels your recovery code, and logs your other devices out.");
  /** @param {Values} values */
  const change = async (values) => {
    const { token } = await request("password", values);
    // The change has revoked the cookie, like every other login.
    await callApi("POST", "/session", { token });
    tellOtherTabs();
    await updatePush("renew");
    const news = _("Your password is changed, and any recovery code that you had no longer works.");
    offerRecoveryCode(_("Password changed"), news, values.new);
  };
  const fields = [
    passwordField(_("Old password"), "old"),
    newPasswordField(_("New password"), "new"),
  ];
  openDialog(_("Change password"), form(_("Change"), change, html("p", {}, warning), ...fields));
}

/** @param {Child} password */
function openDeletion(password) {
  const warning = _(
    "This cannot be undone. You lose your unfinished matches; finished ones stay in your opponents' histories.",
  );
  /** @param {Values} values */
  const remove = (values) =>
    leaveBy(() => callApi("POST", "/account/deletion", values), _("Your account is deleted."));
  openDialog(
    _("Delete your account"),
    form(_("Delete for good"), remove, html("p", {}, warning), password),
  );
}
