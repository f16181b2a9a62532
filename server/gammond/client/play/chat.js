/** A chat log with its input. */

import { find, html } from "../lib/dom.js";

const MOST_LINES = 300;

export class Chat {
  #log;
  /** @type {WeakMap<Element, number>} */
  #places = new WeakMap();

  /**
   * @param {HTMLElement} panel
   * @param {(text: string) => Promise<unknown>} send if it fails, the text stays in the input
   */
  constructor(panel, send) {
    this.#log = find(".chat-log", HTMLElement, panel);
    const input = find("input", HTMLInputElement, panel);
    panel.addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = input.value;
      input.value = "";
      await send(text).catch((refusal) => {
        input.value ||= text;
        throw refusal;
      });
    });
    new ResizeObserver(() => this.#scrollToEnd()).observe(this.#log);
  }

  /**
   * @param {string} speaker
   * @param {string} text
   * @param {number} [place] as for `add`
   */
  say(speaker, text, place) {
    this.add(html("p", {}, html("b", {}, speaker), " ", html("bdi", {}, text)), place);
  }

  /** @param {string} text something that happened, as opposed to something said */
  note(text) {
    this.add(html("p", { class: "event" }, text));
  }

  clear() {
    this.#log.replaceChildren();
  }

  /**
   * @param {HTMLElement} line
   * @param {number} [place] it goes before the lines with a greater one; at the end unless given
   */
  add(line, place = Infinity) {
    const log = this.#log;
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    this.#places.set(line, place);
    const later = [...log.children].find((other) => (this.#places.get(other) ?? 0) > place);
    log.insertBefore(line, later ?? null);
    if (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
    if (following) this.#scrollToEnd();
  }

  #scrollToEnd() {
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
