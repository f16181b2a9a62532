/** The position on the board, to and from its XGID. Only the server says what is possible. */

import { BAR, CHECKERS, OFF } from "../board/position.js";

/** @import { Sides } from "../board/position.js" */
/**
 * @typedef {object} Setup seat 0 is Light, the XGID's bottom player
 * @property {Sides} sides
 * @property {number} turn
 * @property {string} dice two digits, "00" before the roll, or "D" after a double
 * @property {number} power of two, on the cube
 * @property {number} owner of the cube: 1 is Light, -1 Dark and 0 nobody
 * @property {number} points of the match; 0 for money
 * @property {number} score0
 * @property {number} score1
 * @property {boolean} crawford
 * @property {boolean} jacoby
 * @property {boolean} beavers
 * @property {boolean} cubeless
 */

const LETTERS = "-abcdefghijklmno";
const SHAPE = /^XGID=[-a-oA-O]{26}:\d+:(?:-?1|0):-?1:(?:00|[1-6]{2}|D)(?::\d+){5}$/;

/**
 * @param {string} xgid in the form that the server writes
 * @returns {Setup}
 */
export function parse(xgid) {
  const [board, ...fields] = xgid.slice("XGID=".length).split(":");
  const [power, owner, sign, , score0, score1, flags, points, limit] = fields.map(Number);
  const sides = [0, 1].map((seat) => {
    const letters = seat ? LETTERS : LETTERS.toUpperCase();
    const count = (/** @type {number} */ point) =>
      letters.indexOf(board[seat ? BAR - point : point]);
    return withRestOff(Array.from({ length: BAR + 1 }, (_, point) => Math.max(count(point), 0)));
  });
  return {
    sides,
    power,
    owner,
    points,
    score0,
    score1,
    turn: sign === 1 ? 0 : 1,
    dice: fields[3],
    crawford: points > 0 && flags === 1,
    jacoby: !points && flags % 2 === 1,
    beavers: !points && flags >= 2,
    cubeless: limit === 0,
  };
}

/** @param {string} text */
export function canShow(text) {
  return SHAPE.test(text) && parse(text).sides.every((side) => side[OFF] >= 0);
}

/** @param {Setup} setup */
export function format(setup) {
  const {
    sides: [light, dark],
    points,
  } = setup;
  const board = light.map((count, point) =>
    point !== OFF && count
      ? LETTERS[count].toUpperCase()
      : LETTERS[point === BAR ? 0 : dark[BAR - point]],
  );
  const flags = points ? +setup.crawford : +setup.jacoby + 2 * +setup.beavers;
  const turn = [setup.power, setup.owner, setup.turn ? -1 : 1, setup.dice];
  const match = [setup.score0, setup.score1, flags, points, setup.cubeless ? 0 : 12];
  return `XGID=${[board.join(""), ...turn, ...match].join(":")}`;
}

/** @param {readonly number[]} side */
export function withRestOff(side) {
  return side.with(OFF, CHECKERS - side.slice(1).reduce((sum, count) => sum + count));
}

/**
 * @param {Setup} setup
 * @returns {number[] | null}
 */
export function diceOf({ dice }) {
  return /^[1-6]/.test(dice) ? Array.from(dice, Number) : null;
}

/** An XGID needs no escaping in a query, and is easier to read without. @param {string} xgid */
export function query(xgid) {
  return `?xgid=${xgid}`;
}
