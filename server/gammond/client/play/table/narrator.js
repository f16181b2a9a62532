/** Sentences about one table, from where the user sits and in the point numbers on the board. */

import { _, decimal, ngettext } from "../../lib/words.js";
import { describeSide, layoutOf, pips } from "../../board/position.js";
import { variantWords } from "../../board/variant-names.js";
import { traitsOf } from "../../board/variants.js";
import { hopsOf, spokenPlay } from "./words.js";

/** @import { Level, RatingChange, Result, Seating, State, TableEvent } from "../protocol.js" */
/** @typedef {{winner: number | null, ending: string}} Outcome */

const MOTHER = 24;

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
        if (!event.crawford && variantWords(event.variant)) {
          const variant = variantWords(event.variant);
          return _("Game {game}: {variant}.", { game: event.game, variant });
        }
        return event.crawford
          ? _("Game {game} is the Crawford game: nobody may double.", { game: event.game })
          : _("Game {game}.", { game: event.game });
      case "opening_roll":
        return this.#openingRoll(event);
      case "roll": {
        const [one, other] = event.dice;
        return this.#of(
          seat,
          _("You roll {one} and {other}.", { one, other }),
          _("{name} rolls {one} and {other}.", { name, one, other }),
        );
      }
      case "choose":
        return this.#of(
          seat,
          _("You name {die} and {die}.", { die: event.die }),
          _("{name} names {die} and {die}.", { name, die: event.die }),
        );
      case "move": {
        const play = spokenPlay(hopsOf(event), event.variant, seat !== this.#near);
        if (!play) return this.#of(seat, _("You cannot move."), _("{name} cannot move.", { name }));
        return this.#of(
          seat,
          _("You play {play}.", { play }),
          _("{name} plays {play}.", { name, play }),
        );
      }
      case "double":
      case "redouble":
        return this.offer({ by: seat, value, redoubles: event.redoubles ?? 0 });
      case "take":
        return this.#of(
          seat,
          _("You take: the cube is at {value}.", { value }),
          _("{name} takes: the cube is at {value}.", { name, value }),
        );
      case "drop":
        return this.#of(seat, _("You pass."), _("{name} passes.", { name }));
      case "resign":
        return this.resignation({ by: seat, level: event.level });
      case "reject_resignation":
        return this.#of(
          seat,
          _("You reject the resignation."),
          _("{name} rejects the resignation.", { name }),
        );
      case "disconnect":
        return this.#of(seat, "", _("{name} has lost the connection.", { name }));
      case "reconnect":
        return this.#of(seat, "", _("{name} is back.", { name }));
      case "adjourn":
        return _("The match is saved.");
      case "end_session":
        return this.#of(seat, _("You end the session."), _("{name} ends the session.", { name }));
      case "resume":
        return _("The match goes on.");
      default:
        return "";
    }
  }

  /** @param {{by: number, value: number, redoubles: number}} offer */
  offer({ by, value, redoubles }) {
    const name = this.#names[by];
    const named = [
      this.#of(
        by,
        _("You double to {value}.", { value }),
        _("{name} doubles to {value}.", { name, value }),
      ),
      this.#of(
        by,
        _("You beaver to {value}.", { value }),
        _("{name} beavers to {value}.", { name, value }),
      ),
      this.#of(
        by,
        _("You raccoon to {value}.", { value }),
        _("{name} raccoons to {value}.", { name, value }),
      ),
      this.#of(
        by,
        _("You otter to {value}.", { value }),
        _("{name} otters to {value}.", { name, value }),
      ),
    ];
    return (
      named[redoubles] ??
      this.#of(
        by,
        _("You redouble to {value}.", { value }),
        _("{name} redoubles to {value}.", { name, value }),
      )
    );
  }

  /** @param {{by: number, level: Level}} resignation */
  resignation({ by, level }) {
    const name = this.#names[by];
    return {
      single: this.#of(
        by,
        _("You offer to resign a single game."),
        _("{name} offers to resign a single game.", { name }),
      ),
      gammon: this.#of(
        by,
        _("You offer to resign a gammon."),
        _("{name} offers to resign a gammon.", { name }),
      ),
      backgammon: this.#of(
        by,
        _("You offer to resign a backgammon."),
        _("{name} offers to resign a backgammon.", { name }),
      ),
    }[level];
  }

  /** @param {Result} result */
  gameHeadline({ winner, points, level, ending }) {
    if (ending === "tied") return _("The game is a tie");
    if (winner === null) return _("The game is void");
    const name = this.#names[winner];
    const single = this.#of(
      winner,
      ngettext("You win {number} point", "You win {number} points", points),
      ngettext("{name} wins {number} point", "{name} wins {number} points", points, { name }),
    );
    if (points === 1 || ending === "mother_pinned") return single;
    return {
      single,
      gammon: this.#of(
        winner,
        ngettext("You win a gammon: {number} point", "You win a gammon: {number} points", points),
        ngettext(
          "{name} wins a gammon: {number} point",
          "{name} wins a gammon: {number} points",
          points,
          { name },
        ),
      ),
      backgammon: this.#of(
        winner,
        ngettext(
          "You win a backgammon: {number} point",
          "You win a backgammon: {number} points",
          points,
        ),
        ngettext(
          "{name} wins a backgammon: {number} point",
          "{name} wins a backgammon: {number} points",
          points,
          { name },
        ),
      ),
    }[level];
  }

  /** @param {Outcome} outcome */
  matchHeadline({ winner, ending }) {
    if (ending === "ended") {
      if (winner === null) return _("The session ends level");
      return this.#of(
        winner,
        _("You win the session"),
        _("{name} wins the session", { name: this.#names[winner] }),
      );
    }
    if (winner === null) return _("The match is void");
    return this.#of(
      winner,
      _("You win the match"),
      _("{name} wins the match", { name: this.#names[winner] }),
    );
  }

  /**
   * @param {Outcome} end of a game or a match; empty if it was simply played out
   * @param {number[][]} [pinned] as the game ended
   */
  ending({ winner, ending }, pinned = [[], []]) {
    if (ending === "tied") {
      const mothers = pinned.every((points) => points.includes(MOTHER));
      return mothers ? _("Both mothers are pinned.") : _("Neither side can move.");
    }
    if (winner === null) return "";
    const loser = 1 - winner;
    const name = this.#names[loser];
    /** @type {Record<string, string | undefined>} */
    const endings = {
      dropped: this.#of(
        loser,
        _("You passed the double."),
        _("{name} passed the double.", { name }),
      ),
      resigned: this.#of(loser, _("You resigned."), _("{name} resigned.", { name })),
      timeout: this.#of(loser, _("You ran out of time."), _("{name} ran out of time.", { name })),
      conceded: this.#of(
        loser,
        _("You conceded the match."),
        _("{name} conceded the match.", { name }),
      ),
      abandoned: this.#of(
        loser,
        _("You abandoned the match."),
        _("{name} abandoned the match.", { name }),
      ),
      mother_pinned: this.#of(
        loser,
        _("Your mother checker is pinned."),
        _("The mother checker of {name} is pinned.", { name }),
      ),
      adjudicated: _("A moderator decided the match."),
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
      end && this.ending(end, state.pinned),
      outcome && this.matchHeadline(outcome),
      this.#score(state),
      rating &&
        _("Your rating goes from {before} to {after}.", {
          before: decimal(rating.before, 1),
          after: decimal(rating.after, 1),
        }),
    );
  }

  /** @param {State} state how the match stands, for someone who has just arrived */
  situation(state) {
    return present(
      this.#score(state),
      state.crawford && _("This is the Crawford game: nobody may double."),
      this.awaited(state),
    );
  }

  /** @param {State} state what the game waits for */
  awaited({ saved, outcome, result, resignation, offer, dice, turn, allowed, phase }) {
    const name = this.#names[turn];
    if (outcome) return "";
    if (saved) return _("The match is saved.");
    if (result) return this.gameHeadline(result);
    if (resignation) return this.resignation(resignation);
    if (offer) return this.offer(offer);
    if (dice) {
      const [one, other] = dice;
      return this.#of(
        turn,
        _("You have {one} and {other} to play.", { one, other }),
        _("{name} has {one} and {other} to play.", { name, one, other }),
      );
    }
    if (phase === "choose") {
      return this.#of(
        turn,
        _("Name a doublet: press 1 to 6."),
        _("{name} is to name a doublet.", { name }),
      );
    }
    if (turn !== this.#you) return _("{name} is to roll.", { name });
    return allowed[turn].includes("double")
      ? _("Your turn: roll or double.")
      : _("Your turn: roll.");
  }

  /** @param {State} state */
  position(state, layout = layoutOf(state)) {
    const { cube, score } = state;
    const sides = [this.#near, 1 - this.#near].map((seat) => {
      const checkers = describeSide(layout, seat, seat !== this.#near);
      const count = pips(layout.sides[seat]);
      const race = ngettext("{number} pip", "{number} pips", count);
      return this.#of(
        seat,
        _("You: {checkers}; {race}; score {score}.", { checkers, race, score: score[seat] }),
        _("{name}: {checkers}; {race}; score {score}.", {
          name: this.#names[seat],
          checkers,
          race,
          score: score[seat],
        }),
      );
    });
    const owner =
      cube.owner !== null &&
      this.#of(
        cube.owner,
        _("You own the cube."),
        _("{name} owns the cube.", { name: this.#names[cube.owner] }),
      );
    return present(
      ...sides,
      traitsOf(state.variant).cube && _("The stake is {value}.", { value: cube.value }),
      owner,
      this.awaited(state),
    ).join(" ");
  }

  /** @param {State} state */
  #score({ score }) {
    const [near, far] = [this.#near, 1 - this.#near];
    return this.#of(
      near,
      _("The score is: you {score}, {other} {otherScore}.", {
        score: score[near],
        other: this.#names[far],
        otherScore: score[far],
      }),
      _("The score is: {name} {score}, {other} {otherScore}.", {
        name: this.#names[near],
        score: score[near],
        other: this.#names[far],
        otherScore: score[far],
      }),
    );
  }

  /** @param {TableEvent} event */
  #openingRoll({ dice, value }) {
    const [low, high] = dice.toSorted();
    if (value) return _("Both roll {high}: an automatic double to {value}.", { high, value });
    if (low === high) return _("Both roll {high}, and roll again.", { high });
    const seat = dice.indexOf(high);
    return this.#of(
      seat,
      _("You start with {high} and {low}.", { high, low }),
      _("{name} starts with {high} and {low}.", { name: this.#names[seat], high, low }),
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
