/** Whom the user ignores. The server forgets it at logout, so it is kept here and told again. */

import { load, save } from "../../lib/storage.js";
import { session } from "../session.js";
import { on, Refusal, request } from "../socket.js";

const MOST_KEPT = 100;

/** @param {string} name */
export function isIgnored(name) {
  return kept().includes(name);
}

/**
 * @param {string} name
 * @param {boolean} ignored
 */
export async function setIgnored(name, ignored) {
  await gag(name, ignored);
  const others = kept().filter((each) => each !== name);
  save(key(), ignored ? [...others, name].slice(-MOST_KEPT) : others);
}

function key() {
  return `ignored:${session.you?.name}`;
}

/** @returns {string[]} */
function kept() {
  /** @type {string[]} */
  const names = load(key(), []);
  return Array.isArray(names) ? names : [];
}

/**
 * Someone who is not logged in is gagged when they come.
 * @param {string} name
 * @param {boolean} ignored
 */
async function gag(name, ignored) {
  try {
    await request("gag", { name, on: ignored });
  } catch (refusal) {
    if (!(refusal instanceof Refusal && refusal.code === "not_online")) throw refusal;
  }
}

on("welcome", () => Promise.all(kept().map((name) => gag(name, true))));

on("lobby", ({ news }) => {
  const names = kept();
  for (const { kind, name } of news) if (kind === "login" && names.includes(name)) gag(name, true);
});
