/** The account's button in the header. Its dialogs are loaded when they are wanted. */

import { fill, find, html, icon } from "../lib/dom.js";
import { save } from "../lib/storage.js";
import { _ } from "../lib/words.js";
import { button } from "./dialogs.js";
import { on } from "./socket.js";

export async function openLogin() {
  (await import("./account/entering.js")).openLogin();
}

export async function openRegistration() {
  (await import("./account/entering.js")).openRegistration();
}

export async function openAccount() {
  (await import("./account/own.js")).openAccount();
}

/** @param {URLSearchParams} [mailed] */
export async function openRecovery(mailed) {
  (await import("./lost-password.js")).openRecovery(mailed);
}

/** @param {"renew" | "unsubscribe"} action */
export async function updatePush(action) {
  if (window.Notification?.permission === "granted") await (await import("./push.js"))[action]();
}

/** @param {string} label */
function showAccount(label) {
  const own = html("button", { class: "small", onclick: openAccount });
  fill(find("#account"), fill(own, icon("user"), html("span", {}, label)));
}

on("welcome", ({ you }) => showAccount(you.name));
on("welcome", () => updatePush("renew"));
on("banned", () => showAccount(_("Your account")));
on("anonymous", () => fill(find("#account"), button(_("Log in"), openLogin, "small")));

if (location.hash === "#login") {
  history.replaceState(null, "", "/");
  openLogin();
}

function openAccountLink() {
  const link = new URLSearchParams(location.hash);
  if (link.has("#join")) {
    save("invitation", link.get("#join"), "sessionStorage");
    openRegistration();
  } else if (link.has("#reset")) openRecovery(link);
  else return;
  history.replaceState(null, "", "/");
}
addEventListener("hashchange", openAccountLink);
openAccountLink();
