/** The steps of the move list, which of them is showing, and the ways to go to another. */

import { find, setAttributes } from "../lib/dom.js";

/** @import { Sides, Step as CheckerStep } from "../board/position.js" */

/**
 * @typedef {object} Position
 * @property {Sides} board
 * @property {number} turn
 * @property {number[] | null} dice
 * @property {{value: number, owner: number | null, offered: number | null}} cube
 * @property {number[]} pips
 * @property {number[]} score
 * @property {string | null} xgid null in a variant that it cannot say
 * @property {string} [variant]
 * @property {number[][]} [pinned]
 * @property {number[]} [hit]
 */
/**
 * @typedef {object} Step something that was done, with the table as it stood just before
 * @property {number} number its place in the match's journal
 * @property {number | null} seat null for the end of a game
 * @property {string} text
 * @property {Position} position
 * @property {CheckerStep[] | null} play
 * @property {number} game
 * @property {boolean} crawford whether that is the Crawford game
 * @property {number | null} winner of that game, if it has one
 * @property {HTMLAnchorElement} link
 */

/** Safari refuses to change the address more often than about this. */
const ADDRESS_DELAY_MS = 150;

export class Steps {
  /** @type {((step: Step, previous: Step) => void)[]} */
  #listeners = [];
  #list;
  #addressTimer = 0;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
    /** @type {Step[]} */
    this.all = Array.from(list.querySelectorAll("a"), (link) => ({
      ...JSON.parse(link.dataset.step ?? ""),
      game: Number(link.closest("table")?.dataset.game),
      crawford: !!link.closest("[data-crawford]"),
      winner: JSON.parse(link.closest("table")?.dataset.winner ?? "null"),
      link: setAttributes(link, { tabindex: -1 }),
    }));
    this.current = this.all.find(({ link }) => link.ariaCurrent) ?? this.all[0];
    this.reveal();
    document.addEventListener("click", (event) => this.#followLink(event));
    // The history entry that a link leaves must name the step that was showing.
    document.addEventListener("click", () => this.#writeAddress(), { capture: true });
    addEventListener("popstate", () => this.#followAddress());
  }

  /** @param {(step: Step, previous: Step) => void} listener called now, and at every change */
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.current, this.current);
  }

  /**
   * The step that shows a journal entry, or the first after it. A long match is listed in parts, and
   * an entry of another part has none.
   * @param {number} number
   */
  at(number) {
    const { lowest, highest } = this.#list.dataset;
    if (number < Number(lowest) || number > Number(highest)) return undefined;
    return this.all.find((step) => step.number >= number);
  }

  /**
   * The nearest step in a direction that passes a test.
   * @param {1 | -1} direction
   * @param {(step: Step) => unknown} [test]
   */
  neighbour(direction, test = () => true) {
    const here = this.all.indexOf(this.current);
    return direction > 0
      ? this.all.slice(here + 1).find(test)
      : this.all.slice(0, here).findLast(test);
  }

  /**
   * The nearest start or end of a game.
   * @param {1 | -1} direction
   */
  boundary(direction) {
    const game = this.neighbour(direction)?.game;
    const within = this.all.filter((step) => step.game === game);
    return within.at(direction > 0 ? -1 : 0);
  }

  /** @param {Step | undefined} step */
  go(step) {
    const previous = this.current;
    if (!step || step === previous) return;
    setAttributes(previous.link, { "aria-current": false, tabindex: -1 });
    this.current = step;
    this.reveal();
    if (this.#list.contains(document.activeElement)) step.link.focus({ preventScroll: true });
    for (const listener of this.#listeners) listener(step, previous);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.#writeAddress(), ADDRESS_DELAY_MS);
  }

  /** Scrolls the list alone, so that the board stays where it is. */
  reveal() {
    const link = setAttributes(this.current.link, { "aria-current": "step", tabindex: 0 });
    const [item, list] = [link, this.#list].map((element) => element.getBoundingClientRect());
    this.#list.scrollTop += item.top + item.height / 2 - (list.top + list.height * 0.55);
  }

  #writeAddress() {
    if (!this.#addressTimer) return;
    this.#dropAddress();
    history.replaceState(null, "", `?at=${this.current.number}`);
  }

  #dropAddress() {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = 0;
  }

  #followAddress() {
    const number = parseInt(new URLSearchParams(location.search).get("at") ?? "") || 0;
    this.go(this.all.find((step) => step.number >= number) ?? this.all.at(-1));
    this.#dropAddress();
  }

  /** @param {MouseEvent} event */
  #followLink(event) {
    const link = event.target instanceof Element && event.target.closest("a[href^='?at=']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const step = this.at(parseInt(link.getAttribute("href")?.slice("?at=".length) ?? ""));
    if (!step) return; // the browser fetches its part
    event.preventDefault();
    this.go(step);
    if (!link.closest(".review")) find(".review").scrollIntoView();
  }
}
