/** One player's checkers, which slide from where they were to where they are. */

import { fill, prefersReducedMotion, setAttributes, svg } from "../lib/dom.js";
import { RADIUS, SLAB, stackLimit, translation } from "./geometry.js";
import { BAR, OFF, placesOf, WAITING } from "./position.js";
import { traitsOf } from "./variants.js";

/** @import { Geometry, Spot } from "./geometry.js" */
/** @import { Layout, Side } from "./position.js" */

const SLIDE_MS = 240;

export class Checkers {
  /** @type {SVGGElement[][]} by point */
  #stacks = Array.from({ length: WAITING + 1 }, () => []);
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
   * @param {Layout} layout
   * @param {Geometry} geometry
   * @param {{seat: number, near: boolean, colour: string, animate: boolean}} how
   */
  show(layout, geometry, { seat, near, colour, animate }) {
    this.#restack(placesOf(layout, seat));
    const counts = [];
    for (const [point, stack] of this.#stacks.entries()) {
      const shape = { size: stack.length, pins: pinsOn(layout, seat, point) };
      const isPinned = layout.pinned?.[seat].includes(point);
      const state = point === OFF ? " off" : isPinned ? " pinned" : "";
      for (const [index, checker] of stack.entries()) {
        checker.setAttribute("class", `checker ${colour}${state}`);
        if (point === OFF) shapeSlab(checker, geometry.upright);
        this.#slide(checker, geometry.checker(near, point, index, shape), animate);
        if (isPinned) this.#layer.prepend(checker);
      }
      if (point !== OFF && stack.length > stackLimit(point)) {
        const top = geometry.checker(near, point, stack.length - 1, shape);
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

/**
 * Whether a seat's checkers on its `point` lie on one of the opponent's, or would.
 * @param {Layout} layout
 * @param {number} seat
 * @param {number} point
 */
export function pinsOn({ sides, pinned, variant }, seat, point) {
  if (traitsOf(variant).contact !== "pin" || pinned?.[seat].includes(point)) return false;
  return point !== OFF && sides[1 - seat][BAR - point] > 0;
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
