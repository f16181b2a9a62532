/** One's own account: its menu, and what that leads to. */

import { html } from "../../lib/dom.js";
import { request as callApi } from "../../lib/request.js";
import { updatePush } from "../account.js";
import { button, field, form, openDialog } from "../dialogs.js";
import { toast } from "../notices.js";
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
  const forGuests = [button("Register", openRegistration, "primary"), button("Log in", openLogin)];
  const forMembers = [
    button("Display name", () => openDisplayName(you)),
    button("Change password", openPasswordChange),
    button("Recovery code", openRecoveryCode),
    button("Second factor", openSecondFactor),
    you.role !== "player" && html("a", { class: "button", href: "/admin" }, "Console"),
  ];
  openDialog(
    name,
    guest && html("p", { class: "muted" }, "You are a guest, so your matches are unrated."),
    settingsFields(),
    html(
      "div",
      { class: "pair choices" },
      button("Notifications", openNotifications),
      ...(guest ? forGuests : forMembers),
      html("a", { class: "button", href: `/players/${name}` }, "My matches"),
      ...waysOut(
        guest ? confirmGuestsLogout : logOut,
        !guest && passwordField("Password", "password"),
      ),
    ),
  );
}

/** The server does not tell a banned visitor who they are. */
function openBannedAccount() {
  const attributes = { type: "password", name: "password", autocomplete: "current-password" };
  const password = field("Password (a guest has none)", attributes);
  openDialog("Your account", html("div", { class: "choices" }, ...waysOut(logOut, password)));
}

/**
 * @param {() => unknown} leave
 * @param {Child} password the field that confirms a deletion
 */
function waysOut(leave, password) {
  const data = { class: "button", href: "/api/v1/account/export.zip", download: true };
  return [
    html("a", data, "Export data"),
    button("Log out", leave),
    button("Delete account", () => openDeletion(password), "danger"),
  ];
}

async function openNotifications() {
  await (await import("../notifications.js")).openNotifications();
}

function logOut() {
  return updatePush("unsubscribe").finally(() => leaveBy(() => callApi("DELETE", "/session")));
}

function confirmGuestsLogout() {
  const warning =
    "A guest cannot log in again, so you lose your finished, saved and running matches. " +
    "Register, and you keep them.";
  openDialog(
    "Log out as a guest",
    html("p", {}, warning),
    html(
      "div",
      { class: "choices" },
      button("Register", openRegistration, "primary"),
      button("Log out for good", logOut, "danger"),
    ),
  );
}

/** @param {Player} you */
function openDisplayName(you) {
  const advice = `Others see it beside your login, ${you.name}. Leave it empty to show only that.`;
  /** @param {Values} values */
  const change = async (values) => {
    session.you = (await request("account", values)).you;
    toast("Your display name is changed.");
  };
  const shown = displayNameField("Name, in any script", { value: you.display_name ?? "" });
  openDialog("Display name", form("Change", change, html("p", {}, advice), shown));
}

function openPasswordChange() {
  const warning = session.you?.second_factor
    ? "This cancels your recovery code and your password for FIBS clients, and logs your other devices out."
    : "This cancels your recovery code, and logs your other devices out.";
  /** @param {Values} values */
  const change = async (values) => {
    const { token } = await request("password", values);
    // The change has revoked the cookie, like every other login.
    await callApi("POST", "/session", { token });
    tellOtherTabs();
    await updatePush("renew");
    const news = "Your password is changed, and any recovery code that you had no longer works.";
    offerRecoveryCode("Password changed", news, values.new);
  };
  const fields = [passwordField("Old password", "old"), newPasswordField("New password", "new")];
  openDialog("Change password", form("Change", change, html("p", {}, warning), ...fields));
}

/** @param {Child} password */
function openDeletion(password) {
  const warning =
    "This cannot be undone. You lose your unfinished matches; " +
    "finished ones stay in your opponents' histories.";
  /** @param {Values} values */
  const remove = (values) =>
    leaveBy(() => callApi("POST", "/account/deletion", values), "Your account is deleted.");
  openDialog(
    "Delete your account",
    form("Delete for good", remove, html("p", {}, warning), password),
  );
}
