/** Draws the table that is open, and keeps the keyboard's focus on what can be done next. */

import { Board } from "../../board/board.js";
import { pips } from "../../board/position.js";
import { variantWords } from "../../board/variant-names.js";
import { fill, find, html } from "../../lib/dom.js";
import { onPreferenceChange, preferences } from "../../lib/preferences.js";
import { _ } from "../../lib/words.js";
import { announce, flagTab, toast } from "../notices.js";
import { sound } from "../sound.js";
import { detailWords, lengthWords } from "../terms.js";
import { Actions } from "./actions.js";
import { choices } from "./choices.js";
import { absorbDoubleClicks } from "./double-click.js";
import { Mover } from "./mover.js";
import { isAwaited, PlayerCard } from "./player-card.js";
import { showResult } from "./result.js";
import { capital } from "./words.js";

/** @import { State, TableEvent } from "../protocol.js" */
/** @import { Log } from "./log.js" */
/** @import { Table } from "./table.js" */

export class View {
  /** @type {Table | null} */
  table = null;
  stage = find("#stage");
  actions = new Actions(find("#actions"));
  #board = new Board(find("#board"), { fit: true });
  #cards = [find("#near-player"), find("#far-player")].map((card) => new PlayerCard(card));
  #byKeyboard = false;
  #wasYourTurn = false;
  #result = find("#result");
  mover = new Mover(this.#board, find("#cursor"), {
    changed: (animate) => this.draw({ animate }),
    diceTapped: () => (this.mover.turn?.complete ? this.table?.confirm() : this.mover.swapDice()),
  });

  /** @param {Log} log */
  constructor(log) {
    this.log = log;
    absorbDoubleClicks(this.stage);
    onPreferenceChange(() => this.draw({}));
    addEventListener("keydown", () => (this.#byKeyboard = true), true);
    addEventListener("pointerdown", () => (this.#byKeyboard = false), true);
    this.#board.element.addEventListener("reshape", () => this.#placeLanes());
    new ResizeObserver(() => this.#placeLanes()).observe(this.stage);
  }

  /** @param {Table | null} table */
  open(table) {
    this.table = table;
    this.mover.begin(null);
    find("#table").hidden = !table;
    find("#lobby").hidden = !!table;
    find(table ? "#table" : "#main").append(find("#notices"));
    this.#result.hidden = true;
    this.stopClocks();
    flagTab(null);
    (table ? this.stage : find("#lobby h1")).focus();
    this.draw({});
  }

  /** @param {{animate?: boolean, thrown?: boolean}} how */
  draw({ animate = false, thrown = false }) {
    const { table } = this;
    if (!table) return;
    const { state, scene, seating } = table;
    const { turn } = this.mover;
    const layout = turn?.layout ?? scene.layout;
    const arrows = scene.hint ?? (turn?.played.length ? null : scene.trail);
    this.#board.show(
      {
        ...layout,
        near: seating.seat,
        dice: turn?.dice ?? scene.dice,
        cube: scene.cube,
        arrows: arrows ? [arrows] : [],
        marks: this.mover.marks,
        label: table.narrator.position(state, layout),
      },
      { animate },
    );
    if (thrown) this.#board.tumble();
    for (const [index, card] of this.#cards.entries()) {
      const seat = index ? 1 - seating.seat : seating.seat;
      card.show(state, seat, {
        player: seating.players[seat],
        light: seat === seating.seat,
        pips: preferences.pips ? pips(layout.sides[seat]) : null,
        lastPlay: scene.lastPlays[seat],
      });
    }
    this.#drawTitle(table);
    this.#drawControls(table);
    this.#refocus();
  }

  /**
   * Tell of an event, in the log and to a screen reader.
   * @param {Table} table
   * @param {TableEvent} event
   */
  report(table, event) {
    const { narrator, seating } = table;
    const { kind, seat, value, result } = event;
    const isTheirs = !seating.playing || seat !== seating.seat;
    // These leave little or no mark on the board, and on a phone the log is closed.
    const isEasilyMissed =
      kind === "opening_roll"
        ? !!value
        : isTheirs && ["reject_resignation", "take", "choose"].includes(kind);
    (isEasilyMissed ? toast : announce)(narrator.event(event));
    // By correspondence the next game starts at once, so no card shows this one's result.
    if (result) (seating.terms.correspondence ? toast : announce)(narrator.gameHeadline(result));
    this.log.event(table, event);
  }

  /**
   * Tell a screen reader what the table's new state shows, and no event has said.
   * @param {Table} table
   * @param {State} before
   * @param {boolean} arriving whether the user may have missed what led to it
   */
  reportState({ narrator, state, seating, ratings }, before, arriving) {
    /** @param {State} each */
    const mustRoll = (each) => seating.playing && each.allowed[seating.seat].includes("roll");
    const mustChoose = state.phase === "choose" && before.phase !== "choose";
    const gameEnded = state.result && (!before.result || before.game !== state.game);
    const savedUnseen = state.saved && !before.saved && state.seq === before.seq;
    if (gameEnded || (state.outcome && !before.outcome)) {
      narrator.conclusion(state, ratings).forEach(announce);
    } else if (arriving) {
      narrator.situation(state).forEach(announce);
    } else if (savedUnseen || mustChoose || (mustRoll(state) && !mustRoll(before))) {
      announce(narrator.awaited(state));
    }
  }

  /**
   * @param {State} state
   * @param {number} near
   */
  setClocks({ clocks, disconnected, saved }, near) {
    for (const [index, card] of this.#cards.entries()) {
      const seat = index ? 1 - near : near;
      const { terms, holidays } = this.table?.seating ?? {};
      if (clocks && terms?.correspondence) card.setSlowClock(clocks[seat], !!holidays?.[seat]);
      else card.setClock(clocks?.[seat], disconnected[seat] || !!saved);
    }
  }

  stopClocks() {
    for (const card of this.#cards) card.stopClock();
  }

  /** The button that Enter may safely press. One Enter too many must not begin a rematch. */
  get safest() {
    if (this.table?.state.outcome) return undefined;
    const onCard = this.stage.querySelector("#result:not([hidden]) .primary");
    return onCard instanceof HTMLElement ? onCard : this.actions.safest;
  }

  /** Move the focus to what can be done next: a checker, the safest button, or the result. */
  focusNext() {
    const checker = this.stage.querySelector("#cursor [tabindex='0']");
    if (checker?.parentElement?.matches(":focus-within")) return;
    const fallback = this.#result.hidden ? this.stage : this.#result;
    (checker instanceof HTMLElement ? checker : (this.safest ?? fallback)).focus();
  }

  /** @param {Table} table */
  #drawTitle({ state, seating, scene }) {
    const length = lengthWords(state.length);
    const game = variantWords(seating.terms.variant, scene.layout.variant);
    const details = detailWords(seating.terms);
    fill(
      find("#match-title"),
      game || length,
      state.crawford && " ",
      state.crawford && html("span", { class: "badge warning" }, _("Crawford")),
      html("small", {}, game ? `${length} · ${details}` : capital(details)),
    );
  }

  /** @param {Table} table */
  #drawControls(table) {
    const { state, seating, atRest } = table;
    const yourTurn = seating.playing && isAwaited(state, seating.seat);
    find("#hint").hidden = !table.hasHints;
    find("#resign").hidden = !seating.playing;
    if (atRest) {
      this.actions.show(...choices(table), state.players);
      if (showResult(this.#result, table) && !isBusyElsewhere()) this.focusNext();
      if (yourTurn && !this.#wasYourTurn && document.hidden) sound("notice");
      this.#wasYourTurn = yourTurn;
      flagTab(yourTurn && !seating.terms.correspondence ? _("Your turn") : null);
    } else {
      this.actions.show(table.scene.caption, []);
      this.#result.hidden = true;
    }
  }

  /** The focus is moved only if it has nowhere to be: never out of the chat or a dialog. */
  #refocus() {
    const focused = document.activeElement;
    const adrift = focused === document.body || !focused?.checkVisibility();
    if (!(adrift || focused === this.stage) || document.querySelector("dialog[open]")) return;
    if (this.#byKeyboard) this.focusNext();
    else if (adrift && getSelection()?.isCollapsed) this.stage.focus();
  }

  /** Tell the style sheet where the two halves of the board are. */
  #placeLanes() {
    const { geometry, element } = this.#board;
    const toScreen = element.getScreenCTM();
    if (!toScreen) return;
    const { style } = this.stage;
    const origin = toScreen.e - this.stage.getBoundingClientRect().left;
    style.setProperty("--lane", `${origin + geometry.lane(false).x * toScreen.a}px`);
    style.setProperty("--dice-lane", `${origin + geometry.lane(true).x * toScreen.a}px`);
    style.setProperty("--lane-width", `${geometry.half(true).width * toScreen.a}px`);
  }
}

/** Whether the user is in a dialog, or in the chat's input. */
function isBusyElsewhere() {
  return !!document.querySelector("dialog[open], input:focus");
}
