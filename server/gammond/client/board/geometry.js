/**
 * Where things are on the board, in SVG units.
 *
 * Places are worked out for a board that lies flat with its home on the right: `along` runs across
 * the points and `across` from the far player to the near one. `#at` then mirrors and turns them.
 */

import { BAR, OFF, WAITING } from "./position.js";
import { facing, traitsOf } from "./variants.js";

/** @typedef {{x: number, y: number}} Spot */
/** @typedef {Spot & {width: number, height: number}} Box */

export const RADIUS = 47;
const STACK = 5;
export const SLAB = 27;
const BAR_STACK = 3;
const WAITING_STACK = 4;
/** How much of a pinned checker shows from under the one that pins it. */
const PIN_LIFT = 62;
const RIM = 18;
/** The size of the point numbers, and the width of the rim that they stand on. */
const NUMBERS = {
  usual: { size: 25, rim: 40 },
  large: { size: 44, rim: 44 },
  largeUpright: { size: 44, rim: 66 },
};
const BAR_WIDTH = 100;
/** Where nothing is ever hit, only a hinge parts the halves. */
const HINGE_WIDTH = 26;
const TRAY_WIDTH = 96;
const POINT_WIDTH = { least: 98, usual: 104, most: 128 };
const DEPTH = { least: 1150, most: 1300 };

export class Geometry {
  /**
   * @param {object} options
   * @param {boolean} options.homeOnLeft
   * @param {boolean} options.upright whether the board is given a quarter turn
   * @param {number} [options.aspect] the width over the height that the board should stretch to
   * @param {boolean} [options.small] whether it is drawn so small that its numbers must grow
   * @param {string} [options.variant]
   */
  constructor({ homeOnLeft, upright, aspect, small, variant }) {
    const { sameWay, contact } = traitsOf(variant);
    this.sameWay = sameWay;
    this.hasBar = contact === "hit";
    // Those games always run anticlockwise, and standing a board upright mirrors it.
    this.homeOnLeft = sameWay ? upright : homeOnLeft;
    this.upright = upright;
    this.pointWidth = POINT_WIDTH.usual;
    this.numbers = small ? NUMBERS[upright ? "largeUpright" : "large"] : NUMBERS.usual;
    const least = DEPTH.least + 2 * (this.numbers.rim - NUMBERS.usual.rim);
    this.depth = least;
    if (aspect) {
      const ratio = upright ? 1 / aspect : aspect;
      this.pointWidth = clamp((ratio * least - this.#fixedLength) / 12, POINT_WIDTH);
      this.depth = clamp(this.length / ratio, { ...DEPTH, least });
    }
  }

  get length() {
    return this.#fixedLength + 12 * this.pointWidth;
  }

  get outline() {
    return this.#box(0, 0, this.length, this.depth);
  }

  /**
   * The playing surface on one side of the bar.
   * @param {boolean} home
   */
  half(home) {
    const start = this.#pointStart(home ? 6 : 12);
    return this.#box(
      start,
      this.numbers.rim,
      6 * this.pointWidth,
      this.depth - 2 * this.numbers.rim,
    );
  }

  /** @param {boolean} near */
  tray(near) {
    const depth = 15 * (SLAB + 2) + 12;
    const across = near ? this.depth - this.numbers.rim - depth : this.numbers.rim;
    return this.#box(this.#trayStart(near), across, TRAY_WIDTH, depth);
  }

  /**
   * The corners of a point's triangle.
   * @param {number} point in the near player's numbers
   */
  triangle(point) {
    const [start, near] = [this.#pointStart(point), point <= 12];
    return [
      this.#fromEdge(start + 2, this.numbers.rim, near),
      this.#fromEdge(start + this.pointWidth - 2, this.numbers.rim, near),
      this.#fromEdge(start + this.pointWidth / 2, this.depth * 0.425, near),
    ];
  }

  /** @param {number} point in the near player's numbers */
  number(point) {
    return this.#fromEdge(
      this.#pointStart(point) + this.pointWidth / 2,
      this.numbers.rim / 2,
      point <= 12,
    );
  }

  /**
   * The middle of a checker. Those beyond a full stack lie on its last one, but in the games that
   * start with fifteen on a point they all show, overlapping.
   * @param {boolean} near whose checker it is
   * @param {number} point in that player's numbers
   * @param {number} index from 0, the first on the point
   * @param {{size?: number, pins?: boolean}} [stack] how many it has, and whether it pins a checker
   */
  checker(near, point, index, { size = index + 1, pins = false } = {}) {
    const { rim } = this.numbers;
    const tray = this.#trayStart(near) + TRAY_WIDTH / 2;
    if (point === OFF) return this.#fromEdge(tray, rim + 7 + SLAB / 2 + index * (SLAB + 2), near);
    let stacked = Math.min(index, stackLimit(point) - 1) * 2 * RADIUS;
    if (point === WAITING) return this.#fromEdge(tray, rim + RADIUS + 4 + stacked, near);
    if (point === BAR) return this.#fromEdge(this.#bar, this.depth / 2 - 110 - stacked, !near);
    if (!this.hasBar) {
      const lift = pins ? PIN_LIFT : 0;
      const room = (STACK - 1) * 2 * RADIUS - lift;
      stacked = lift + index * Math.min(2 * RADIUS, room / Math.max(1, size - 1));
    }
    const seen = near ? point : facing(point, this.sameWay);
    const along = this.#pointStart(seen) + this.pointWidth / 2;
    return this.#fromEdge(along, rim + RADIUS + 1 + stacked, seen <= 12);
  }

  /**
   * A line past the tips of a quarter's points, the way that the near player moves.
   * @param {number} first the quarter's highest point
   */
  way(first) {
    const [from, to] = [first - 1, first - 4].map((point) =>
      this.#fromEdge(this.#pointStart(point) + this.pointWidth / 2, this.depth * 0.47, first <= 12),
    );
    return { from, to };
  }

  /**
   * A strip along the edge of a player's home, in a game where both go the same way.
   * @param {boolean} near
   */
  homeEdge(near) {
    const across = near ? this.depth - this.numbers.rim - 12 : this.numbers.rim;
    return this.#box(this.#pointStart(near ? 6 : 13), across, 6 * this.pointWidth, 12);
  }

  /**
   * The area that stands for a point under a finger.
   * @param {number} point in the near player's numbers, the bar and off included
   */
  zone(point) {
    if (point === BAR)
      return this.#box(this.#bar - this.#barWidth / 2, 0, this.#barWidth, this.depth);
    const tray = TRAY_WIDTH + 2 * RIM;
    if (point === OFF) return this.#box(this.length - tray, 0, tray, this.depth);
    const across = point <= 12 ? this.depth / 2 : 0;
    return this.#box(this.#pointStart(point), across, this.pointWidth, this.depth / 2);
  }

  /**
   * A place in the empty lane between the two rows of points. Each player rolls on their right.
   * @param {boolean} near whose half
   * @param {number} [offset] from the middle of that half, rightwards or downwards
   */
  lane(near, offset = 0) {
    const half = this.half(this.upright ? near : near !== this.homeOnLeft);
    const { x, y } = middle(half);
    return this.upright ? { x, y: y + offset } : { x: x + offset, y };
  }

  /** @param {boolean | null} near whether the near player owns the cube; null if nobody does */
  cube(near) {
    return this.#fromEdge(
      this.#bar,
      near === null ? this.depth / 2 : this.numbers.rim + 46,
      near ?? true,
    );
  }

  get #bar() {
    return this.#margin + 6 * this.pointWidth + this.#barWidth / 2;
  }

  get #barWidth() {
    return this.hasBar ? BAR_WIDTH : HINGE_WIDTH;
  }

  /** What lies before the first point: where both go the same way, the far player's tray too. */
  get #margin() {
    return this.sameWay ? 2 * RIM + TRAY_WIDTH : RIM;
  }

  get #fixedLength() {
    return this.#margin + this.#barWidth + 2 * RIM + TRAY_WIDTH;
  }

  /** @param {boolean} near */
  #trayStart(near) {
    return this.sameWay && !near ? RIM : this.length - RIM - TRAY_WIDTH;
  }

  /** @param {number} point */
  #pointStart(point) {
    const column = point <= 12 ? 12 - point : point - 13;
    return this.#margin + column * this.pointWidth + (column >= 6 ? this.#barWidth : 0);
  }

  /**
   * @param {number} along
   * @param {number} inset
   * @param {boolean} near which edge to measure from
   */
  #fromEdge(along, inset, near) {
    return this.#at(along, near ? this.depth - inset : inset);
  }

  /**
   * Upright, the near player's home stays at the bottom, under the thumb.
   * @param {number} along
   * @param {number} across
   * @returns {Spot}
   */
  #at(along, across) {
    if (this.upright) return { x: this.homeOnLeft ? this.depth - across : across, y: along };
    return { x: this.homeOnLeft ? this.length - along : along, y: across };
  }

  /**
   * @param {number} along
   * @param {number} across
   * @param {number} length
   * @param {number} depth
   * @returns {Box}
   */
  #box(along, across, length, depth) {
    const [a, b] = [this.#at(along, across), this.#at(along + length, across + depth)];
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    return { x, y, width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
  }
}

/**
 * How many checkers show on a point before the rest are only counted.
 * @param {number} point
 */
export function stackLimit(point) {
  return point === WAITING ? WAITING_STACK : point === BAR ? BAR_STACK : STACK;
}

/** @param {Spot} spot */
export function translation({ x, y }) {
  return `translate(${x}px, ${y}px)`;
}

/** @param {Box} box */
function middle({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {number} value
 * @param {{least: number, most: number}} range
 */
function clamp(value, { least, most }) {
  return Math.round(Math.min(most, Math.max(least, value)));
}
