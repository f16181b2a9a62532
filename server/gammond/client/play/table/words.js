/** Plays and terms in words: short for the eye, and spelt out for the ear. */

import { BAR, OFF, pointName } from "../../board/position.js";
import { html } from "../../lib/dom.js";

/** @import { TableEvent } from "../protocol.js" */
/** @typedef {{from: number, to: number, hit: boolean}} Hop */

export const LEVEL_LABELS = {
  single: "A single game",
  gammon: "A gammon",
  backgammon: "A backgammon",
};

export const CUBE_HINTS = new Map([
  ["no_double", "Hint: do not double."],
  ["double", "Hint: double."],
  ["take", "Hint: take."],
  ["drop", "Hint: pass."],
  ["redouble", "Hint: redouble."],
]);
export const PLAY_KEPT = "Your play will be sent once you are connected.";

/** @param {number} redoubles how many have been made since the double */
export function redoubleLabel(redoubles) {
  return ["Beaver", "Raccoon", "Otter"][redoubles] ?? "Redouble";
}

/**
 * A sentence whose names the style sheet may cut short, so that the rest of it shows.
 * @param {string} sentence
 * @param {string[]} names
 */
export function withShortNames(sentence, names) {
  return sentence
    .split(/(\w+)/)
    .map((word) => (names.includes(word) ? html("span", { class: "short-name" }, word) : word));
}

/** @param {string} word */
export function capital(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/**
 * @param {Hop[]} hops
 * @param {boolean} [mirrored] whether to use the other player's point numbers
 */
export function spokenPlay(hops, mirrored = false) {
  /** @param {number} point */
  const name = (point) =>
    pointName(mirrored && point !== BAR && point !== OFF ? BAR - point : point);
  const spoken = hops.map(({ from, to, hit }) =>
    hit ? `${name(from)} to ${name(to)}, hitting` : `${name(from)} to ${name(to)}`,
  );
  return spoken.join("; ");
}

/** @param {TableEvent} move as players write it, such as "6-4: 24/18 13/9*" */
export function writtenPlay(move) {
  const steps = hopsOf(move).map(
    ({ from, to, hit }) => `${pointName(from)}/${pointName(to)}${hit ? "*" : ""}`,
  );
  const grouped = [...new Set(steps)].map((step) => {
    const times = steps.filter((other) => other === step).length;
    return times > 1 ? `${step}(${times})` : step;
  });
  const roll = move.dice.toSorted().reverse().join("-");
  return steps.length ? `${roll}: ${grouped.join(" ")}` : `${roll}: no move`;
}

/**
 * @param {TableEvent} move
 * @returns {Hop[]}
 */
export function hopsOf({ steps, hits }) {
  return steps.map(([from, to], index) => ({ from, to, hit: hits[index] }));
}
