/** One player's checkers, which slide from where they were to where they are. */

import { fill, prefersReducedMotion, setAttributes, svg } from "../lib/dom.js";
import { RADIUS, SLAB, stackLimit, translation } from "./geometry.js";
import { BAR, OFF } from "./position.js";

/** @import { Geometry, Spot } from "./geometry.js" */
/** @import { Side } from "./position.js" */

export const SLIDE_MS = 240;

export class Checkers {
  /** @type {SVGGElement[][]} by point */
  #stacks = Array.from({ length: BAR + 1 }, () => []);
  #layer;
  #counts;

  /**
   * @param {SVGGElement} layer shared by both players, so that a moving checker is above all
   * @param {SVGGElement} counts where the sizes of tall stacks are written
   */
  constructor(layer, counts) {
    this.#layer = layer;
    this.#counts = counts;
  }

  /**
   * @param {Side} side
   * @param {Geometry} geometry
   * @param {{near: boolean, colour: string, animate: boolean}} how
   */
  show(side, geometry, { near, colour, animate }) {
    this.#restack(side);
    const counts = [];
    for (const [point, stack] of this.#stacks.entries()) {
      for (const [index, checker] of stack.entries()) {
        checker.setAttribute("class", `checker ${colour}${point === OFF ? " off" : ""}`);
        if (point === OFF) shapeSlab(checker, geometry.upright);
        this.#slide(checker, geometry.checker(near, point, index), animate);
      }
      if (point !== OFF && stack.length > stackLimit(point)) {
        const top = geometry.checker(near, point, stack.length);
        counts.push(svg("text", { class: `count ${colour}`, ...top }, stack.length));
      }
    }
    fill(this.#counts, ...counts);
  }

  /**
   * Hold a point's top checker at `spot`, until the next `show`.
   * @param {number} point
   * @param {Spot} spot
   */
  carry(point, spot) {
    const checker = this.#stacks[point].at(-1);
    if (checker) this.#slide(checker, spot, false);
  }

  /**
   * Take checkers from the points that have too many to those that have too few.
   * @param {Side} side
   */
  #restack(side) {
    const lifted = this.#stacks.flatMap((stack, point) => stack.splice(side[point]));
    for (const [point, stack] of this.#stacks.entries()) {
      while (stack.length < side[point]) stack.push(lifted.shift() ?? newChecker());
    }
    for (const spare of lifted) spare.remove();
  }

  /**
   * @param {SVGGElement} checker
   * @param {Spot} spot
   * @param {boolean} animate
   */
  #slide(checker, spot, animate) {
    const from = checker.style.transform;
    checker.style.transform = translation(spot);
    if (checker.style.transform === from) return;
    if (this.#layer.lastChild !== checker) this.#layer.append(checker);
    if (from && animate && !prefersReducedMotion()) {
      const easing = "cubic-bezier(0.3, 0.1, 0.2, 1)";
      checker.animate({ transform: [from, translation(spot)] }, { duration: SLIDE_MS, easing });
    }
  }
}

function newChecker() {
  return svg(
    "g",
    {},
    svg("circle", { class: "shade", r: RADIUS, cx: 1, cy: 4 }),
    svg("circle", { class: "face", r: RADIUS - 1.5 }),
    svg("circle", { class: "gloss", r: RADIUS - 2 }),
    svg("circle", { class: "groove", r: RADIUS * 0.66 }),
    svg("rect", { class: "slab", rx: 7 }),
  );
}

/**
 * A checker that is borne off stands on its edge.
 * @param {SVGGElement} checker
 * @param {boolean} upright
 */
function shapeSlab(checker, upright) {
  const [width, height] = upright ? [SLAB - 3, 82] : [82, SLAB - 3];
  const slab = /** @type {Element} */ (checker.lastElementChild);
  setAttributes(slab, { x: -width / 2, y: -height / 2, width, height });
}
