/** The account's button in the header. Its dialogs are loaded when they are wanted. */

import { fill, find, html, icon } from "../lib/dom.js";
import { save } from "../lib/storage.js";
import { _ } from "../lib/words.js";
import { button } from "./dialogs.js";
import { onDemand } from "./on-demand.js";
import { on } from "./socket.js";

export async function openLogin() {
  (await onDemand("account/entering")).openLogin();
}

export async function openRegistration() {
  (await onDemand("account/entering")).openRegistration();
}

export async function openAccount() {
  (await onDemand("account/own")).openAccount();
}

/** @param {URLSearchParams} [mailed] */
export async function openRecovery(mailed) {
  (await onDemand("lost-password")).openRecovery(mailed);
}

/** @param {"renew" | "unsubscribe"} action */
export async function updatePush(action) {
  if (window.Notification?.permission === "granted") await (await onDemand("push"))[action]();
}

/** @param {string} label */
function showAccount(label) {
  const own = html("button", { class: "small", onclick: openAccount });
  fill(find("#account"), fill(own, icon("user"), html("span", { dir: "auto" }, label)));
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
