/** Checker counts, and words for them. Nothing here decides what is legal. */

import { _, ngettext, pgettext } from "../lib/words.js";
import { facing, traitsOf } from "./variants.js";

/** @typedef {readonly number[]} Side 26 counts in that player's own numbers: 25 the bar, 0 off */
/** @typedef {readonly Side[]} Sides two, by seat */
/** @typedef {readonly number[]} Step `[from, to]` in the mover's numbers */
/**
 * @typedef {object} Layout the checkers, with what a variant must know beyond their counts
 * @property {Sides} sides
 * @property {string} [variant] of this game; standard unless given
 * @property {readonly (readonly number[])[]} [pinned] by seat, own points where its checker is pinned
 * @property {readonly number[]} [hit] by seat, how many of those at 25 are not just yet to enter
 */

export const BAR = 25;
export const OFF = 0;
/** Not a point of a `Side`: where those of its checkers at 25 are drawn that were never hit. */
export const WAITING = 26;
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

/**
 * @param {string} [variant]
 * @returns {Layout}
 */
export function startOf(variant) {
  const side = sideOf(traitsOf(variant).start).with(OFF, 0);
  return { variant, sides: [side, side] };
}

export const STARTING_SIDES = startOf().sides;

/**
 * @param {Omit<Layout, "sides"> & {board: Sides}} position as the server sends it
 * @returns {Layout}
 */
export function layoutOf({ board, variant, pinned, hit }) {
  return { sides: board, variant, pinned, hit };
}

/**
 * One side's counts, with its waiting checkers moved from the bar to `WAITING`.
 * @param {Layout} layout
 * @param {number} seat
 */
export function placesOf({ sides, variant, hit }, seat) {
  const side = sides[seat];
  const onBar = traitsOf(variant).entersAll ? (hit?.[seat] ?? 0) : side[BAR];
  return [...side.with(BAR, onBar), side[BAR] - onBar];
}

/**
 * The point as the other player numbers it. The bar and off are the same to both.
 * @param {number} point
 * @param {string} [variant]
 */
export function seenByOpponent(point, variant) {
  return point === OFF || point >= BAR ? point : facing(point, traitsOf(variant).sameWay);
}

/** @param {Side} side */
export function pips(side) {
  return side.reduce((sum, count, point) => sum + count * point, 0);
}

/**
 * The checkers after a step that the server has called legal.
 * @param {Layout} layout
 * @param {number} seat
 * @param {Step} step
 * @returns {Layout}
 */
export function afterStep(layout, seat, [from, to]) {
  const { variant, pinned = [[], []] } = layout;
  const { contact } = traitsOf(variant);
  const sides = layout.sides.map((side) => [...side]);
  const [mover, opponent] = [sides[seat], sides[1 - seat]];
  const met = to !== OFF && !mover[to] && opponent[seenByOpponent(to, variant)] > 0;
  mover[from] -= 1;
  mover[to] += 1;
  if (contact === "pin") {
    const held = pinned[1 - seat].filter((point) => mover[BAR - point]);
    return { variant, sides, pinned: pinned.with(1 - seat, met ? [...held, BAR - to] : held) };
  }
  const hit = [...(layout.hit ?? [0, 0])];
  if (from === BAR && hit[seat]) hit[seat] -= 1;
  if (met) {
    opponent[BAR] += 1;
    opponent[BAR - to] = 0;
    hit[1 - seat] += 1;
  }
  return { variant, sides, hit };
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
 * @param {Layout} layout
 * @param {number} seat
 * @param {boolean} [mirrored] whether to use the other player's point numbers
 */
export function describeSide(layout, seat, mirrored = false) {
  /** @type {(count: number, own: number) => string} */
  const words = (count, own) => {
    if (own === OFF) return _("{count} off", { count });
    if (own === BAR) return _("{count} on the bar", { count });
    if (own === WAITING) return _("{count} yet to enter", { count });
    const point = mirrored ? seenByOpponent(own, layout.variant) : own;
    return layout.pinned?.[seat].includes(own)
      ? ngettext("{number} pinned on {point}", "{number} pinned on {point}", count, { point })
      : _("{count} on {point}", { count, point });
  };
  return placesOf(layout, seat)
    .flatMap((count, point) => (count ? [words(count, point)] : []))
    .reverse()
    .join(", ");
}
