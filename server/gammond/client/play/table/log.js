/** The table's log: the match's events in order, with what was said between them. */

import { find, html } from "../../lib/dom.js";
import { load, save } from "../../lib/storage.js";
import { Chat } from "../chat.js";
import { writtenPlay } from "./words.js";

/** @import { TableEvent } from "../protocol.js" */
/** @import { Table } from "./table.js" */
/** @typedef {{speaker: string, text: string, after: number}} Remark `after` is an event's `seq` */

const TALK_KEY = "table-talk";
const MOST_REMARKS = 100;

export class Log {
  #chat;
  #input;
  #owner = "";
  /** @type {Remark[]} the server keeps none, so the tab does, for a reload */
  #remarks = [];

  /**
   * @param {HTMLElement} panel
   * @param {(text: string) => Promise<unknown>} send
   */
  constructor(panel, send) {
    this.#chat = new Chat(panel, send);
    this.#input = find("input", HTMLInputElement, panel);
  }

  /** @param {Table} table */
  open({ seating: { match, seat, playing } }) {
    this.#chat.clear();
    this.#input.placeholder = playing ? "Say something" : "Whisper to the watchers";
    this.#input.ariaLabel = this.#input.placeholder;
    find("#whisper-note").hidden = playing;
    this.#owner = playing ? `${match}/${seat}` : `${match}`;
    const kept = load(TALK_KEY, { owner: "", remarks: this.#remarks }, "sessionStorage");
    this.#remarks = kept.owner === this.#owner ? kept.remarks : [];
    for (const { speaker, text, after } of this.#remarks) this.#chat.say(speaker, text, after);
  }

  close() {
    this.#chat.clear();
    save(TALK_KEY, null, "sessionStorage");
  }

  /** @param {Remark} remark */
  say(remark) {
    this.#chat.say(remark.speaker, remark.text, remark.after);
    this.#remarks = [...this.#remarks, remark].slice(-MOST_REMARKS);
    save(TALK_KEY, { owner: this.#owner, remarks: this.#remarks }, "sessionStorage");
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
