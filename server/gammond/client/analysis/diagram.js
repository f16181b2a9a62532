/** The position on the board, with a line for each side. */

import { Board } from "../board/board.js";
import { pips } from "../board/position.js";
import { fill, find, html } from "../lib/dom.js";
import { _ } from "../lib/words.js";
import { diceOf } from "./xgid.js";

/** @import { View } from "../board/board.js" */
/** @import { Setup } from "./xgid.js" */

export const board = new Board(find("#diagram"));
const [farLine, nearLine] = document.querySelectorAll("#table .side");

/**
 * @param {Setup} setup
 * @param {number} near
 * @param {Partial<View>} [more] what differs from the position as it is set up
 * @param {boolean} [animate]
 */
export function draw(setup, near, more = {}, animate = false) {
  const { turn, power, owner, points } = setup;
  const [values, doubled] = [diceOf(setup), setup.dice === "D"];
  const cube = {
    value: 2 ** (power + +doubled),
    owner: owner ? +(owner < 0) : null,
    offeredTo: doubled ? 1 - turn : null,
  };
  const view = {
    sides: setup.sides,
    near,
    light: 0,
    numbers: turn,
    dice: values && { seat: turn, values },
    cube: setup.cubeless || setup.crawford ? null : cube,
    ...more,
  };
  board.show(view, { animate });
  for (const seat of [0, 1]) {
    const [line, count] = [seat === near ? nearLine : farLine, pips(view.sides[seat])];
    line.classList.toggle("acting", seat === turn);
    const race = seat
      ? _("Dark's pips: {count}", { count })
      : _("Light's pips: {count}", { count });
    const score =
      points > 0 &&
      html(
        "span",
        {},
        _("Score: {won} of {points}", { won: seat ? setup.score1 : setup.score0, points }),
      );
    fill(line, html("span", {}, race), score);
  }
}

/** @param {Setup} setup */
export function question(setup) {
  const dice = diceOf(setup)?.join("-");
  if (dice)
    return setup.turn ? _("Dark to play {dice}", { dice }) : _("Light to play {dice}", { dice });
  if (setup.dice === "D") return setup.turn ? _("Dark doubles") : _("Light doubles");
  return setup.turn ? _("Dark on roll") : _("Light on roll");
}
