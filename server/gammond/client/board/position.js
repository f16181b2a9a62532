/** Checker counts, and words for them. Nothing here decides what is legal. */

import { _, pgettext } from "../lib/words.js";

/** @typedef {readonly number[]} Side 26 counts in that player's own numbers: 25 the bar, 0 off */
/** @typedef {readonly Side[]} Sides two, by seat */
/** @typedef {readonly number[]} Step `[from, to]` in the mover's numbers */

export const BAR = 25;
export const OFF = 0;
export const CHECKERS = 15;

/**
 * A side with these checkers on the board and the rest borne off.
 * @param {Record<number, number>} points
 * @returns {Side}
 */
export function sideOf(points) {
  const side = Array.from({ length: BAR + 1 }, (_unused, point) => points[point] ?? 0);
  return side.with(OFF, CHECKERS - side.reduce((sum, count) => sum + count));
}

const STARTING_SIDE = sideOf({ 24: 2, 13: 5, 8: 3, 6: 5 });
export const STARTING_SIDES = [STARTING_SIDE, STARTING_SIDE];

/** @param {Side} side */
export function pips(side) {
  return side.reduce((sum, count, point) => sum + count * point, 0);
}

/**
 * The checkers after a step that the server has called legal.
 * @param {Sides} sides
 * @param {number} seat
 * @param {Step} step
 * @returns {Sides}
 */
export function afterStep(sides, seat, [from, to]) {
  const after = sides.map((side) => [...side]);
  const [mover, opponent] = [after[seat], after[1 - seat]];
  mover[from] -= 1;
  mover[to] += 1;
  if (to !== OFF) {
    opponent[BAR] += opponent[BAR - to];
    opponent[BAR - to] = 0;
  }
  return after;
}

/** @param {number} point */
export function pointName(point) {
  return point === BAR ? "bar" : point === OFF ? "off" : `${point}`;
}

/**
 * As `pointName`, but in the reader's language, where notation is not.
 * @param {number} point
 */
export function spokenPoint(point) {
  if (point === BAR) return pgettext("move from", "bar");
  return point === OFF ? pgettext("move to", "off") : `${point}`;
}

/**
 * One side in words, such as "2 on 24, 5 on 13, 3 off".
 * @param {Side} side
 * @param {boolean} [mirrored] whether to use the other player's point numbers
 */
export function describeSide(side, mirrored = false) {
  /** @type {(count: number, point: number) => string} */
  const words = (count, point) => {
    if (point === OFF) return _("{count} off", { count });
    if (point === BAR) return _("{count} on the bar", { count });
    return _("{count} on {point}", { count, point: mirrored ? BAR - point : point });
  };
  return side
    .flatMap((count, point) => (count ? [words(count, point)] : []))
    .reverse()
    .join(", ");
}
