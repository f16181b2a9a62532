/** The line of play: the positions that led to the one on the board, and those stepped back from. */

import { fill, find, html } from "../lib/dom.js";
import { pgettext } from "../lib/words.js";

export class Line {
  /** @type {{xgid: string, words: string}[]} */
  #stops = [];
  #index = 0;
  #list = find("#line");
  #moved;

  /** @param {() => void} moved */
  constructor(moved) {
    this.#moved = moved;
  }

  get xgid() {
    return this.#stops[this.#index].xgid;
  }

  /** @param {string} xgid */
  begin(xgid) {
    this.#stops = [{ xgid, words: pgettext("line of play", "Start") }];
    this.#go(0);
  }

  /**
   * Go on from here, in place of whatever came next before.
   * @param {string} xgid
   * @param {string} words
   */
  add(xgid, words) {
    this.#stops.splice(this.#index + 1, Infinity, { xgid, words });
    this.#go(this.#index + 1);
  }

  /**
   * @param {1 | -1} direction
   * @returns {boolean} whether there was such a step
   */
  step(direction) {
    const exists = this.#index + direction in this.#stops;
    if (exists) this.#go(this.#index + direction);
    return exists;
  }

  /** @param {number} index */
  #go(index) {
    this.#index = index;
    const hadFocus = this.#list.contains(document.activeElement);
    const buttons = this.#stops.map(({ words }, each) => {
      const attributes = {
        type: "button",
        class: "small quiet",
        "aria-current": each === index && "step",
      };
      return html("button", { ...attributes, onclick: () => this.#go(each) }, words);
    });
    fill(this.#list, ...buttons.map((button) => html("li", {}, button))).hidden =
      buttons.length < 2;
    if (hadFocus) buttons[index].focus();
    this.#moved();
  }
}
