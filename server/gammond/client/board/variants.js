/** How the variants differ in what a board shows. What is legal is for the server to say. */

/**
 * @typedef {object} Traits
 * @property {Record<number, number>} start
 * @property {"hit" | "pin" | "block"} contact what happens to a lone checker
 * @property {boolean} sameWay whether both players go the same way round
 * @property {boolean} entersAll whether the checkers start off the board
 * @property {boolean} cube
 * @property {boolean} rollsAgain whether the opening roll only picks who starts
 */

/** @type {Traits} */
const STANDARD = {
  start: { 24: 2, 13: 5, 8: 3, 6: 5 },
  contact: "hit",
  sameWay: false,
  entersAll: false,
  cube: true,
  rollsAgain: false,
};
const PORTES = { ...STANDARD, cube: false, rollsAgain: true };
/** @type {Traits} */
const BLOCKING = { ...PORTES, start: { 24: 15 }, contact: "block", sameWay: true };

/** @type {Record<string, Traits>} */
const TRAITS = {
  standard: STANDARD,
  nackgammon: { ...STANDARD, start: { 24: 2, 23: 2, 13: 4, 8: 3, 6: 4 } },
  hypergammon: { ...STANDARD, start: { 24: 1, 23: 1, 22: 1 } },
  portes: PORTES,
  plakoto: { ...PORTES, start: { 24: 15 }, contact: "pin" },
  fevga: BLOCKING,
  tavli: PORTES,
  takhteh: PORTES,
  nardy: BLOCKING,
  acey_deucey: { ...PORTES, start: { 25: 15 }, entersAll: true },
};
const TAVLI = ["portes", "plakoto", "fevga"];

export function traitsOf(variant = "standard") {
  return TRAITS[variant];
}

/** Whether the engine is right about a variant, so that it has analysis, hints and strong bots. */
export function hasEngine(variant = "standard") {
  return variant === "standard" || variant === "nackgammon";
}

/**
 * @param {string | undefined} variant of a match
 * @param {number} game from 1
 */
export function variantOfGame(variant, game) {
  return variant === "tavli" ? TAVLI[(game + 2) % 3] : variant;
}

/**
 * One player's point, from 1 to 24, in the other's numbers.
 * @param {number} point
 * @param {boolean} sameWay
 */
export function facing(point, sameWay) {
  return sameWay ? ((point + 11) % 24) + 1 : 25 - point;
}
