/** Players' display names. Anyone may choose any, so one is never shown without its login name. */

import { html } from "../lib/dom.js";
import { isolated } from "../lib/words.js";
import { session } from "./session.js";
import { on } from "./socket.js";

/** @type {Map<string, string>} by login name */
const displayNames = new Map();

/** @param {{name: string, display_name: string | null}[]} players */
export function learnNames(players) {
  for (const { name, display_name } of players) {
    if (display_name) displayNames.set(name, display_name);
    else displayNames.delete(name);
    if (name === session.you?.name) session.you.display_name = display_name;
  }
}

/**
 * Such as "José @Jose"; only the login name if no other is known.
 * @param {string} name
 */
export function fullName(name) {
  const displayName = displayNames.get(name);
  if (!displayName) return isolated(name);
  const login = html("small", { dir: "ltr" }, `@${name}`);
  return html("span", { class: "full-name" }, html("bdi", {}, displayName), " ", login);
}

/**
 * The same as text.
 * @param {string} name
 */
export function spokenName(name) {
  const displayName = displayNames.get(name);
  return displayName ? `${displayName} @${name}` : name;
}

on("welcome", ({ you }) => learnNames([you]));
on("lobby", ({ players }) => learnNames(players));
on("table", ({ players }) => learnNames(players));
