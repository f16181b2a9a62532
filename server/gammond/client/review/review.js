/** Keeps the board, the verdict and the graph on the step that is showing. */

import { fill, find, html } from "../lib/dom.js";
import { _, isolated } from "../lib/words.js";
import { control, copier } from "./controls.js";
import { Diagram } from "./diagram.js";
import { Graph } from "./graph.js";
import { actionWords, MARKS, markSign, worstMark } from "./report.js";
import { summaries } from "./summary.js";
import { verdicts } from "./verdict.js";

/** @import { Arrows } from "../board/board.js" */
/** @import { Decision, Option, Report } from "./report.js" */
/** @import { Step, Steps } from "./steps.js" */

export class Review {
  /** @type {Map<Step, Decision[]>} */
  #decisions = new Map();
  /** @type {Graph | null} */
  #graph = null;
  #diagram = new Diagram(find(".diagram"));
  #xgid = copier(find("#xgid"));
  #link = copier(find("#position-link"));
  #steps;

  /** @param {Steps} steps */
  constructor(steps) {
    this.#steps = steps;
    control("#first", () => steps.go(steps.boundary(-1)));
    control("#previous", () => steps.go(steps.neighbour(-1)));
    control("#next", () => steps.go(steps.neighbour(1)));
    control("#last", () => steps.go(steps.boundary(1)));
    control("#flip", () => {
      this.#diagram.flip();
      this.#show(false);
    });
    steps.watch((step, previous) => {
      this.#show(step.game === previous.game);
      if (step !== previous) fill(find("#spoken"), this.#inWords(step));
    });
  }

  /** @param {Report} report */
  addAnalysis(report) {
    const steps = this.#steps;
    for (const decision of report.decisions) {
      const step = steps.at(decision.number);
      if (step) this.#decisions.set(step, [...this.#decisionsAt(step), decision]);
    }
    for (const [{ link }, decisions] of this.#decisions) {
      const mark = worstMark(decisions);
      if (!mark) continue;
      const missedDouble = decisions.length > 1 && decisions[0].mark;
      link.classList.add(mark);
      link.append(...(missedDouble ? [html("small", {}, _("cube"))] : []), markSign(mark));
    }
    const isError = (/** @type {Step} */ step) => worstMark(this.#decisionsAt(step));
    control("#next-error", () => steps.go(steps.neighbour(1, isError) ?? steps.all.find(isError)));
    this.#graph = new Graph(find("#graph"), steps, this.#decisions);
    const host = find("#summaries");
    fill(host, ...summaries(report, this.#diagram.light, Number(host.dataset.fewestDecisions)));
    document.body.classList.add("analysed");
    this.#show(false);
    steps.reveal();
    fill(find("#spoken"), _("The analysis is ready."));
  }

  /** @param {boolean} animate */
  #show(animate) {
    const step = this.#steps.current;
    const { near, light, players } = this.#diagram;
    this.#diagram.show(step, this.#arrows(step), animate);
    const { xgid } = step.position;
    this.#xgid.value = xgid ?? "";
    find("#what-if").setAttribute("href", `/analysis?xgid=${xgid}`);
    this.#link.value = `${location.origin}${location.pathname}?at=${step.number}`;
    for (const tab of document.querySelectorAll(".game-tabs a")) {
      tab.ariaCurrent = Number(tab.getAttribute("data-game")) === step.game ? "true" : null;
    }
    if (!this.#graph) return;
    this.#graph.show(near, players[near], near === light);
    const preview = (/** @type {Option | null} */ option) =>
      this.#diagram.show(step, this.#arrows(step, option), false);
    const sections = verdicts(this.#decisionsAt(step), preview);
    const plain = html("p", { class: "plain" }, this.#deed(step));
    fill(find("#verdict"), ...(sections.length ? sections : [plain])).scrollTop = 0;
  }

  /**
   * The play that was made and, after an error, the best one; or else one option alone.
   * @param {Step} step
   * @param {Option | null} [option]
   * @returns {Arrows[]}
   */
  #arrows(step, option) {
    const { seat, play } = step;
    if (seat === null || !play) return [];
    const decision = this.#decisionsAt(step).find(({ kind }) => kind === "play");
    if (!decision) return [{ seat, steps: play }];
    const [best] = decision.options;
    /** @type {(shown: Option) => Arrows} */
    const draw = (shown) => ({
      seat,
      steps: shown.steps ?? [],
      kind: shown === best ? "best" : shown.chosen && decision.mark ? "error" : undefined,
    });
    if (option) return [draw(option)];
    const played = decision.options.filter(({ chosen }) => chosen);
    return [...played, ...(decision.mark ? [best] : [])].map(draw);
  }

  /** @param {Step} step */
  #deed({ seat, text, play, position }) {
    if (seat === null) return text;
    const name = this.#diagram.players[seat];
    return play
      ? _("{name} rolls {dice}: {play}", { name, dice: position.dice?.join("-"), play: text })
      : `${isolated(name)}: ${text}`;
  }

  /** @param {Step} step */
  #inWords(step) {
    const errors = this.#decisionsAt(step).map(({ mark, chosen, best }) =>
      mark
        ? " " +
          _("{mark}: {chosen}; best was {best}.", {
            mark: MARKS[mark].words,
            chosen: actionWords(chosen),
            best: actionWords(best),
          })
        : "",
    );
    return `${this.#deed(step)}.${errors.join("")}`;
  }

  /** @param {Step} step */
  #decisionsAt(step) {
    return this.#decisions.get(step) ?? [];
  }
}
