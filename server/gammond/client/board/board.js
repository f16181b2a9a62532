/**
 * Draws any position. It takes no input and knows no rules.
 *
 *     const board = new Board(find("#diagram"));
 *     board.show({
 *       sides: STARTING_SIDES,
 *       dice: { seat: 0, values: [3, 1] },
 *       arrows: [{ seat: 0, steps: [[8, 5], [6, 5]], kind: "best" }],
 *     });
 */

import { fill, prefersReducedMotion, setAttributes, svg } from "../lib/dom.js";
import { onPreferenceChange, preferences } from "../lib/preferences.js";
import { _ } from "../lib/words.js";
import { Checkers, pinsOn } from "./checkers.js";
import { Geometry, RADIUS } from "./geometry.js";
import { arrow, cube, die, DIE_SIZE } from "./pieces.js";
import {
  afterStep,
  BAR,
  describeSide,
  OFF,
  placesOf,
  STARTING_SIDES,
  WAITING,
} from "./position.js";
import { addLighting, scenery } from "./scenery.js";

/** @import { Spot } from "./geometry.js" */
/** @import { Layout, Step } from "./position.js" */

/** @typedef {Layout & Trimmings} View */
/**
 * @typedef {object} Trimmings
 * @property {number} [near] the seat at the bottom; 0 unless given
 * @property {number} [light] the seat with the light checkers; the near one unless given
 * @property {number} [numbers] the seat whose point numbers show; the near one unless given
 * @property {boolean} [homeOnLeft] as the user prefers, unless given
 * @property {Dice | null} [dice]
 * @property {Cube | null} [cube]
 * @property {Arrows[]} [arrows]
 * @property {Mark[]} [marks]
 * @property {string} [label] for screen readers; a list of the checkers unless given
 */
/**
 * @typedef {object} Dice
 * @property {number} seat who rolled
 * @property {readonly number[]} values up to four; 0 is a die yet to be rolled
 * @property {readonly boolean[]} [used]
 */
/**
 * @typedef {object} Cube
 * @property {number} value
 * @property {number | null} owner
 * @property {number | null} [offeredTo] the seat that must take or pass `value`
 */
/**
 * @typedef {object} Arrows a play, drawn on the position before it
 * @property {number} seat
 * @property {readonly Step[]} steps
 * @property {"best" | "error" | "trail"} [kind] green, red or faint; gold unless given
 * @property {Layout} [before] the position before the play, if the board shows a later one
 */
/**
 * @typedef {object} Mark
 * @property {number} seat
 * @property {number} point in that seat's numbers
 * @property {"source" | "target"} kind a ring on the top checker, or where the next would land
 */

/** In pixels. On a narrower board that lies flat, the points are too slim for a finger. */
const CRAMPED_WIDTH = 600;
/** In pixels. On a board with a shorter side, the usual point numbers are too small to read. */
const SMALL_SIDE = 500;

export class Board {
  /** @type {View} */
  #view = { sides: STARTING_SIDES };
  #host;
  #fit;
  #sceneryKey = "";
  #scenery = svg("g");
  #pieces = svg("g");
  #dice = svg("g");
  #marks = svg("g");
  #checkers;

  /**
   * @param {HTMLElement} host
   * @param {object} [options]
   * @param {boolean} [options.fit] fill the host, which must be positioned and have a size, and
   *   turn upright in a narrow one. Otherwise the board is as wide as the host.
   */
  constructor(host, { fit = false } = {}) {
    this.#host = host;
    this.#fit = fit;
    const [layer, counts] = [svg("g"), [svg("g"), svg("g")]];
    this.#checkers = counts.map((count) => new Checkers(layer, count));
    this.element = svg("svg", { class: fit ? "board fitted" : "board", role: "img" });
    this.element.append(this.#scenery, this.#pieces, this.#dice, layer, ...counts, this.#marks);
    addLighting(this.element);
    this.geometry = this.#measure();
    host.append(this.element);
    onPreferenceChange(() => this.show(this.#view));
    if (fit) new ResizeObserver(() => this.show(this.#view)).observe(host);
  }

  /**
   * @param {View} view
   * @param {{animate?: boolean}} [options] whether checkers slide to their new places
   */
  show(view, { animate = false } = {}) {
    this.#view = view;
    this.#drawScenery();
    for (const [seat, checkers] of this.#checkers.entries()) {
      const how = { seat, near: this.#isNear(seat), colour: this.#colour(seat), animate };
      checkers.show(view, this.geometry, how);
    }
    fill(this.#pieces, view.cube && this.#cube(view.cube));
    fill(this.#dice, ...(view.dice ? this.#rolled(view.dice) : []));
    fill(
      this.#marks,
      ...(view.arrows ?? []).flatMap((play) => this.#arrows(play)),
      ...(view.marks ?? []).map((mark) => this.#mark(mark)),
    );
    this.element.setAttribute("aria-label", view.label ?? this.#describe());
  }

  /** Make the dice that are showing look just thrown. */
  tumble() {
    if (prefersReducedMotion()) return;
    for (const [index, thrown] of this.#dice.querySelectorAll(".die").entries()) {
      const start = `translate(${index * 14 - 50}px, -36px) rotate(${-200 - index * 50}deg) scale(0.5)`;
      thrown.animate({ transform: [start, "none"] }, { duration: 300, easing: "ease-out" });
    }
  }

  /**
   * Hold a point's top checker at `spot`, until the next `show`.
   * @param {number} seat
   * @param {number} point
   * @param {Spot} spot
   */
  carry(seat, point, spot) {
    this.#checkers[seat].carry(sourcePlace(this.#view, seat, point), spot);
  }

  /**
   * Where a pointer is, in the board's units.
   * @param {PointerEvent} event
   */
  spotOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
  }

  /**
   * The near player's point that a spot stands for. While checkers wait in the tray, that is the bar.
   * @param {Spot} spot
   */
  pointAt({ x, y }) {
    for (let point = OFF; point <= BAR; point++) {
      const zone = this.geometry.zone(point);
      if (x < zone.x || x >= zone.x + zone.width || y < zone.y || y >= zone.y + zone.height)
        continue;
      return point === OFF && placesOf(this.#view, this.#view.near ?? 0)[WAITING] ? BAR : point;
    }
    return null;
  }

  #measure() {
    const homeOnLeft = this.#view.homeOnLeft ?? preferences.homeOnLeft;
    const { variant } = this.#view;
    if (!this.#fit) return new Geometry({ homeOnLeft, upright: false, variant });
    const { clientWidth: width, clientHeight: height } = this.#host;
    const upright = width < Math.min(height, CRAMPED_WIDTH) && preferences.turnUpright;
    const small = Math.min(width, height) < SMALL_SIDE;
    return new Geometry({ homeOnLeft, upright, aspect: width / height, small, variant });
  }

  #drawScenery() {
    const geometry = this.#measure();
    const nearNumbers = this.#isNear(this.#view.numbers ?? this.#view.near ?? 0);
    const nearIsLight = this.#colour(this.#view.near ?? 0) === "light";
    const key = JSON.stringify([geometry, nearNumbers, nearIsLight]);
    if (key === this.#sceneryKey) return;
    this.#sceneryKey = key;
    this.geometry = geometry;
    const { width, height } = geometry.outline;
    setAttributes(this.element, { viewBox: `0 0 ${width} ${height}` });
    fill(this.#scenery, ...scenery(geometry, nearNumbers, nearIsLight));
    this.element.dispatchEvent(new Event("reshape"));
  }

  /** @param {Cube} shown */
  #cube({ value, owner, offeredTo = null }) {
    if (offeredTo !== null) return cube(value, this.geometry.cube(null), true);
    const spot = this.geometry.cube(owner === null ? null : this.#isNear(owner));
    return cube(value === 1 ? 64 : value, spot, false);
  }

  /** @param {Dice} dice */
  #rolled({ seat, values, used = [] }) {
    return values.map((value, index) => {
      const offset = (index - (values.length - 1) / 2) * (DIE_SIZE + 18);
      const spot = this.geometry.lane(this.#isNear(seat), offset);
      return die(value, spot, `${this.#colour(seat)}${used[index] ? " used" : ""}`);
    });
  }

  /** @param {Arrows} play */
  #arrows({ seat, steps, kind, before }) {
    /** @type {Layout} */
    let layout = before ?? this.#view;
    return steps.map(([from, to]) => {
      const start = this.#top(layout, seat, from, "source");
      const end = this.#top(layout, seat, to, "target");
      layout = afterStep(layout, seat, [from, to]);
      return arrow(start, end, kind ?? "");
    });
  }

  /** @param {Mark} mark */
  #mark({ seat, point, kind }) {
    const near = this.#isNear(seat);
    const attributes = { class: `spot ${kind}` };
    if (point === OFF) return svg("rect", { ...attributes, rx: 8, ...this.geometry.tray(near) });
    const { x, y } = this.#top(this.#view, seat, point, kind);
    return svg("circle", { ...attributes, cx: x, cy: y, r: RADIUS - 3 });
  }

  /**
   * Where the checker lies that would leave a point, or where the next would land.
   * @param {Layout} layout
   * @param {number} seat
   * @param {number} point
   * @param {Mark["kind"]} kind
   */
  #top(layout, seat, point, kind) {
    const place = sourcePlace(layout, seat, point);
    const index = placesOf(layout, seat)[place] - (kind === "source" ? 1 : 0);
    const pins = pinsOn(layout, seat, place);
    return this.geometry.checker(this.#isNear(seat), place, index, { pins });
  }

  #describe() {
    const { near = 0, numbers = near } = this.#view;
    const lists = [near, 1 - near].map((seat) => {
      const checkers = describeSide(this.#view, seat, seat !== numbers);
      const isLight = this.#colour(seat) === "light";
      return isLight
        ? _("The light side: {checkers}.", { checkers })
        : _("The dark side: {checkers}.", { checkers });
    });
    return [_("Backgammon board."), ...lists].join(" ");
  }

  /** @param {number} seat */
  #isNear(seat) {
    return seat === (this.#view.near ?? 0);
  }

  /** @param {number} seat */
  #colour(seat) {
    return seat === (this.#view.light ?? this.#view.near ?? 0) ? "light" : "dark";
  }
}

/**
 * A step from 25 takes a checker that was hit before one that waits.
 * @param {Layout} layout
 * @param {number} seat
 * @param {number} point
 */
function sourcePlace(layout, seat, point) {
  const places = placesOf(layout, seat);
  return point === BAR && !places[BAR] && places[WAITING] ? WAITING : point;
}
