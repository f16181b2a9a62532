/** One problem on the board: entering an answer, and seeing what it was worth. */

import { Board } from "../board/board.js";
import { pointName } from "../board/position.js";
import { fill, find, html } from "../lib/dom.js";
import { ensureSession, RequestFailed } from "../lib/request.js";
import { _ } from "../lib/words.js";
import { Mover } from "../play/table/mover.js";
import { Turn } from "../play/table/turn.js";
import { answerLabel, facts, question, solutionTable, verdictTitle } from "./words.js";

/** @import { Arrows } from "../board/board.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Diagram, Verdict } from "./words.js" */
/** @typedef {{notation?: string, cube?: string}} Answer */

const root = find("#problem");
const title = find("#question");
const form = find("#play", HTMLFormElement);
const written = find("#play input", HTMLInputElement);
const slip = find("#slip");

export class ProblemView {
  /** @type {Diagram | null} */
  #diagram = null;
  /** @type {Arrows[]} */
  #arrows = [];
  #sending = false;
  #board = new Board(find("#board"), { fit: true });
  #mover = new Mover(this.#board, find("#cursor"), {
    changed: (animate) => this.#changed(animate),
    diceTapped: () => (this.#mover.turn?.complete ? form.requestSubmit() : this.#mover.swapDice()),
  });
  #onAnswer;

  /** @param {(answer: Answer) => Promise<void>} onAnswer may throw `RequestFailed` */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
    find("#undo").addEventListener("click", () => this.#mover.undo());
    find("#cursor").addEventListener("click", () => this.#focusNext());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send({ notation: written.value });
    });
  }

  /** @param {Diagram} diagram */
  ask(diagram) {
    const { board, dice, nodes, actions } = (this.#diagram = diagram);
    this.#arrows = [];
    root.hidden = false;
    slip.hidden = find("#notice").hidden = true;
    form.hidden = !dice;
    written.value = "";
    fill(title, question(diagram)).className = "";
    fill(find("#facts"), ...facts(diagram).map((fact) => html("span", {}, fact)));
    const buttons = actions.map((cube) =>
      html("button", { type: "button", onclick: () => this.#send({ cube }) }, answerLabel(cube)),
    );
    fill(find("#cube"), ...buttons);
    fill(find("#verdict"));
    this.#mover.begin(dice && new Turn({ sides: board }, 0, dice, nodes));
    this.#draw(false);
  }

  /**
   * @param {Verdict} verdict
   * @param {{xgid: string, match: number | null}} origin
   * @param {Child[]} more
   */
  reveal(verdict, { xgid, match }, ...more) {
    const { steps } = verdict.solution.options[0];
    this.#arrows = steps ? [{ seat: 0, steps, kind: "best" }] : [];
    this.#mover.begin(null);
    this.#draw(false);
    form.hidden = true;
    fill(find("#cube"));
    fill(title, verdictTitle(verdict)).className = verdict.correct ? "right" : "wrong";
    const step = `/matches/${match}?at=${verdict.solution.number}`;
    const links = html(
      "p",
      { class: "row small" },
      match !== null && html("a", { href: step }, _("See it in the match")),
      html(
        "a",
        { href: `/analysis?${new URLSearchParams({ xgid })}` },
        _("Open the analysis board"),
      ),
    );
    fill(find("#verdict"), ...more, solutionTable(verdict), links);
  }

  /** @param {Child[]} content in place of a problem */
  notice(...content) {
    root.hidden = true;
    fill(find("#notice"), ...content).hidden = false;
  }

  /** For after a press that has removed its own button. */
  focus() {
    (root.hidden ? find("#notice") : title).focus({ preventScroll: true });
  }

  /** @param {Answer} answer */
  async #send(answer) {
    if (this.#sending) return;
    this.#sending = slip.hidden = true;
    try {
      await this.#onAnswer(answer);
      this.focus();
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      fill(slip, error.message).hidden = false;
    } finally {
      this.#sending = false;
    }
  }

  /** @param {boolean} moved false when only the pointer has moved */
  #changed(moved) {
    const steps = this.#mover.turn?.steps;
    if (moved && steps) written.value = steps.map((s) => s.map(pointName).join("/")).join(" ");
    this.#draw(moved);
  }

  #focusNext() {
    const next = document.querySelector("#cursor [tabindex='0']");
    (next instanceof HTMLElement ? next : find("#check")).focus();
  }

  /** @param {boolean} animate */
  #draw(animate) {
    if (!this.#diagram) return;
    const { board, dice, cube, owner, actions } = this.#diagram;
    const { turn, marks } = this.#mover;
    const offer = cube !== null && actions.includes("take") && { value: 2 * cube, offeredTo: 0 };
    const view = {
      sides: turn?.layout.sides ?? board,
      dice: turn?.dice ?? (dice && { seat: 0, values: dice }),
      cube: cube === null ? null : { value: cube, owner, ...offer },
      arrows: this.#arrows,
      marks,
    };
    this.#board.show(view, { animate });
  }
}

/** Answers belong to an account, so a visitor who has none becomes a guest. */
export async function ensureAccount() {
  const page = find("#practice");
  if (page.hasAttribute("data-logged-in")) return;
  await ensureSession(); // another tab may have logged in since
  page.toggleAttribute("data-logged-in", true);
}
