/** What happens at a table, in words: short for the eye, and spelt out for the ear. */

import { describeSide, pips, pointName } from "../../board/position.js";

/** @import { Result, Seating, State, TableEvent } from "../protocol.js" */
/** @typedef {{from: number, to: number, hit: boolean}} Hop */

const REDOUBLES = ["double", "beaver", "raccoon", "otter"];
const ENDINGS = new Map([
  ["dropped", "The double was passed."],
  ["resigned", "By resignation."],
  ["timeout", "The clock ran out."],
  ["conceded", "The match was conceded."],
  ["abandoned", "The match was abandoned."],
  ["adjudicated", "By a moderator's decision."],
]);

/** @param {number} redoubles how many offers came before this one */
export function offerName(redoubles) {
  return REDOUBLES[redoubles] ?? "redouble";
}

/** @param {string} level */
export function levelWords(level) {
  return level === "single" ? "a single game" : `a ${level}`;
}

/** @param {string} word */
export function capital(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/** @param {string} ending */
export function endingWords(ending) {
  return ENDINGS.get(ending) ?? "";
}

/** @param {Hop[]} hops */
export function spokenPlay(hops) {
  const spoken = hops.map(
    ({ from, to, hit }) => `${pointName(from)} to ${pointName(to)}${hit ? ", hitting" : ""}`,
  );
  return spoken.join("; ");
}

/** @param {TableEvent} move as players write it, such as "6-4: 24/18 13/9*" */
export function writtenPlay(move) {
  const steps = hopsOf(move).map(
    ({ from, to, hit }) => `${pointName(from)}/${pointName(to)}${hit ? "*" : ""}`,
  );
  const grouped = [...new Set(steps)].map((step) => {
    const times = steps.filter((other) => other === step).length;
    return times > 1 ? `${step}(${times})` : step;
  });
  return `${move.dice.toSorted().reverse().join("-")}: ${grouped.join(" ") || "no move"}`;
}

/** Sentences about one table, from where the user sits. */
export class Narrator {
  #names;
  #you;

  /**
   * @param {Seating} seating
   * @param {string[]} names
   */
  constructor({ seat, playing }, names) {
    this.#names = names;
    this.#you = playing ? seat : null;
  }

  /**
   * "You roll" or "bob rolls".
   * @param {number} seat
   * @param {string} verb
   */
  does(seat, verb) {
    if (seat === this.#you) return `You ${verb}`;
    return `${this.#names[seat]} ${verb.replace(/^\w+/, (w) => (w.endsWith("s") ? `${w}es` : `${w}s`))}`;
  }

  /** @param {Result} result */
  result({ winner, points, level }) {
    if (winner === null) return "The game is void";
    const prize = `${points} point${points === 1 ? "" : "s"}`;
    return `${this.does(winner, "win")} ${level === "single" ? prize : `a ${level}: ${prize}`}`;
  }

  /**
   * An event in a sentence or two; empty if it needs none.
   * @param {TableEvent} event
   */
  spoken(event) {
    const sentences = [this.#sentence(event), event.result && this.result(event.result)];
    return sentences.flatMap((sentence) => (sentence ? [`${sentence}.`] : [])).join(" ");
  }

  /**
   * The whole position, in the point numbers of the seat at the bottom.
   * @param {State} state
   * @param {number} near
   */
  position({ board, cube, dice, turn, score }, near) {
    const sides = [near, 1 - near].map((seat) => {
      const checkers = describeSide(board[seat], seat !== near);
      const name = seat === this.#you ? "You" : this.#names[seat];
      return `${name}: ${checkers}; ${pips(board[seat])} pips; score ${score[seat]}.`;
    });
    const owner = cube.owner === null ? "" : `${this.does(cube.owner, "own")} the cube.`;
    const roll = dice ? `${this.does(turn, "play")} ${dice.join(" and ")}.` : "";
    return [...sides, `The stake is ${cube.value}.`, owner, roll].join(" ").trim();
  }

  /** @param {TableEvent} event */
  #sentence(event) {
    const { seat, dice } = event;
    switch (event.kind) {
      case "start_game":
        return `Game ${event.game}`;
      case "opening_roll":
        if (dice[0] === dice[1]) return `Both roll ${dice[0]}, and roll again`;
        return `${this.does(dice[0] > dice[1] ? 0 : 1, "start")} with ${dice.toSorted().reverse().join(" and ")}`;
      case "roll":
        return `${this.does(seat, "roll")} ${dice.join(" and ")}`;
      case "move":
        if (!event.steps.length) return `${this.does(seat, "find")} no move`;
        return `${this.does(seat, "play")} ${spokenPlay(hopsOf(event))}`;
      case "double":
      case "redouble":
        return `${this.does(seat, event.kind)} to ${event.value}`;
      case "take":
        return this.does(seat, "take");
      case "drop":
        return this.does(seat, "pass");
      case "resign":
        return `${this.does(seat, "offer")} to resign ${levelWords(event.level)}`;
      case "reject_resignation":
        return this.does(seat, "reject the resignation");
      case "disconnect":
        return seat === this.#you ? "" : `${this.#names[seat]} has lost the connection`;
      case "reconnect":
        return seat === this.#you ? "" : `${this.#names[seat]} is back`;
      case "adjourn":
        return "The match is saved";
      case "resume":
        return "The match goes on";
      default:
        return "";
    }
  }
}

/**
 * @param {TableEvent} move
 * @returns {Hop[]}
 */
function hopsOf({ steps, hits }) {
  return steps.map(([from, to], index) => ({ from, to, hit: hits[index] }));
}
