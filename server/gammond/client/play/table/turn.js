/** A roll being played one step at a time, along the server's graph of legal steps. */

import { afterStep } from "../../board/position.js";

/** @import { Layout, Sides } from "../../board/position.js" */
/** @typedef {{from: number, to: number, die: number, hit: boolean, next: number}} Branch */

export class Turn {
  /** Whether the user has confirmed the play, which waits for a connection. */
  confirmed = false;
  /** @type {Branch[][]} each tap or drag is one entry, and is undone as one */
  #gestures = [];
  #graph;
  #start;
  #dice;

  /**
   * @param {Layout} layout
   * @param {number} seat
   * @param {readonly number[]} dice
   * @param {Branch[][]} graph node 0 starts the turn; a node with no branches completes it
   */
  constructor(layout, seat, dice, graph) {
    this.seat = seat;
    this.#start = layout;
    this.#graph = graph;
    this.#dice = dice[0] === dice[1] ? [...dice, ...dice] : dice.toSorted((a, b) => b - a);
  }

  get played() {
    return this.#gestures.flat();
  }

  get steps() {
    return this.played.map(({ from, to }) => [from, to]);
  }

  get layout() {
    return this.steps.reduce((layout, step) => afterStep(layout, this.seat, step), this.#start);
  }

  get complete() {
    return this.#branches.length === 0;
  }

  /** The dice in the order that taps use them, and which are spent. */
  get dice() {
    const used = this.#dice.map(() => false);
    for (const { die } of this.played) {
      used[this.#dice.findIndex((value, index) => value === die && !used[index])] = true;
    }
    return { seat: this.seat, values: this.#dice, used };
  }

  /** The points with a checker that can move, rearmost first. */
  get sources() {
    return [...new Set(this.#branches.map(({ from }) => from))].sort((a, b) => b - a);
  }

  get canSwap() {
    return this.#dice.length === 2 && this.#gestures.length === 0 && !this.complete;
  }

  /**
   * Everywhere that one checker can go from a point, each by its shortest way. Between equal
   * ways, the order of the dice decides.
   * @param {number} from
   */
  routes(from) {
    /** @type {Map<number, Branch[]>} */
    const routes = new Map();
    const queue = this.#leaving(from, this.#branches).map((branch) => [branch]);
    for (const route of queue) {
      const { to, next } = route[route.length - 1];
      if (!routes.has(to)) routes.set(to, route);
      queue.push(...this.#leaving(to, this.#graph[next]).map((branch) => [...route, branch]));
    }
    return routes;
  }

  /**
   * What a tap on a point plays: its checker by the next die that fits. On a point with nothing
   * to move, two checkers that make the point, or else the only one that reaches it.
   * @param {number} point
   * @returns {Branch[]} empty if the tap means nothing
   */
  tap(point) {
    const [step] = this.#leaving(point, this.#branches);
    if (step) return [step];
    const arrivals = this.#branches.filter(({ to }) => to === point);
    for (const first of arrivals) {
      const second = this.#graph[first.next].find(({ to }) => to === point);
      if (second) return [first, second];
    }
    return arrivals.length === 1 ? arrivals : [];
  }

  /**
   * @param {number} point
   * @param {number} die
   * @returns {Branch[]} empty if that die cannot be played from there
   */
  withDie(point, die) {
    return this.#branches.filter((branch) => branch.from === point && branch.die === die);
  }

  /** @param {Sides} sides */
  startsFrom(sides) {
    return JSON.stringify(sides) === JSON.stringify(this.#start.sides);
  }

  /** @param {Branch[]} route from `routes`, `tap` or `withDie` */
  play(route) {
    this.#gestures.push(route);
  }

  undo() {
    this.confirmed = false;
    this.#gestures.pop();
  }

  swapDice() {
    this.#dice = this.#dice.toReversed();
  }

  get #branches() {
    return this.#graph[this.played.at(-1)?.next ?? 0];
  }

  /**
   * @param {number} point
   * @param {Branch[]} branches
   */
  #leaving(point, branches) {
    return branches
      .filter(({ from }) => from === point)
      .sort((a, b) => this.#dice.indexOf(a.die) - this.#dice.indexOf(b.die));
  }
}
