/** The table's log: the match's events in order, with what was said between them. */

import { find, html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { Chat } from "../chat.js";
import { request } from "../socket.js";
import { writtenPlay } from "./words.js";

/** @import { TableEvent } from "../protocol.js" */
/** @import { Table } from "./table.js" */
/** @import { Said } from "../chat.js" */

export class Log {
  #chat;
  #input;

  /**
   * @param {HTMLElement} panel
   * @param {(text: string) => Promise<unknown>} send
   */
  constructor(panel, send) {
    this.#chat = new Chat(panel, send);
    this.#input = find("input", HTMLInputElement, panel);
  }

  /** @param {Table} table */
  open({ seating: { playing } }) {
    this.#chat.clear();
    this.#input.placeholder = playing ? _("Say something") : _("Whisper to the watchers");
    this.#input.ariaLabel = this.#input.placeholder;
    find("#whisper-note").hidden = playing;
  }

  /** @param {number} match whose chat the server has kept */
  restore(match) {
    return this.#chat.restore(() => request("chat_log", { match }));
  }

  close() {
    this.#chat.clear();
  }

  /**
   * @param {Said} said
   * @param {number} seq of the event that it follows
   */
  say(said, seq) {
    this.#chat.say(said, seq);
  }

  /**
   * @param {string} text
   * @param {number} seq
   */
  note(text, seq) {
    this.#chat.add(html("p", { class: "event" }, text), seq - 0.5);
  }

  /**
   * @param {Table} table
   * @param {TableEvent} event
   */
  event({ narrator, seating }, event) {
    const { kind, seat, seq, result } = event;
    const sentence = narrator.event(event);
    if (kind === "move") {
      // Notation counts from the mover's side, so a screen reader gets the sentence instead.
      const token = { class: seat === seating.seat ? "token light" : "token" };
      const line = { class: "play", role: "img", "aria-label": sentence };
      this.#chat.add(html("p", line, html("span", token), writtenPlay(event)), seq - 0.5);
    } else if (sentence && kind !== "roll") {
      this.note(sentence, seq);
    }
    if (result) this.note(narrator.gameHeadline(result), seq);
  }
}
