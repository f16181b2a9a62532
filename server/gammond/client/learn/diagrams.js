/** The positions that illustrate the Learn page. Light is seat 0. */

import { Board } from "../board/board.js";
import { sideOf, STARTING_SIDES } from "../board/position.js";
import { find } from "../lib/dom.js";

/** @import { View } from "../board/board.js" */

/**
 * @param {Record<number, number>} light
 * @param {Record<number, number>} dark
 */
function position(light, dark) {
  return { sides: [sideOf(light), sideOf(dark)] };
}

/** @param {string} play such as "8/5 6/5", with 25 for the bar and 0 for off */
function arrows(play) {
  return [{ seat: 0, steps: play.split(" ").map((step) => step.split("/").map(Number)) }];
}

/**
 * @param {number[]} values
 * @param {string} play
 */
function turn(values, play) {
  return { dice: { seat: 0, values }, arrows: arrows(play) };
}

/** @type {Record<string, View>} */
const DIAGRAMS = {
  start: { sides: STARTING_SIDES, arrows: arrows("24/14 14/11 11/2") },
  moving: { sides: STARTING_SIDES, ...turn([3, 1], "8/5 6/5") },
  hitting: {
    ...position({ 25: 1, 24: 1, 13: 5, 8: 3, 6: 5 }, { 24: 2, 13: 4, 10: 1, 8: 3, 6: 5 }),
    ...turn([6, 4], "25/21 21/15"),
  },
  "bearing-off": {
    ...position({ 5: 3, 4: 3, 3: 3, 2: 2, 1: 1 }, { 6: 4, 5: 4, 4: 3, 3: 2, 2: 1 }),
    ...turn([6, 3], "5/0 3/0"),
  },
  doubling: {
    ...position({ 6: 5, 5: 4, 4: 3, 3: 2, 2: 1 }, { 8: 1, 7: 1, 6: 4, 5: 4, 4: 4, 3: 1 }),
    cube: { value: 2, owner: null, offeredTo: 1 },
  },
  race: {
    ...position({ 24: 1, 13: 4, 8: 3, 6: 5, 5: 2 }, { 24: 2, 13: 5, 8: 2, 6: 4, 4: 2 }),
    ...turn([6, 5], "24/18 18/13"),
  },
  prime: position(
    { 13: 2, 9: 2, 8: 2, 7: 2, 6: 3, 5: 2, 4: 2 },
    { 22: 1, 8: 2, 6: 4, 5: 3, 4: 3, 3: 2 },
  ),
  blitz: {
    ...position(
      { 24: 2, 13: 1, 8: 2, 6: 4, 5: 2, 4: 2, 1: 2 },
      { 25: 1, 22: 1, 13: 5, 8: 3, 6: 5 },
    ),
    ...turn([5, 3], "8/3 6/3"),
  },
  anchor: {
    ...position({ 20: 2, 13: 2, 8: 2, 6: 3, 5: 2, 4: 2, 3: 2 }, { 13: 2, 8: 4, 6: 5, 4: 2, 3: 2 }),
    marks: [{ seat: 0, point: 20, kind: "source" }],
  },
};

for (const [name, view] of Object.entries(DIAGRAMS)) {
  new Board(find(`[data-diagram="${name}"]`)).show(view);
}
