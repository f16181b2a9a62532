/** Logging in, registering, and one's own account. */

import { fill, find, html, icon } from "../lib/dom.js";
import { request as callApi } from "../lib/request.js";
import { button, closeDialog, copyable, field, form, openDialog } from "./dialogs.js";
import { toast } from "./notices.js";
import { enter, logOut, session, startAfresh } from "./session.js";
import { settingsFields } from "./settings.js";
import { on, request } from "./socket.js";

/** @import { Values } from "./dialogs.js" */

function showAccount() {
  const { you } = session;
  const own = you && html("button", { class: "small", onclick: openAccount });
  fill(
    find("#account"),
    own
      ? fill(own, icon("user"), html("span", {}, you.name))
      : button("Log in", openLogin, "small"),
  );
}

export function openLogin() {
  const fields = [nameField(), passwordField("Password", "password")];
  openDialog(
    "Log in",
    form("Log in", (values) => enter({ action: "login", ...values }), ...fields),
    html(
      "div",
      { class: "pair" },
      button("Register", openRegistration),
      button("Lost password", () => openRecovery(), "quiet"),
    ),
  );
}

export function openRegistration() {
  const code = field("Invitation code", { name: "code", autocomplete: "off" });
  openDialog(
    "Register",
    html("p", { class: "muted" }, "An account gives you a rating. It needs no email address."),
    form(
      "Register",
      (values) => enter({ action: "register", ...values }),
      nameField("Name (letters and _)"),
      newPasswordField("Password", "password"),
      html("details", {}, html("summary", {}, "I have an invitation"), code),
    ),
  );
}

/** @param {URLSearchParams} [mailed] */
async function openRecovery(mailed) {
  (await import("./lost-password.js")).openRecovery(mailed);
}

async function openNotifications() {
  await (await import("./notifications.js")).openNotifications();
}

/** @param {"renew" | "unsubscribe"} action */
async function updatePush(action) {
  if (window.Notification?.permission === "granted") await (await import("./push.js"))[action]();
}

function openAccount() {
  if (!session.you) return;
  const { name, guest } = session.you;
  const forGuests = [button("Register", openRegistration, "primary"), button("Log in", openLogin)];
  const forMembers = [
    button("Change password", () => openPasswordChange(name)),
    button("Recovery code", openRecoveryCode),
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
      html("a", { class: "button", href: "/api/v1/account/export", download: true }, "Export data"),
      button("Log out", () => updatePush("unsubscribe").finally(logOut).then(closeDialog)),
      button("Delete account", () => openDeletion(guest), "danger"),
    ),
  );
}

/** @param {string} name */
function openPasswordChange(name) {
  /** @param {Values} values */
  const change = async (values) => {
    await request("password", values);
    // The change has revoked the cookie, like every other login.
    await callApi("POST", "/session", { name, password: values.new });
    await updatePush("renew");
    toast("Your password is changed, and your other devices are logged out.");
  };
  const fields = [passwordField("Old password", "old"), newPasswordField("New password", "new")];
  openDialog("Change password", form("Change", change, ...fields));
}

function openRecoveryCode() {
  const advice = "It sets a new password once, if you lose yours. It replaces any earlier code.";
  /** @param {Values} values */
  const create = async (values) => {
    const { code } = await request("recovery_code", values);
    const warning = html("p", {}, "Keep it somewhere safe. It is not shown again.");
    openDialog("Your recovery code", warning, copyable("Recovery code", code));
  };
  const fields = [html("p", {}, advice), passwordField("Password", "password")];
  openDialog("Recovery code", form("Make a code", create, ...fields));
}

/** @param {boolean} guest */
function openDeletion(guest) {
  const warning =
    "This cannot be undone. You lose your unfinished matches; " +
    "finished ones stay in your opponents' histories.";
  /** @param {Values} values */
  const remove = async (values) => {
    await callApi("POST", "/account/deletion", values);
    startAfresh();
    toast("Your account is deleted.");
  };
  const password = !guest && passwordField("Password", "password");
  openDialog(
    "Delete your account",
    form("Delete for good", remove, html("p", {}, warning), password),
  );
}

function nameField(label = "Name") {
  const typing = { autocomplete: "username", autocapitalize: "none", spellcheck: "false" };
  return field(label, { name: "name", required: true, autofocus: true, ...typing });
}

/**
 * @param {string} label
 * @param {string} name
 */
function passwordField(label, name, autocomplete = "current-password") {
  return field(label, { type: "password", name, required: true, autocomplete });
}

/**
 * @param {string} label
 * @param {string} name
 */
function newPasswordField(label, name) {
  return passwordField(label, name, "new-password");
}

on("welcome", showAccount);
on("welcome", () => updatePush("renew"));
on("anonymous", showAccount);

if (location.hash === "#login") {
  history.replaceState(null, "", "/");
  openLogin();
}

function openMailedLink() {
  if (!location.hash.startsWith("#reset&")) return;
  openRecovery(new URLSearchParams(location.hash));
  history.replaceState(null, "", "/");
}
addEventListener("hashchange", openMailedLink);
openMailedLink();
