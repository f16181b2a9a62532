/** The user's saved matches. */

import { html } from "../../lib/dom.js";
import { button, form, openDialog } from "../dialogs.js";
import { linkNames } from "../names.js";
import { session } from "../session.js";
import { emit, on, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { row, showList } from "./listing.js";

/** @import { SavedMatch } from "../protocol.js" */

/** @param {{saved: SavedMatch[]}} message */
function show({ saved }) {
  showList("saved", saved, savedRow);
}

/** @param {SavedMatch} saved */
function savedRow(saved) {
  const seat = saved.players.indexOf(session.you?.name ?? "");
  const name = saved.players[1 - seat];
  const resume = async () => emit("inviting", await request("resume", { name }));
  return row(
    null,
    [
      ...linkNames(`${saved.score[seat]}–${saved.score[1 - seat]} against ${name} `, name),
      warning(saved, seat),
    ],
    termsWords(saved.terms),
    saved.expires_at && button("Concede", () => confirmConcession(name), "small quiet"),
    button("Resume", resume, "small primary"),
  );
}

/**
 * @param {SavedMatch} saved
 * @param {number} seat
 */
function warning({ blamed, clock_runs, expires_at }, seat) {
  if (blamed !== seat || !expires_at) return null;
  const day = new Date(expires_at).toLocaleDateString("en", { day: "numeric", month: "short" });
  const text = clock_runs ? "your clock is running" : `resume by ${day}, or lose`;
  return html("span", { class: "badge warning" }, text);
}

/** @param {string} name */
function confirmConcession(name) {
  const question = html("p", {}, `${name} wins the match, as if it had been played out.`);
  openDialog(
    "Concede the match",
    form("Concede", () => request("concede", { name }), question),
  );
}

async function reload() {
  show(await request("saved"));
}

on("welcome", show);
on("anonymous", () => show({ saved: [] }));
on("saved_match", reload);
on("leave_table", reload);
on("update", ({ state }) => state.saved && reload());
