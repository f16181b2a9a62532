/** One match as the user sees it: it acts out updates in order, and sends the user's answers. */

import { layoutOf, startOf } from "../../board/position.js";
import { hasEngine } from "../../board/variants.js";
import { preferences } from "../../lib/preferences.js";
import { _ } from "../../lib/words.js";
import { announce, toast } from "../notices.js";
import { onDemand } from "../on-demand.js";
import { session } from "../session.js";
import { OFFLINE, Refusal, request } from "../socket.js";
import { sound } from "../sound.js";
import { catchUp } from "./catch-up.js";
import { rewound } from "./correspondence.js";
import { nonceFor } from "./dice-notes.js";
import { withContext } from "./events.js";
import { Narrator } from "./narrator.js";
import { OwnPlay } from "./own-play.js";
import { Scene } from "./scene.js";
import { CUBE_HINTS } from "./words.js";

/** @import { RatingChange, Seating, State, Update } from "../protocol.js" */
/** @import { View } from "./view.js" */

/** With more updates than this waiting, the table jumps to the latest. */
const LONGEST_BACKLOG = 4;
/** The user's clock runs while the opponent's play is shown. */
const CLOCKED_PACE = 0.6;
/** Refusals after which a `table` message will come: when the connection is back. */
const OUT_OF_REACH = [OFFLINE.code, "not_logged_in", "shutting_down"];

export class Table {
  /** @type {RatingChange[] | null} */
  ratings = null;
  /** Whether the user has put the result away, to look at the board. */
  resultDismissed = false;
  /** The number of the last event that has arrived. */
  seq = 0;
  /** @type {(Update & {past: boolean, replayed: boolean})[]} the first is being acted out */
  #backlog = [];
  #sending = false;
  #play = new OwnPlay(this, {
    draw: () => this.#draw(),
    rest: () => this.#rest(),
    isShowing: () => this.#showing,
  });
  #noncedGame = 0;
  #view;

  /**
   * @param {View} view
   * @param {Seating & Update} message the `table` message; pass it to `receive` next
   */
  constructor(view, message) {
    this.#view = view;
    /** @type {Seating} */
    this.seating = message;
    this.state = message.state;
    this.narrator = new Narrator(message, message.state.players);
    this.scene = new Scene({ draw: (how) => this.#draw(how), pace: () => this.#pace() });
    if (message.how !== "started") this.scene.settle(this.state, this.hasCube);
    else this.scene.layout = startOf(this.state.variant);
  }

  get mover() {
    return this.#view.mover;
  }

  get opponent() {
    return this.state.players[1 - this.seating.seat];
  }

  /** Whether the board shows the latest state, with no answer on its way to the server. */
  get atRest() {
    return !this.#backlog.length && !this.#sending;
  }

  get inPlay() {
    const { outcome, saved } = this.#backlog.at(-1)?.state ?? this.state;
    return !outcome && !saved;
  }

  /** The commands that the user may send now. */
  get allowed() {
    return this.seating.playing && this.atRest ? this.state.allowed[this.seating.seat] : [];
  }

  /**
   * @param {Update} update
   * @param {boolean} [fresh] whether it is the first on its connection, and may repeat the past
   */
  receive(update, fresh = false) {
    const { state } = update;
    const replayed = fresh && this.seating.how === "opened" && !this.seq;
    if (replayed) update = this.#rewind(update);
    else if (fresh) update = { ...update, events: update.events.filter((e) => e.seq > this.seq) };
    if (fresh) {
      this.#noncedGame = 0;
      this.#play.reachable = true;
      const last = (update.events[0]?.seq ?? state.seq + 1) - 1;
      catchUp(this.#view, this, { after: this.seq, last });
    }
    this.seq = Math.max(this.seq, state.seq);
    this.narrator = new Narrator(this.seating, state.players); // a guest may have registered
    const past = fresh && this.seating.how !== "started";
    if (this.seating.playing) this.#seed(state);
    session.seen = { [state.match]: state.seq };
    this.#view.setClocks(state, this.seating.seat);
    if (this.#backlog.push({ ...update, past, replayed }) === 1) this.#actOut();
  }

  /**
   * Note that the match stopped while no updates could reach the user.
   * @param {Partial<State>} known
   */
  stop(known) {
    const last = this.#backlog.at(-1)?.state ?? this.state;
    const clocks = last.clocks?.map((clock) => ({ ...clock, running: false })) ?? null;
    const state = { ...last, clocks, allowed: [[], []], ...known };
    this.receive({ match: state.match, events: [], state });
  }

  /** @param {boolean} dismissed */
  dismissResult(dismissed) {
    this.resultDismissed = dismissed;
    this.#draw();
  }

  /**
   * Answer the state that is showing.
   * @param {string} command
   * @param {object} [fields]
   */
  async send(command, fields) {
    if (command !== "move" && this.#hasTutor && (await this.#tutorStops(command))) return;
    const { match, seq } = this.state;
    this.#sending = true;
    this.#draw();
    try {
      await request(command, { match, seq, ...fields });
    } catch (refusal) {
      this.scene.playedAhead = false;
      if (!this.#backlog.length) this.scene.settle(this.state, this.hasCube);
      const code = refusal instanceof Refusal ? refusal.code : "";
      if (OUT_OF_REACH.includes(code)) this.#play.reachable = false;
      if (command === "move") this.#play.keep();
      // The table has moved on: the user's other device, say, has answered first.
      if (code !== "stale" && !(code === "not_playing" && this.seq > seq)) throw refusal;
    } finally {
      this.#sending = false;
      this.#rest();
    }
  }

  async confirm() {
    const { turn } = this.mover;
    if (!turn?.complete || !this.atRest) return;
    turn.confirmed = false;
    if (this.#hasTutor && (await this.#tutorStops("move"))) return;
    Object.assign(this.scene, { layout: turn.layout, dice: null, trail: null, playedAhead: true });
    this.#play.drop();
    await this.send("move", { steps: turn.steps });
  }

  /** Whether the server gives hints here: only where nobody can be cheated. */
  get hasHints() {
    const { playing, terms, players, seat } = this.seating;
    return playing && !terms.rated && hasEngine(terms.variant) && !!players[1 - seat]?.house_bot;
  }

  async showHint() {
    const { match, turn } = this.state;
    const { seq, hint } = await request("hint", { match });
    if (seq !== this.state.seq || !this.atRest) return;
    const [best] = hint.options;
    if (hint.kind === "play") {
      const before = layoutOf(this.state);
      this.scene.hint = { seat: turn, steps: best.steps, before, kind: "best" };
      announce(_("Hint: {notation}", { notation: best.notation }));
      this.#draw();
    } else {
      toast(CUBE_HINTS[best.action]);
    }
  }

  /**
   * Go back to before what the user has missed of this game, so that it can be acted out.
   * @param {Update} update
   */
  #rewind(update) {
    const start = update.events.findLastIndex(({ kind }) => kind === "start_game");
    const missed = update.events.slice(0, Math.max(start, 0)).findLast(({ result }) => result);
    if (missed?.result) toast(this.narrator.gameHeadline(missed.result));
    const events = update.events.slice(Math.max(start, 0));
    Object.assign(this.scene, { layout: rewound(layoutOf(update.state), events), dice: null });
    return { ...update, events };
  }

  get #hasTutor() {
    return preferences.tutor && this.hasHints;
  }

  /** @param {string} command */
  async #tutorStops(command) {
    this.#sending = true;
    try {
      return await (await onDemand("table/tutor")).stops(this, command);
    } finally {
      this.#sending = false;
      this.#rest();
    }
  }

  get hasCube() {
    return this.seating.terms.cube && this.seating.terms.length !== 1;
  }

  get #showing() {
    return this.#view.table === this;
  }

  /** @param {{thrown: boolean}} [how] */
  #draw(how) {
    if (this.#showing) this.#view.draw({ animate: true, ...how });
  }

  #pace() {
    const [current] = this.#backlog;
    const behind = (current?.past && !current.replayed) || this.#backlog.length > LONGEST_BACKLOG;
    if (behind || document.hidden || !this.#showing) return 0;
    return this.state.clocks ? CLOCKED_PACE : 1;
  }

  async #actOut() {
    const you = this.seating.playing ? this.seating.seat : null;
    while (this.#backlog.length && this.#showing) {
      const { events, state, ratings, past, replayed } = this.#backlog[0];
      this.#play.dropUnlessFor(state);
      const before = this.state;
      const crawfordGame = state.crawford ? state.game : null;
      const context = { game: state.game, crawfordGame, redoubles: before.offer?.redoubles ?? 0 };
      for (const event of withContext(events, this.seating.terms, context)) {
        await this.scene.act(event, you);
        if (!this.#showing) return;
        this.#view.report(this, event);
        if (event.result && you !== null) sound(event.result.winner === you ? "win" : "loss");
      }
      if (past && !replayed) this.scene.trail = null; // the events may not lead on from what was showing
      this.state = state;
      this.ratings = ratings ?? this.ratings;
      if (stopKey(state) !== stopKey(before)) this.resultDismissed = false;
      this.#view.reportState(this, before, past);
      this.#play.forgetPast();
      if (!this.scene.playedAhead) this.scene.settle(state, this.hasCube);
      this.#backlog.shift();
    }
    this.#rest();
  }

  #rest() {
    this.#draw();
    if (this.#showing && this.allowed.includes("move")) this.#play.begin();
  }

  /**
   * Note the game's commitment, and only then add a nonce of our own to its dice.
   * @param {State} state
   */
  #seed(state) {
    if (state.game === this.#noncedGame || state.phase === "over") return;
    this.#noncedGame = state.game;
    const nonce = nonceFor(state, this.seating.seat);
    if (!nonce) return;
    request("nonce", { match: state.match, nonce }).catch((refusal) => {
      const givenElsewhere = (this.#backlog.at(-1)?.state ?? this.state).nonces[this.seating.seat];
      if (!givenElsewhere) throw refusal;
    });
  }
}

/** @param {State} state the same for as long as one result, or one adjournment, is shown */
function stopKey({ game, result, outcome, saved }) {
  return JSON.stringify([game, result, outcome, !!saved]);
}
