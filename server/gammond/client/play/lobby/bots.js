/** The house bots. Their ratings only follow their results, so their strength is told by PR. */

import { _, pgettext } from "../../lib/words.js";
import { request } from "../socket.js";

/** @import { Bot } from "../protocol.js" */

const LEVELS = new Map([
  ["Advanced", pgettext("bot", "Advanced")],
  ["Beginner", pgettext("bot", "Beginner")],
  ["Casual", pgettext("bot", "Casual")],
  ["Expert", pgettext("bot", "Expert")],
]);

/** @type {[leastPr: number, words: string][]} */
const STRENGTHS = [
  [20, _("Has just learnt the game")],
  [10, _("A friendly club player")],
  [3, _("A strong tournament player")],
  [0, _("World class")],
];

/** @returns {Promise<Bot[]>} weakest first */
export async function fetchBots() {
  return (await request("bots")).bots;
}

/** @param {number} pr */
export function strengthWords(pr) {
  return STRENGTHS.find(([least]) => pr >= least)?.[1];
}

/** @param {string} name a house bot's */
export function levelWords(name) {
  const level = name.replace(/Bot$/, "");
  return LEVELS.get(level) ?? level;
}
