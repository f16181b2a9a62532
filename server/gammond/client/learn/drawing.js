/** What the diagrams of the Learn pages share. Light is seat 0. */

import { Board } from "../board/board.js";
import { sideOf } from "../board/position.js";
import { find } from "../lib/dom.js";

/** @import { View } from "../board/board.js" */

/**
 * @param {Record<number, number>} light
 * @param {Record<number, number>} dark
 */
export function position(light, dark) {
  return { sides: [sideOf(light), sideOf(dark)] };
}

/** @param {string} play such as "8/5 6/5", with 25 for the bar and 0 for off */
export function arrows(play) {
  return [{ seat: 0, steps: play.split(" ").map((step) => step.split("/").map(Number)) }];
}

/**
 * @param {number[]} values
 * @param {string} play
 */
export function turn(values, play) {
  return { dice: { seat: 0, values }, arrows: arrows(play) };
}

/** @param {Record<string, View>} diagrams by their names in the page */
export function draw(diagrams) {
  for (const [name, view] of Object.entries(diagrams)) {
    new Board(find(`[data-diagram="${name}"]`)).show(view);
  }
}
