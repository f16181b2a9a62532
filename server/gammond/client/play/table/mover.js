/** Entering a play on the board, by finger, mouse or keyboard. */

import { BAR, spokenPoint } from "../../board/position.js";
import { fill, html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { announce } from "../notices.js";
import { sound } from "../sound.js";
import { spokenPlay, spokenSource } from "./words.js";

/** @import { Board, Mark } from "../../board/board.js" */
/** @import { Spot } from "../../board/geometry.js" */
/** @import { Branch, Turn } from "./turn.js" */

/** How far a press must travel, in pixels, to be a drag and not a tap. */
const DRAG_DISTANCE = 9;
/** A drag that ends on its own point is a tap that slipped, unless it left it by more than this. */
const SLIP_DISTANCE = 24;
/** How far from the middle of the dice a tap still means them, in board units. */
const DICE_REACH = { along: 190, across: 70 };
const ARROWS = new Map([
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
  ["ArrowRight", 1],
  ["ArrowDown", 1],
]);

export class Mover {
  /** @type {Turn | null} */
  turn = null;
  /** @type {number | null} the point under the pointer or the keyboard's cursor */
  #pointed = null;
  /** @type {{point: number, x: number, y: number, dragging: boolean, strayed: boolean} | null} */
  #press = null;
  #board;
  #cursor;
  #handlers;

  /**
   * @param {Board} board
   * @param {HTMLElement} cursor holds one button for each checker that can move
   * @param {{changed: (animate: boolean) => void, diceTapped: () => void}} handlers
   */
  constructor(board, cursor, handlers) {
    this.#board = board;
    this.#cursor = cursor;
    this.#handlers = handlers;
    const surface = board.element;
    surface.addEventListener("pointerdown", (event) => this.#pressed(event));
    surface.addEventListener("pointermove", (event) => this.#moved(event));
    surface.addEventListener("pointerup", (event) => this.#released(event));
    surface.addEventListener("pointercancel", () => this.#letGo());
    surface.addEventListener("pointerleave", () => this.#letGo());
    surface.addEventListener("contextmenu", (event) => this.#rightClicked(event));
    cursor.addEventListener("keydown", (event) => this.#keyed(event));
  }

  /** @param {Turn | null} turn */
  begin(turn) {
    this.turn = turn;
    this.#press = this.#pointed = null;
    this.#listSources();
  }

  /** @returns {Mark[]} the checkers that can move or, once one is pointed at, where it can go */
  get marks() {
    const { turn } = this;
    if (!turn) return [];
    /** @type {(kind: Mark["kind"]) => (point: number) => Mark} */
    const mark = (kind) => (point) => ({ seat: turn.seat, point, kind });
    if (this.#pointed === null) return turn.sources.map(mark("source"));
    const targets = [...turn.routes(this.#pointed).keys()].map(mark("target"));
    return this.#press?.dragging ? targets : [mark("source")(this.#pointed), ...targets];
  }

  undo() {
    if (!this.turn?.played.length) return;
    this.turn.undo();
    announce(_("Undone."));
    this.#changed();
  }

  swapDice() {
    if (!this.turn?.canSwap) return;
    this.turn.swapDice();
    announce(_("The {die} plays first.", { die: this.turn.dice.values[0] }));
    this.#changed();
  }

  /** @param {number} die to play with the checker that the keyboard's cursor is on */
  playDie(die) {
    const buttons = [...this.#cursor.querySelectorAll("button")];
    const chosen =
      buttons.find((button) => button.matches(":focus")) ??
      buttons.find(({ tabIndex }) => tabIndex === 0);
    if (!this.turn || !chosen) return;
    const route = this.turn.withDie(this.turn.sources[buttons.indexOf(chosen)], die);
    if (route.length) this.#play(route);
    else announce(_("That checker cannot play a {die}.", { die }));
  }

  /** @param {Branch[]} route */
  #play(route) {
    if (this.turn && route.length) {
      this.turn.play(route);
      sound(route.some(({ hit }) => hit) ? "hit" : "step");
      announce(`${spokenPlay(route, this.turn.layout.variant)}.`);
    }
    this.#changed();
  }

  #changed() {
    this.#pointed = null;
    this.#listSources();
    this.#handlers.changed(true);
  }

  /** @param {number | null} point */
  #point(point) {
    const source = point !== null && this.turn?.sources.includes(point) ? point : null;
    if (source === this.#pointed) return;
    this.#pointed = source;
    this.#handlers.changed(false);
  }

  /** @param {PointerEvent} event */
  #pressed(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const spot = this.#board.spotOf(event);
    if (this.#isOnDice(spot)) return this.#handlers.diceTapped();
    const point = this.#board.pointAt(spot);
    if (!this.turn || point === null) return;
    this.#board.element.setPointerCapture(event.pointerId);
    this.#press = { point, x: event.clientX, y: event.clientY, dragging: false, strayed: false };
    this.#point(point);
  }

  /** @param {PointerEvent} event */
  #moved(event) {
    const [press, spot] = [this.#press, this.#board.spotOf(event)];
    if (!press) return this.#point(this.#isOnDice(spot) ? null : this.#board.pointAt(spot));
    if (!this.turn || this.#pointed !== press.point || !event.isPrimary) return;
    const distance = Math.hypot(event.clientX - press.x, event.clientY - press.y);
    press.strayed ||= distance > SLIP_DISTANCE && this.#board.pointAt(spot) !== press.point;
    if (!press.dragging) {
      if (distance < DRAG_DISTANCE) return;
      press.dragging = true;
      this.#handlers.changed(false);
    }
    this.#board.carry(this.turn.seat, press.point, spot);
  }

  /** @param {PointerEvent} event */
  #released(event) {
    const [press, turn] = [this.#press, this.turn];
    if (!press || !turn || !event.isPrimary) return;
    this.#press = null;
    const end = this.#board.pointAt(this.#board.spotOf(event));
    const slipped = end === press.point && !press.strayed;
    if (!press.dragging || slipped) this.#play(turn.tap(press.point));
    else this.#play((end !== null && turn.routes(press.point).get(end)) || []);
  }

  #letGo() {
    const dragged = this.#press?.dragging;
    this.#press = null;
    if (dragged) this.#changed();
    else this.#point(null);
  }

  /** @param {MouseEvent} event a long touch sends this too, but with no right button */
  #rightClicked(event) {
    if (!this.turn) return;
    event.preventDefault();
    if (event.button === 2) this.undo();
  }

  /** @param {KeyboardEvent} event */
  #keyed(event) {
    const buttons = [...this.#cursor.querySelectorAll("button")];
    const index = buttons.findIndex((button) => button === event.target);
    const stride = ARROWS.get(event.key);
    if (!stride) return;
    event.preventDefault();
    buttons.at((index + stride) % buttons.length)?.focus();
  }

  /** The buttons are invisible: the board shows which has the focus. */
  #listSources() {
    const { turn } = this;
    const last = turn?.played.at(-1)?.from ?? BAR;
    const first = turn?.sources.find((point) => point <= last) ?? turn?.sources[0];
    const buttons = turn?.sources.map((point) => {
      const targets = [...turn.routes(point).keys()]
        .map(spokenPoint)
        .reduce((one, other) => _("{one} or {other}", { one, other }));
      return html(
        "button",
        {
          type: "button",
          tabindex: point === first ? 0 : -1,
          onclick: () => this.#play(turn.tap(point)),
          onfocus: () => this.#point(point),
        },
        _("From {point} to {targets}", {
          point: spokenSource(point, turn.layout.variant),
          targets,
        }),
      );
    });
    fill(this.#cursor, ...(buttons ?? []));
  }

  /** @param {Spot} spot */
  #isOnDice({ x, y }) {
    const { geometry } = this.#board;
    const dice = geometry.lane(true);
    const [dx, dy] = [Math.abs(x - dice.x), Math.abs(y - dice.y)];
    const [along, across] = geometry.upright ? [dy, dx] : [dx, dy];
    return along < DICE_REACH.along && across < DICE_REACH.across;
  }
}
