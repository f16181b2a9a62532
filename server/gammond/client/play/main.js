/** The page at `/`: the lobby, and the table that takes its place. */

import "./come-back.js"; // first, since the login dialog clears the address
import "./account.js";
import "./lobby/lobby.js";
import "./notice-strip.js";
import "./table/room.js";
import { fromNow } from "../lib/from-now.js";
import { find } from "../lib/dom.js";
import { RequestFailed } from "../lib/request.js";
import { _ } from "../lib/words.js";
import { toast } from "./notices.js";
import { connect, OFFLINE, on, Refusal } from "./socket.js";

// A refusal that no form has shown is shown here. Being offline has a banner of its own.
addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  if (!(reason instanceof Refusal || reason instanceof RequestFailed)) return;
  event.preventDefault();
  if (reason.message !== OFFLINE.message) toast(reason.message);
  else find("#connection").scrollIntoView({ block: "nearest" });
});

on("error", ({ message, translated }) => toast(translated ?? message));
on("notice", ({ text, translated }) => toast(translated ?? text));
on("shutdown", ({ seconds }) => {
  toast(_("The server stops {soon}. Matches in play are saved.", { soon: fromNow(seconds) }));
});

connect();
