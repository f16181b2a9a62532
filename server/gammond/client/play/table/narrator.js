/** Sentences about one table, from where the user sits and in the point numbers on the board. */

import { describeSide, pips } from "../../board/position.js";
import { plural } from "../../lib/plural.js";
import { hopsOf, spokenPlay } from "./words.js";

/** @import { Level, RatingChange, Result, Seating, State, TableEvent } from "../protocol.js" */
/** @typedef {{winner: number | null, ending: string}} Outcome */

export class Narrator {
  #names;
  #near;
  #you;

  /**
   * @param {Pick<Seating, "seat" | "playing">} seating
   * @param {string[]} names
   */
  constructor({ seat, playing }, names) {
    this.#names = names;
    this.#near = seat;
    this.#you = playing ? seat : null;
  }

  /** @param {TableEvent} event with `withContext`'s additions; empty if it needs no words */
  event(event) {
    const { seat, value } = event;
    const name = this.#names[seat];
    switch (event.kind) {
      case "start_game":
        return event.crawford
          ? `Game ${event.game} is the Crawford game: nobody may double.`
          : `Game ${event.game}.`;
      case "opening_roll":
        return this.#openingRoll(event);
      case "roll": {
        const [one, other] = event.dice;
        return this.#of(
          seat,
          `You roll ${one} and ${other}.`,
          `${name} rolls ${one} and ${other}.`,
        );
      }
      case "move": {
        const play = spokenPlay(hopsOf(event), seat !== this.#near);
        if (!play) return this.#of(seat, "You cannot move.", `${name} cannot move.`);
        return this.#of(seat, `You play ${play}.`, `${name} plays ${play}.`);
      }
      case "double":
      case "redouble":
        return this.offer({ by: seat, value, redoubles: event.redoubles ?? 0 });
      case "take":
        return this.#of(
          seat,
          `You take: the cube is at ${value}.`,
          `${name} takes: the cube is at ${value}.`,
        );
      case "drop":
        return this.#of(seat, "You pass.", `${name} passes.`);
      case "resign":
        return this.resignation({ by: seat, level: event.level });
      case "reject_resignation":
        return this.#of(seat, "You reject the resignation.", `${name} rejects the resignation.`);
      case "disconnect":
        return this.#of(seat, "", `${name} has lost the connection.`);
      case "reconnect":
        return this.#of(seat, "", `${name} is back.`);
      case "adjourn":
        return "The match is saved.";
      case "end_session":
        return this.#of(seat, "You end the session.", `${name} ends the session.`);
      case "resume":
        return "The match goes on.";
      default:
        return "";
    }
  }

  /** @param {{by: number, value: number, redoubles: number}} offer */
  offer({ by, value, redoubles }) {
    const name = this.#names[by];
    const named = [
      this.#of(by, `You double to ${value}.`, `${name} doubles to ${value}.`),
      this.#of(by, `You beaver to ${value}.`, `${name} beavers to ${value}.`),
      this.#of(by, `You raccoon to ${value}.`, `${name} raccoons to ${value}.`),
      this.#of(by, `You otter to ${value}.`, `${name} otters to ${value}.`),
    ];
    return (
      named[redoubles] ??
      this.#of(by, `You redouble to ${value}.`, `${name} redoubles to ${value}.`)
    );
  }

  /** @param {{by: number, level: Level}} resignation */
  resignation({ by, level }) {
    const name = this.#names[by];
    return {
      single: this.#of(
        by,
        "You offer to resign a single game.",
        `${name} offers to resign a single game.`,
      ),
      gammon: this.#of(by, "You offer to resign a gammon.", `${name} offers to resign a gammon.`),
      backgammon: this.#of(
        by,
        "You offer to resign a backgammon.",
        `${name} offers to resign a backgammon.`,
      ),
    }[level];
  }

  /** @param {Result} result */
  gameHeadline({ winner, points, level }) {
    if (winner === null) return "The game is void";
    const name = this.#names[winner];
    if (points === 1) return this.#of(winner, "You win 1 point", `${name} wins 1 point`);
    return {
      single: this.#of(winner, `You win ${points} points`, `${name} wins ${points} points`),
      gammon: this.#of(
        winner,
        `You win a gammon: ${points} points`,
        `${name} wins a gammon: ${points} points`,
      ),
      backgammon: this.#of(
        winner,
        `You win a backgammon: ${points} points`,
        `${name} wins a backgammon: ${points} points`,
      ),
    }[level];
  }

  /** @param {Outcome} outcome */
  matchHeadline({ winner, ending }) {
    if (ending === "ended") {
      if (winner === null) return "The session ends level";
      return this.#of(winner, "You win the session", `${this.#names[winner]} wins the session`);
    }
    if (winner === null) return "The match is void";
    return this.#of(winner, "You win the match", `${this.#names[winner]} wins the match`);
  }

  /** @param {Outcome} end of a game or a match; empty if it was simply played out */
  ending({ winner, ending }) {
    if (winner === null) return "";
    const loser = 1 - winner;
    const name = this.#names[loser];
    /** @type {Record<string, string | undefined>} */
    const endings = {
      dropped: this.#of(loser, "You passed the double.", `${name} passed the double.`),
      resigned: this.#of(loser, "You resigned.", `${name} resigned.`),
      timeout: this.#of(loser, "You ran out of time.", `${name} ran out of time.`),
      conceded: this.#of(loser, "You conceded the match.", `${name} conceded the match.`),
      abandoned: this.#of(loser, "You abandoned the match.", `${name} abandoned the match.`),
      adjudicated: "A moderator decided the match.",
    };
    return endings[ending] ?? "";
  }

  /**
   * What follows a game's headline: how it ended, and what that has changed.
   * @param {State} state
   * @param {RatingChange[] | null} ratings
   */
  conclusion(state, ratings) {
    const { outcome, result } = state;
    const end = outcome ?? result;
    const rating = this.#you !== null && ratings?.[this.#you];
    return present(
      end && this.ending(end),
      outcome && this.matchHeadline(outcome),
      this.#score(state),
      rating && `Your rating goes from ${rating.before.toFixed(1)} to ${rating.after.toFixed(1)}.`,
    );
  }

  /** @param {State} state how the match stands, for someone who has just arrived */
  situation(state) {
    return present(
      this.#score(state),
      state.crawford && "This is the Crawford game: nobody may double.",
      this.awaited(state),
    );
  }

  /** @param {State} state what the game waits for */
  awaited({ saved, outcome, result, resignation, offer, dice, turn, allowed }) {
    const name = this.#names[turn];
    if (outcome) return "";
    if (saved) return "The match is saved.";
    if (result) return this.gameHeadline(result);
    if (resignation) return this.resignation(resignation);
    if (offer) return this.offer(offer);
    if (dice) {
      const [one, other] = dice;
      return this.#of(
        turn,
        `You have ${one} and ${other} to play.`,
        `${name} has ${one} and ${other} to play.`,
      );
    }
    if (turn !== this.#you) return `${name} is to roll.`;
    return allowed[turn].includes("double") ? "Your turn: roll or double." : "Your turn: roll.";
  }

  /** @param {State} state */
  position(state) {
    const { board, cube, score } = state;
    const sides = [this.#near, 1 - this.#near].map((seat) => {
      const checkers = describeSide(board[seat], seat !== this.#near);
      const count = pips(board[seat]);
      const race = plural(count, "1 pip", `${count} pips`);
      return this.#of(
        seat,
        `You: ${checkers}; ${race}; score ${score[seat]}.`,
        `${this.#names[seat]}: ${checkers}; ${race}; score ${score[seat]}.`,
      );
    });
    const owner =
      cube.owner !== null &&
      this.#of(cube.owner, "You own the cube.", `${this.#names[cube.owner]} owns the cube.`);
    return present(...sides, `The stake is ${cube.value}.`, owner, this.awaited(state)).join(" ");
  }

  /** @param {State} state */
  #score({ score }) {
    const [near, far] = [this.#near, 1 - this.#near];
    return this.#of(
      near,
      `The score is: you ${score[near]}, ${this.#names[far]} ${score[far]}.`,
      `The score is: ${this.#names[near]} ${score[near]}, ${this.#names[far]} ${score[far]}.`,
    );
  }

  /** @param {TableEvent} event */
  #openingRoll({ dice, value }) {
    const [low, high] = dice.toSorted();
    if (value) return `Both roll ${high}: an automatic double to ${value}.`;
    if (low === high) return `Both roll ${high}, and roll again.`;
    const seat = dice.indexOf(high);
    return this.#of(
      seat,
      `You start with ${high} and ${low}.`,
      `${this.#names[seat]} starts with ${high} and ${low}.`,
    );
  }

  /**
   * The sentence that fits a seat.
   * @param {number} seat
   * @param {string} yours
   * @param {string} theirs
   */
  #of(seat, yours, theirs) {
    return seat === this.#you ? yours : theirs;
  }
}

/** @param {(string | false | null | undefined)[]} sentences */
function present(...sentences) {
  return sentences.flatMap((sentence) => sentence || []);
}
