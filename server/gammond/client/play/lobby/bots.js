/** The house bots. Their ratings only follow their results, so their strength is told by PR. */

import { request } from "../socket.js";

/** @import { Bot } from "../protocol.js" */

/** @type {[leastPr: number, words: string][]} */
const STRENGTHS = [
  [20, "Has just learnt the game"],
  [10, "A friendly club player"],
  [3, "A strong tournament player"],
  [0, "World class"],
];

/** @returns {Promise<Bot[]>} weakest first */
export async function fetchBots() {
  return (await request("bots")).bots;
}

/** @param {number} pr */
export function strengthWords(pr) {
  return STRENGTHS.find(([least]) => pr >= least)?.[1];
}
