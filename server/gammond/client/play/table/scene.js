/** What lies on the board, and acting out the events that change it. */

import { afterStep, layoutOf, startOf } from "../../board/position.js";
import { traitsOf } from "../../board/variants.js";
import { prefersReducedMotion } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { sound } from "../sound.js";
import { writtenPlay } from "./words.js";

/** @import { Arrows, Cube, Dice } from "../../board/board.js" */
/** @import { State, TableEvent } from "../protocol.js" */

const PAUSE_MS = { roll: 550, step: 300, stuck: 900 };

export class Scene {
  layout = startOf();
  /** @type {Dice | null} */
  dice = null;
  /** @type {Cube | null} */
  cube = null;
  /** @type {Arrows | null} the latest play that the user did not make by hand */
  trail = null;
  /** @type {Arrows | null} the best play, if the user has asked for it */
  hint = null;
  lastPlays = ["", ""];
  caption = "";
  /** Whether the user's own play is on the board already, ahead of its event. */
  playedAhead = false;
  #stage;

  /**
   * @param {object} stage
   * @param {(options?: {thrown: boolean}) => void} stage.draw
   * @param {() => number} stage.pace how long pauses last: 1 as usual, 0 not at all
   */
  constructor(stage) {
    this.#stage = stage;
  }

  /**
   * @param {State} state
   * @param {boolean} withCube
   */
  settle(state, withCube) {
    const { dice, turn, cube, offer, crawford } = state;
    this.layout = layoutOf(state);
    this.dice = dice && { seat: turn, values: dice };
    this.cube = offer ? { ...cube, value: offer.value, offeredTo: 1 - offer.by } : cube;
    if (!withCube || crawford) this.cube = null;
  }

  /**
   * @param {TableEvent} event
   * @param {number | null} you the user's seat: their own roll needs no pause to be taken in
   */
  async act(event, you) {
    const { kind, seat, dice, variant } = event;
    if (kind === "start_game") {
      Object.assign(this, { layout: startOf(variant), trail: null, lastPlays: ["", ""] });
      this.cube &&= { value: 1, owner: null };
    } else if (kind === "opening_roll" && dice[0] !== dice[1]) {
      if (!traitsOf(variant).rollsAgain) await this.#roll(dice[0] > dice[1] ? 0 : 1, dice, you);
    } else if (kind === "opening_roll" && event.value) {
      this.cube &&= { value: event.value, owner: null };
    } else if (kind === "roll") {
      await this.#roll(seat, dice, you);
    } else if (kind === "choose") {
      await this.#roll(seat, [event.die, event.die], you);
    } else if (kind === "move") {
      await this.#move(event, you);
    } else if (kind === "take" && this.cube) {
      this.cube = { value: event.value, owner: seat };
    } else if (["double", "redouble", "resign"].includes(kind)) {
      sound("notice");
    }
  }

  /**
   * @param {number} seat
   * @param {number[]} dice
   * @param {number | null} you
   */
  async #roll(seat, dice, you) {
    const values = dice[0] === dice[1] ? [...dice, ...dice] : dice.toSorted().reverse();
    this.dice = { seat, values };
    this.#stage.draw({ thrown: true });
    if (this.#stage.pace()) sound("roll");
    if (seat !== you) await this.#pause(PAUSE_MS.roll);
  }

  /**
   * @param {TableEvent} move
   * @param {number | null} you
   */
  async #move(move, you) {
    const { seat, steps, hits } = move;
    const before = this.layout;
    this.trail = null;
    if (seat === you && this.playedAhead) {
      this.playedAhead = false;
    } else {
      if (seat === you) await this.#pause(PAUSE_MS.roll);
      for (const [index, step] of steps.entries()) {
        this.layout = afterStep(this.layout, seat, step);
        this.#stage.draw();
        await this.#pause(PAUSE_MS.step);
        if (this.#stage.pace()) sound(hits[index] ? "hit" : "step");
      }
      if (!steps.length) await this.#showStuck();
      this.trail = { seat, steps, before, kind: "trail" };
    }
    this.lastPlays[seat] = writtenPlay(move);
  }

  async #showStuck() {
    this.caption = _("No legal move");
    this.#stage.draw();
    await this.#wait(PAUSE_MS.stuck);
    this.caption = "";
  }

  /** @param {number} milliseconds that a movement needs */
  async #pause(milliseconds) {
    if (!prefersReducedMotion()) await this.#wait(milliseconds);
  }

  /** @param {number} milliseconds */
  async #wait(milliseconds) {
    const paced = milliseconds * this.#stage.pace();
    if (paced) await new Promise((resolve) => setTimeout(resolve, paced));
  }
}
