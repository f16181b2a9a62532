/** The winning chances through one game. The pointer can scrub along it. */

import { fill, html, setAttributes, svg } from "../lib/dom.js";
import { _ } from "../lib/words.js";
import { percent, worstMark } from "./report.js";

/** @import { Decision } from "./report.js" */
/** @import { Step, Steps } from "./steps.js" */

export class Graph {
  /** @type {{step: Step, x: number, chance: number}[]} */
  #points = [];
  #drawn = "";
  #plot = svg("svg", { role: "img" });
  #cursor = svg("line", { class: "cursor", y1: 0, y2: "100%" });
  #caption = html("figcaption");
  #steps;
  #decisions;

  /**
   * @param {HTMLElement} host
   * @param {Steps} steps
   * @param {Map<Step, Decision[]>} decisions
   */
  constructor(host, steps, decisions) {
    this.#steps = steps;
    this.#decisions = decisions;
    fill(host, this.#plot, this.#caption);
    for (const type of /** @type {const} */ (["click", "pointermove"])) {
      this.#plot.addEventListener(type, (event) => this.#seek(event));
    }
  }

  /**
   * @param {number} seat whose chances rise from the bottom
   * @param {string} name
   * @param {boolean} isLight
   */
  show(seat, name, isLight) {
    const { current } = this.#steps;
    const key = `${current.game} ${seat}`;
    if (key !== this.#drawn) this.#draw(current.game, seat);
    this.#drawn = key;
    const { x, chance } = this.#points.find(({ step }) => step === current) ?? this.#points[0];
    setAttributes(this.#cursor, { x1: `${x}%`, x2: `${x}%` });
    const label = _("{name}'s winning chances in game {game}", { name, game: current.game });
    setAttributes(this.#plot, { class: isLight ? "light" : "dark", "aria-label": label });
    fill(this.#caption, html("span", {}, label), html("b", {}, `${percent(chance)}%`));
  }

  /**
   * @param {number} game
   * @param {number} seat
   */
  #draw(game, seat) {
    const steps = this.#steps.all.filter((step) => step.game === game);
    const end = steps.find((step) => step.seat === null) ?? steps[steps.length - 1];
    let chance = 0.5;
    this.#points = steps.map((step, index) => {
      const last = this.#decisions.get(step)?.at(-1);
      if (last) chance = last.seat === seat ? last.chances.win : 1 - last.chances.win;
      // From the action that ended the game, such as a drop, the result is certain.
      if (end.winner !== null && step.number >= end.number - 1)
        chance = Number(end.winner === seat);
      return { step, x: (100 * index) / Math.max(steps.length - 1, 1), chance };
    });
    const line = this.#points.map((point) => `${point.x},${100 * (1 - point.chance)}`).join(" ");
    const dots = this.#points.map((point) => {
      const mark = worstMark(this.#decisions.get(point.step) ?? []);
      const centre = { cx: `${point.x}%`, cy: `${100 * (1 - point.chance)}%` };
      return mark && svg("circle", { class: mark, r: 4.5, ...centre });
    });
    fill(
      this.#plot,
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        svg("polygon", { class: "far", points: `0,0 ${line} 100,0` }),
        svg("polygon", { class: "near", points: `0,100 ${line} 100,100` }),
      ),
      svg("line", { class: "even", x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
      this.#cursor,
      ...dots,
    );
  }

  /** @param {PointerEvent} event */
  #seek({ type, buttons, clientX }) {
    if (type === "pointermove" && !buttons) return;
    const { left, width } = this.#plot.getBoundingClientRect();
    const index = Math.round(((clientX - left) / width) * (this.#points.length - 1));
    this.#steps.go(this.#points[index]?.step);
  }
}
