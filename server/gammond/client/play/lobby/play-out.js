/** A link from the analysis board, which plays its position out against a bot. */

import { form, openDialog } from "../dialogs.js";
import { html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { ensureLogin } from "../session.js";
import { emit, request } from "../socket.js";

export async function followPlayLink() {
  const xgid = /^#play=(.+)$/.exec(location.hash)?.[1];
  if (!xgid) return;
  history.replaceState(null, "", "/");
  const start = async () => {
    await ensureLogin();
    emit("inviting", await request("play_out", { xgid }));
  };
  // Another site's link must not start a match by itself.
  if (document.referrer.startsWith(`${location.origin}/`)) return start();
  const note = html("p", {}, _("You take the side that must decide. The match is not rated."));
  openDialog(_("Play a position out against a bot"), form(_("Start"), start, note));
}
