/** Putting a nonce into a random draw, and checking the draw, as docs/tournaments.md describes. */

import { request } from "../lib/request.js";
import { load, save } from "../lib/storage.js";
import { _ } from "../lib/words.js";

/** @typedef {{number: number, nonce: string, seed: number | null, late: boolean}} Entrant */
/** @typedef {{id: number, draw: {commitment: string, seed: string}, entrants: Entrant[]}} Drawn */

/**
 * Enter, and note what the server had committed to.
 * @param {number} id
 * @param {string} query
 */
export async function enter(id, query) {
  const nonce = hex(crypto.getRandomValues(new Uint8Array(16)));
  const { draw } = await request("POST", `/tournaments/${id}/entries${query}`, { nonce });
  save(`draw-${id}`, { commitment: draw.commitment, nonce });
}

/** @param {number} id */
export function forgetEntry(id) {
  save(`draw-${id}`, null);
}

/**
 * The verdict, as a sentence.
 * @param {Drawn} tournament
 */
export async function checkDraw({ id, draw, entrants }) {
  if (!crypto.subtle) return _("A browser can check the draw only over HTTPS.");
  const seed = Uint8Array.from(draw.seed.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const hash = hex(await crypto.subtle.digest("SHA-256", seed));
  const noted = load(
    `draw-${id}`,
    /** @type {{commitment: string, nonce: string} | null} */ (null),
  );
  if (hash !== (noted ?? draw).commitment) return _("The seed is not the one that was promised.");
  const drawn = entrants.filter(({ late }) => !late);
  const mixed = drawn.map(({ nonce }) => nonce).join(":");
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", seed, algorithm, false, ["sign"]);
  const tickets = await Promise.all(
    drawn.map(async ({ number }) =>
      hex(await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(`${number}:${mixed}`))),
    ),
  );
  const order = [...tickets].sort();
  if (drawn.some((entrant, index) => entrant.seed !== order.indexOf(tickets[index]) + 1))
    return _("The draw does not follow from the seed.");
  return drawn.some(({ nonce }) => nonce === noted?.nonce)
    ? _(
        "The draw follows from the promised seed, and from a random number that this browser added.",
      )
    : _("The draw follows from the promised seed.");
}

/** @param {ArrayBuffer | Uint8Array} bytes */
function hex(bytes) {
  return [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
