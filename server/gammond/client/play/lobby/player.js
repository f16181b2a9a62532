/** Going to a player: to their table, or by a link to the dialog about them. */

import { openPlayer } from "../names.js";
import { ensureLogin, session } from "../session.js";
import { on, request } from "../socket.js";

/** @param {{name: string} | {match: number}} whom */
export async function watch(whom) {
  await ensureLogin();
  await request("watch", whom);
}

function followPlayerLink() {
  const name = /^#player=(\w+)$/.exec(location.hash)?.[1];
  if (!name || !session.you) return;
  history.replaceState(null, "", "/");
  return openPlayer(name);
}

on("welcome", followPlayerLink);
addEventListener("hashchange", followPlayerLink);
