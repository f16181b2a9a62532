/** The buttons on the board, and the line that says what is being waited for. */

import { fill, html } from "../../lib/dom.js";
import { withShortNames } from "./words.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {() => unknown} run
 * @property {string} [key] its keyboard shortcut
 * @property {boolean} [primary]
 * @property {boolean} [disabled]
 * @property {boolean} [onDice] whether it stands where the dice land, not in the other half
 * @property {boolean} [grave] whether a slip would cost the game: it is never given the focus,
 *   and wakes only once the user's hands have been still for a moment
 */

/** Longer than the gap in a double tap, and than the wait before a held key repeats. */
const STILLNESS_MS = 600;

export class Actions {
  /** @type {Map<Action, HTMLButtonElement>} */
  #buttons = new Map();
  #shown = "";
  /** @type {number | null} */
  #waking = null;
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    element.addEventListener("pointerdown", () => this.#keepAsleep());
    // Otherwise a stray tap would focus a sleeping button, and a stray Enter then press it.
    element.addEventListener("mousedown", (event) => event.preventDefault());
    element.ownerDocument.addEventListener("keydown", () => this.#keepAsleep(), true);
  }

  /**
   * @param {string} prompt
   * @param {Action[]} actions the same labels under the same prompt must mean the same
   * @param {string[]} [names] those that the prompt may hold
   */
  show(prompt, actions, names = []) {
    const shown = JSON.stringify([prompt, actions]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#buttons = new Map(actions.map((action) => [action, this.#button(action)]));
    /** @param {boolean} onDice */
    const buttons = (onDice) =>
      [...this.#buttons].filter(([action]) => !!action.onDice === onDice).map(([, made]) => made);
    fill(
      this.#element,
      html(
        "div",
        { class: "lane" },
        prompt && html("p", {}, ...withShortNames(prompt, names)),
        ...buttons(false),
      ),
      html("div", { class: "lane on-dice" }, ...buttons(true)),
    );
    this.#sleep();
  }

  /** The button that Enter may safely press. */
  get safest() {
    return [...this.#buttons].find(
      ([{ primary, grave, disabled }]) => primary && !grave && !disabled,
    )?.[1];
  }

  /** @param {string} key */
  has(key) {
    return [...this.#buttons.keys()].some((action) => action.key === key);
  }

  /** @param {string} key */
  press(key) {
    [...this.#buttons].find(([action]) => action.key === key)?.[1].click();
  }

  /** @param {Action} action */
  #button({ label, run, key, primary, disabled, grave }) {
    /** @type {HTMLButtonElement} */
    const button = html(
      "button",
      {
        type: "button",
        disabled,
        class: primary ? "primary" : undefined,
        "aria-keyshortcuts": key,
        "aria-disabled": grave ? "true" : undefined,
        onclick: () => button.ariaDisabled || run(),
      },
      label,
    );
    return button;
  }

  #keepAsleep() {
    if (this.#waking !== null) this.#sleep();
  }

  #sleep() {
    clearTimeout(this.#waking ?? undefined);
    this.#waking = setTimeout(() => {
      this.#waking = null;
      for (const button of this.#buttons.values()) button.ariaDisabled = null;
    }, STILLNESS_MS);
  }
}
