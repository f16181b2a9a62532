/** Setting up the checkers: by tapping, by dragging, or by typing each side. */

import { BAR, CHECKERS, OFF, pointName, sideOf, STARTING_SIDES } from "../board/position.js";
import { find } from "../lib/dom.js";
import { _ } from "../lib/words.js";
import { withRestOff } from "./xgid.js";

/** @import { Board } from "../board/board.js" */
/** @import { Side, Sides } from "../board/position.js" */
/** @typedef {{seat: number, point: number}} Place the point is in that seat's numbers */

export class Editor {
  /** @type {Sides} */
  #sides = STARTING_SIDES;
  #near = 0;
  /** @type {number | null} the point that is pressed, in the near player's numbers */
  #pressed = null;
  #panel = find("#editor");
  #fields = [0, 1].map((seat) => find(`#side${seat}`, HTMLInputElement));
  #board;
  #changed;

  /**
   * @param {Board} board
   * @param {(sides: Sides) => void} changed
   */
  constructor(board, changed) {
    this.#board = board;
    this.#changed = changed;
    const surface = board.element;
    surface.addEventListener("pointerdown", (event) => {
      if (!this.active || event.button) return;
      this.#pressed = this.#pointAt(event);
      surface.setPointerCapture(event.pointerId);
    });
    surface.addEventListener("pointermove", (event) => {
      const held = this.#pressed === null ? null : this.#checkerOn(this.#pressed);
      if (held && this.#pointAt(event) !== this.#pressed)
        board.carry(held.seat, held.point, board.spotOf(event));
    });
    surface.addEventListener("pointerup", (event) => this.#release(this.#pointAt(event)));
    surface.addEventListener("pointercancel", () => this.#release(null));
    for (const [seat, field] of this.#fields.entries()) {
      field.addEventListener("input", () => field.setCustomValidity(""));
      field.addEventListener("change", () => this.#typed(seat, field));
    }
    find("#clear").addEventListener("click", () => changed([sideOf({}), sideOf({})]));
    find("#reset").addEventListener("click", () => changed(STARTING_SIDES));
  }

  get active() {
    return !this.#panel.hidden;
  }

  toggle() {
    this.#panel.hidden = this.active;
    find("#edit").ariaPressed = `${this.active}`;
    find("#diagram").classList.toggle("editing", this.active);
  }

  /**
   * @param {Sides} sides
   * @param {number} near
   */
  show(sides, near) {
    [this.#sides, this.#near] = [sides, near];
    for (const [seat, field] of this.#fields.entries()) {
      const stacks = sides[seat].map(
        (count, point) => point && count && `${pointName(point)}:${count}`,
      );
      field.value = stacks.filter(Boolean).reverse().join(" ");
      field.setCustomValidity("");
    }
  }

  /** @param {number | null} point */
  #release(point) {
    const from = this.#pressed;
    if (from === null) return;
    this.#pressed = null;
    const sides = this.#sides.map((side) => [...side]);
    const held = this.#checkerOn(from);
    if (point === from) this.#tap(sides, point);
    else if (point !== null && held) {
      sides[held.seat][held.point] -= 1;
      place(sides, this.#own(held.seat, point));
    }
    this.#changed(sides.map(withRestOff));
  }

  /**
   * @param {number[][]} sides
   * @param {number} point
   */
  #tap(sides, point) {
    const brush = find("#brush :checked", HTMLInputElement).value;
    const held = this.#checkerOn(point);
    if (brush === "0" || brush === "1") {
      if (sides[Number(brush)][OFF]) place(sides, this.#own(Number(brush), point));
    } else if (held) {
      sides[held.seat][held.point] = brush === "clear" ? 0 : sides[held.seat][held.point] - 1;
    }
  }

  /**
   * @param {number} seat
   * @param {HTMLInputElement} field
   */
  #typed(seat, field) {
    const side = readSide(field.value);
    if (typeof side === "string") {
      field.setCustomValidity(side);
      field.reportValidity();
      return;
    }
    const other = this.#sides[1 - seat].map((count, point) =>
      point < BAR && side[BAR - point] ? 0 : count,
    );
    this.#changed((seat ? [other, side] : [side, other]).map(withRestOff));
  }

  /**
   * @param {number} point
   * @returns {Place | undefined}
   */
  #checkerOn(point) {
    const places = [this.#near, 1 - this.#near].map((seat) => this.#own(seat, point));
    return places.find((each) => this.#sides[each.seat][each.point]);
  }

  /**
   * @param {number} seat
   * @param {number} point in the near player's numbers
   * @returns {Place}
   */
  #own(seat, point) {
    const isShared = point === BAR || point === OFF;
    return { seat, point: isShared || seat === this.#near ? point : BAR - point };
  }

  /** Beside the board is off. @param {PointerEvent} event */
  #pointAt(event) {
    return this.#board.pointAt(this.#board.spotOf(event)) ?? OFF;
  }
}

/**
 * Whatever the other side had on the point goes off.
 * @param {number[][]} sides
 * @param {Place} where
 */
function place(sides, { seat, point }) {
  sides[seat][point] += 1;
  if (point !== BAR && point !== OFF) sides[1 - seat][BAR - point] = 0;
}

/**
 * @param {string} text
 * @returns {Side | string} a string says what is wrong
 */
function readSide(text) {
  /** @type {Record<number, number>} */
  const counts = {};
  for (const word of text.replace(/\s*:\s*/g, ":").match(/[^\s,;]+/g) ?? []) {
    const [, name, count = "1"] = /^(bar|\d+)(?::(\d+))?$/.exec(word.toLowerCase()) ?? [];
    const point = name === "bar" ? BAR : Number(name);
    if (!(point > OFF && point <= BAR))
      return _("Cannot read “{word}”. Write a point and its checkers, as in 13:5 or bar:1.", {
        word,
      });
    counts[point] = (counts[point] ?? 0) + Number(count);
  }
  const side = sideOf(counts);
  return side[OFF] < 0
    ? _("A side has 15 checkers, not {count}.", { count: CHECKERS - side[OFF] })
    : side;
}
