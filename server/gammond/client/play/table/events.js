/** A match's events as the table tells them: those that arrive, and those that came before. */

import { variantOfGame } from "../../board/variants.js";
import { request } from "../../lib/request.js";

/** @import { Level, Result, Terms, TableEvent } from "../protocol.js" */
/**
 * @typedef {object} MatchRecord the parts of `GET /matches/ID` that the table reads
 * @property {string[]} players
 * @property {number[]} score
 * @property {string | null} winner
 * @property {string | null} ending
 * @property {GameRecord[]} games
 */
/**
 * @typedef {object} GameRecord
 * @property {number} number
 * @property {boolean} crawford
 * @property {{seat: number | null, points: number, level: number, ending: string} | null} result
 * @property {ActionRecord[]} actions
 */
/**
 * @typedef {Omit<TableEvent, "level"> &
 *   {number: number, type: string, notation?: string, level: number}} ActionRecord
 */

/** @type {Level[]} a record counts them from 1 */
const LEVELS = ["single", "gammon", "backgammon"];
const GAME_ENDERS = ["move", "drop", "accept_resignation", "forfeit", "void_game", "void_match"];

/**
 * Add what an event means beyond its own fields: its game's variant, that a game is the Crawford
 * game, that a tied opening roll turns the cube, and that a redouble is a beaver.
 * @param {TableEvent[]} events a game's opening rolls must come together
 * @param {Terms} terms
 * @param {{game: number, crawfordGame: number | null, redoubles: number}} context `game` after the
 *   last, and `redoubles` before the first
 * @returns {TableEvent[]}
 */
export function withContext(events, terms, { game, crawfordGame, redoubles }) {
  let ties = 0;
  game -= events.filter(({ kind }) => kind === "start_game").length;
  return events.map((bare) => {
    if (bare.kind === "start_game") game = bare.game;
    const event = { ...bare, variant: variantOfGame(terms.variant, game) };
    switch (event.kind) {
      case "start_game":
        ties = 0;
        return { ...event, crawford: event.game === crawfordGame };
      case "opening_roll":
        if (event.dice[0] !== event.dice[1] || ++ties > terms.auto_doubles) return event;
        return { ...event, value: 2 ** ties };
      case "double":
        redoubles = 0;
        return event;
      case "redouble":
        return { ...event, redoubles: ++redoubles };
      default:
        return event;
    }
  });
}

/**
 * @param {number} match
 * @returns {Promise<MatchRecord>}
 */
export function fetchRecord(match) {
  return request("GET", `/matches/${match}`);
}

/**
 * Every event of a match's games, with its context.
 * @param {MatchRecord} record
 * @param {Terms} terms
 */
export function recordedEvents({ games }, terms) {
  return games.flatMap((game) => {
    const crawfordGame = game.crawford ? game.number : null;
    const context = { game: game.number, crawfordGame, redoubles: 0 };
    const bare = game.actions.map((action) => eventOf(action, game.number));
    const events = withContext(bare, terms, context);
    let cube = 1;
    for (const event of events) {
      if (event.kind === "opening_roll") cube = event.value ?? cube;
      if (event.kind === "double" || event.kind === "redouble") event.value = cube *= 2;
      if (event.kind === "take") event.value = cube;
    }
    const ender = events.findLast(({ kind }) => GAME_ENDERS.includes(kind));
    if (ender && game.result) ender.result = resultOf(game.result);
    return events;
  });
}

/**
 * @param {ActionRecord} action
 * @param {number} game
 * @returns {TableEvent}
 */
function eventOf({ number, type, notation = "", level, ...fields }, game) {
  // The notation stars every point that is hit, and the first checker to land there hits.
  const unhit = new Set(notation.match(/\d+(?=\*)/g)?.map(Number));
  const hits = fields.steps?.map(([, to]) => unhit.delete(to));
  return { ...fields, seq: number, kind: type, game, hits, level: LEVELS[level - 1] };
}

/**
 * @param {NonNullable<GameRecord["result"]>} result
 * @returns {Result}
 */
function resultOf({ seat, points, level, ending }) {
  return { winner: seat, points, level: LEVELS[level - 1], ending };
}
