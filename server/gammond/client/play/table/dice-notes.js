/** What this browser saw of each game's dice, kept for the review page to verify against. */

import { load, save } from "../../lib/storage.js";

/** @import { State } from "../protocol.js" */
/** @typedef {{commitment: string, seat: number, nonce: string}} Note */

const MOST_MATCHES = 100;
const MOST_GAMES = 200;

/**
 * Note the game in play, and return the nonce to send for it, if one may still be sent.
 * The first note of a game stands, so that a server cannot change its story.
 * @param {State} state
 * @param {number} seat
 */
export function nonceFor({ match, game, commitment, nonces, allowed }, seat) {
  const open = allowed[seat].includes("nonce");
  /** @type {Record<string, Note>} */
  const notes = load(`dice:${match}`, {});
  notes[game] ??= { commitment, seat, nonce: open ? newNonce() : nonces[seat] };
  keep(match, notes);
  return open ? notes[game].nonce || newNonce() : null;
}

function newNonce() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {number} match
 * @param {Record<string, Note>} notes
 */
function keep(match, notes) {
  save(`dice:${match}`, Object.fromEntries(Object.entries(notes).slice(-MOST_GAMES)));
  const matches = [...new Set([...load("noted-matches", []), match])];
  for (const old of matches.slice(0, -MOST_MATCHES)) save(`dice:${old}`, null);
  save("noted-matches", matches.slice(-MOST_MATCHES));
}
