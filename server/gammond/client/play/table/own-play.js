/** The play that the user is entering. It outlasts a lost connection and a restart. */

import { layoutOf } from "../../board/position.js";
import { _ } from "../../lib/words.js";
import { announce, toast } from "../notices.js";
import { OFFLINE, Refusal, request } from "../socket.js";
import { Turn } from "./turn.js";
import { PLAY_KEPT } from "./words.js";

/** @import { State } from "../protocol.js" */
/** @import { Table } from "./table.js" */

const ASK_AGAIN_MS = 1000;

export class OwnPlay {
  /** False from a request that did not get through until the table is joined again. */
  reachable = true;
  #turnKey = "";
  /** @type {{roll: string, turn: Turn} | null} */
  #entered = null;
  #table;
  #hooks;

  /**
   * @param {Table} table
   * @param {{draw(): void, rest(): void, isShowing(): boolean}} hooks
   */
  constructor(table, hooks) {
    this.#table = table;
    this.#hooks = hooks;
  }

  /** @param {State} state */
  dropUnlessFor(state) {
    if (turnKey(state) !== this.#turnKey) this.drop();
  }

  /** A play that was refused stays on the board; one that could not be sent stays confirmed. */
  keep() {
    if (!this.#entered || this.reachable) return;
    this.#entered.turn.confirmed = true;
    announce(PLAY_KEPT);
  }

  forgetPast() {
    const { state } = this.#table;
    const isSameRoll = this.#entered?.roll === rollKey(state);
    if (isSameRoll && !state.outcome && !state.result) return;
    if (this.#entered?.turn.confirmed && this.#entered.turn.startsFrom(state.board)) {
      toast(_("Your play was not sent, because the game has ended."));
    }
    this.#entered = null;
  }

  async begin() {
    const { state, mover } = this.#table;
    const key = turnKey(state);
    const kept = this.#entered?.turn;
    if (kept) {
      this.#turnKey = key;
      if (mover.turn !== kept) mover.begin(kept);
      return kept.confirmed && this.reachable ? this.#table.confirm() : this.#hooks.draw();
    }
    if (key === this.#turnKey) return;
    this.#turnKey = key;
    try {
      const { nodes } = await request("steps", { match: state.match });
      if (key !== this.#turnKey || !this.#hooks.isShowing() || !state.dice) return;
      const turn = new Turn(layoutOf(state), state.turn, state.dice, nodes);
      this.#entered = { roll: rollKey(state), turn };
      mover.begin(turn);
      this.#hooks.draw();
    } catch (refusal) {
      this.#turnKey = "";
      // Offline, the next `table` message asks again; otherwise only asking again can help.
      if (refusal instanceof Refusal && refusal.code !== OFFLINE.code) {
        setTimeout(() => this.#hooks.rest(), ASK_AGAIN_MS);
      }
    }
  }

  drop() {
    this.#turnKey = "";
    this.#table.scene.hint = null;
    this.#table.mover.begin(null);
  }
}

/**
 * The same for as long as one roll waits to be played, whatever else happens at the table.
 * @param {State} state
 */
function rollKey({ game, turn, dice, board }) {
  return JSON.stringify([game, turn, dice, board]);
}

/** @param {State} state as `rollKey`, but it also changes while the roll cannot be played */
function turnKey(state) {
  return `${rollKey(state)} ${state.allowed[state.turn].includes("move")}`;
}
