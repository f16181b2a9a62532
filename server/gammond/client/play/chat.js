/** A chat log with its input. */

import { find, html } from "../lib/dom.js";
import { appendBounded } from "./notices.js";

const MOST_LINES = 300;

export class Chat {
  #log;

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
   */
  say(speaker, text) {
    this.#add(html("p", {}, html("b", {}, speaker), " ", html("bdi", {}, text)));
  }

  /** @param {string} text something that happened, as opposed to something said */
  note(text) {
    this.#add(html("p", { class: "event" }, text));
  }

  /**
   * A play in the table's log.
   * @param {string} player
   * @param {boolean} light
   * @param {string} play
   */
  play(player, light, play) {
    const token = { class: light ? "token light" : "token", role: "img", "aria-label": player };
    this.#add(html("p", { class: "play" }, html("span", token), play));
  }

  clear() {
    this.#log.replaceChildren();
  }

  /** @param {HTMLElement} line */
  #add(line) {
    const log = this.#log;
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    appendBounded(log, line, MOST_LINES);
    if (following) this.#scrollToEnd();
  }

  #scrollToEnd() {
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
