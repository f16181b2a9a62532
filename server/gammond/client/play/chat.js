/** A chat log with its input. */

import { dayAndTime } from "../lib/day-and-time.js";
import { find, html } from "../lib/dom.js";
import { _ } from "../lib/words.js";
import { playerLink } from "./names.js";

/** @typedef {{from: string, text: string, channel?: string, sent_at?: string, seq?: number | null}} Said */
/** @typedef {Said & {sent_at: string}} KeptLine */

const MOST_LINES = 800;
const MOST_FETCHES = 3;
const ADDRESSEES = new Map([
  ["alert", _("(to you)")],
  ["whisper", _("(to watchers)")],
]);

export class Chat {
  #log;
  /** @type {WeakMap<Element, number>} */
  #places = new WeakMap();
  #heard = 0;
  #restorings = 0;
  #liveness;

  /**
   * @param {HTMLElement} panel
   * @param {(text: string) => Promise<unknown>} send if it fails, the text stays in the input
   */
  constructor(panel, send) {
    this.#log = find(".chat-log", HTMLElement, panel);
    this.#liveness = this.#log.ariaLive;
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
   * @param {Said} said
   * @param {number} [place] as for `add`
   */
  say(said, place) {
    this.#heard++;
    this.add(lineOf(said), place);
  }

  /**
   * Show what the server has kept, in place of all that was said so far.
   * @param {() => Promise<{lines: KeptLine[]}>} fetch
   * @returns {Promise<KeptLine[]>} none if the log has been cleared meanwhile
   */
  async restore(fetch) {
    const restoring = ++this.#restorings;
    let [heard, fetches, lines] = [-1, 0, /** @type {KeptLine[]} */ ([])];
    // A line that comes meanwhile may or may not be among them.
    while (heard !== this.#heard && fetches++ < MOST_FETCHES) {
      heard = this.#heard;
      ({ lines } = await fetch());
      if (restoring !== this.#restorings) return [];
    }
    this.#log.ariaLive = "off"; // old lines are not news
    for (const line of this.#log.querySelectorAll(".said")) line.remove();
    for (const line of lines) this.add(lineOf(line), line.seq ?? 0);
    requestAnimationFrame(() => setTimeout(() => (this.#log.ariaLive = this.#liveness)));
    return lines;
  }

  /** @param {string} text something that happened, as opposed to something said */
  note(text) {
    this.add(html("p", { class: "event" }, text));
  }

  clear() {
    this.#restorings++;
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

/** @param {Said} said */
function lineOf({ from, text, channel = "", sent_at: sent, seq }) {
  const addressees = ADDRESSEES.get(channel);
  const speaker = html("b", {}, playerLink(from), addressees && ` ${addressees}`);
  // At a table, the moves around a line say when it was.
  const when = sent && !seq && html("time", { datetime: sent }, dayAndTime(sent));
  const kept = { class: channel === "alert" ? undefined : "said" };
  return html("p", kept, speaker, " ", html("bdi", {}, text), when);
}
