/** What a private site shows a stranger. After a login, the same address has the real page. */

import { find } from "../lib/dom.js";
import { openLogin, openRegistration } from "./account.js";
import { session } from "./session.js";
import { connect, on } from "./socket.js";

/** A dialog may still have a recovery code to show. */
function goInOnceDone() {
  if (session.you && !document.querySelector("dialog[open]")) location.reload();
}

find("#log-in").addEventListener("click", () => openLogin());
find("#register").addEventListener("click", () => openRegistration());
on("welcome", goInOnceDone);
document.addEventListener("close", goInOnceDone, { capture: true });

connect();
