/** The board of the review, with a line for each player. */

import { Board } from "../board/board.js";
import { layoutOf } from "../board/position.js";
import { fill, find, html } from "../lib/dom.js";
import { ngettext, withNodes } from "../lib/words.js";

/** @import { Arrows } from "../board/board.js" */
/** @import { Step } from "./steps.js" */

export class Diagram {
  #board;
  #root;
  #plates;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#board = new Board(find(".board-host", HTMLElement, root));
    this.#plates = [0, 1].map((seat) => find(`.plate[data-seat="${seat}"]`, HTMLElement, root));
    this.light = Number(root.dataset.near);
    this.players = this.#plates.map((plate) => find(".name", HTMLElement, plate).innerText);
  }

  /** The seat at the bottom. */
  get near() {
    return Number(this.#root.dataset.near);
  }

  flip() {
    this.#root.dataset.near = `${1 - this.near}`;
  }

  /**
   * @param {Step} step
   * @param {Arrows[]} arrows
   * @param {boolean} animate
   */
  show({ crawford, seat, position }, arrows, animate) {
    const { turn, dice, cube, pips, score } = position;
    const offered = cube.offered && { value: cube.offered, owner: null, offeredTo: seat };
    const view = {
      ...layoutOf(position),
      near: this.near,
      light: this.light,
      numbers: seat ?? this.near,
      dice: dice && { seat: turn, values: dice.toSorted().reverse() },
      cube: this.#root.dataset.cube && !crawford ? offered || cube : null,
      arrows,
    };
    this.#board.show(view, { animate });
    const length = Number(this.#root.dataset.length) || Infinity;
    for (const [index, plate] of this.#plates.entries()) {
      plate.classList.toggle("acting", index === seat);
      const count = html("span", { class: "pips" }, pips[index]);
      const race = ngettext("{count} pip", "{count} pips", pips[index]);
      fill(find(".race", HTMLElement, plate), ...withNodes(race, { count }));
      find(".score", HTMLElement, plate).textContent = `${Math.min(score[index], length)}`;
    }
  }
}
