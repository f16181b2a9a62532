/** Recomputes a match's dice from its seeds, as docs/dice.md describes. Needs WebCrypto. */

import { _ } from "../lib/words.js";

/**
 * @typedef {object} Action
 * @property {number} number
 * @property {string} type
 * @property {number} seat
 * @property {number[]} dice
 * @property {number} [die]
 * @property {string} [commitment]
 * @property {string} [nonce]
 */
/** @typedef {{dice: number[], nonces: string[]}} Roll */
/**
 * @typedef {object} Game as the match record has it
 * @property {number} number
 * @property {object | null} result
 * @property {{commitment: string | null, seed: string | null, rolls: Roll[]}} dice
 * @property {Action[]} actions
 */
/** @typedef {{commitment: string, seat?: number | null, nonce?: string | null}} Note */
/**
 * @typedef {object} Finding
 * @property {number} game
 * @property {string[]} problems
 * @property {number | null} rolls how many were recomputed; null while the seed is secret
 * @property {boolean} witnessed whether this browser saw the commitment during play
 * @property {number | "missing" | null} covered how many rolls this browser's nonce went into;
 *   null if it made none
 */

const FAIR_BYTES = 252;

/**
 * @param {{games: Game[], terms: {variant?: string}}} record
 * @param {Record<string, Note>} notes what this browser saw during play, by game number
 * @param {Map<number, number[]>} shown the dice that the page shows, by the number of their play
 * @returns {Promise<Finding[]>}
 */
export async function checkDice({ games, terms }, notes, shown) {
  const namesDoublets = terms.variant === "acey_deucey";
  const findings = await Promise.all(
    games.map((game) => check(game, notes[game.number], shown, namesDoublets)),
  );
  for (const [index, { dice }] of games.entries()) {
    const first = games.find((game) => game.dice.commitment === dice.commitment);
    if (first !== games[index])
      findings[index].problems.push(_("It reuses an earlier game's seed."));
  }
  const lost = Object.keys(notes)
    .map(Number)
    .filter((number) => games.every((game) => game.number !== number));
  const problems = [_("This browser saw the game begin, but the record leaves it out.")];
  return findings.concat(
    lost.map((game) => ({ game, problems, rolls: null, witnessed: true, covered: null })),
  );
}

/**
 * @param {Game} game
 * @param {Note | undefined} note
 * @param {Map<number, number[]>} shown
 * @returns {Promise<Finding>}
 * @param {boolean} namesDoublets
 */
async function check({ number, result, dice, actions }, note, shown, namesDoublets) {
  const { rolls, problems } = follow(actions, shown, namesDoublets);
  if (JSON.stringify(rolls) !== JSON.stringify(dice.rolls, ["dice", "nonces"])) {
    problems.push(_("The rolls and nonces that it lists are not those that were played."));
  }
  if (dice.commitment !== actions[0]?.commitment) {
    problems.push(_("Its commitment is not the one that the game started with."));
  }
  if (note && note.commitment !== dice.commitment) {
    problems.push(_("Its commitment is not the one that this browser saw during play."));
  }
  if (dice.seed) problems.push(...(await seedProblems(dice.seed, dice.commitment, rolls)));
  else if (result) problems.push(_("The game has ended, but its seed is missing."));
  return {
    game: number,
    problems,
    rolls: dice.seed ? rolls.length : null,
    witnessed: Boolean(note),
    covered: note?.nonce ? coverage(note, actions, rolls) : null,
  };
}

/**
 * The rolls as the game's actions tell them, each with the nonces given by then.
 * @param {Action[]} actions
 * @param {Map<number, number[]>} shown
 * @param {boolean} namesDoublets whether a 1-2 earns a doublet that is not rolled
 */
function follow(actions, shown, namesDoublets) {
  /** @type {Roll[]} */
  const rolls = [];
  const problems = new Set();
  const nonces = ["", ""];
  const hasPlayed = [false, false];
  /** @type {number[]} */
  let toPlay = [];
  for (const { number, type, seat, dice, die = 0, nonce = "" } of actions) {
    if (type === "roll" || type === "opening_roll") {
      rolls.push({ dice, nonces: [...nonces] });
      toPlay = dice;
    } else if (type === "choose" && namesDoublets && `${toPlay.toSorted()}` === "1,2") {
      toPlay = [die, die];
    } else if (type === "nonce") {
      if (nonces[seat] || hasPlayed[seat]) problems.add(_("A nonce changed, or came too late."));
      nonces[seat] = nonce;
    } else if (type === "move") {
      hasPlayed[seat] = true;
      const versions = [dice, toPlay, shown.get(number) ?? dice];
      if (new Set(versions.map((version) => `${version.toSorted()}`)).size > 1) {
        problems.add(_("A play shows other dice than were rolled."));
      }
    }
  }
  return { rolls, problems: [...problems] };
}

/**
 * @param {Note} note
 * @param {Action[]} actions
 * @param {Roll[]} rolls
 */
function coverage({ seat, nonce }, actions, rolls) {
  const given = actions.find((action) => action.seat === seat && action.nonce === nonce);
  return given ? rolls.filter(({ nonces }) => nonces[given.seat] === nonce).length : "missing";
}

/**
 * @param {string} hex
 * @param {string | null} commitment
 * @param {Roll[]} rolls
 */
async function seedProblems(hex, commitment, rolls) {
  const seed = fromHex(hex);
  if (seed.length !== 32 || `${await sha256(seed)}` !== `${fromHex(commitment ?? "")}`) {
    return [_("Its seed does not match the commitment.")];
  }
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", seed, algorithm, false, ["sign"]);
  for (const [index, { dice, nonces }] of rolls.entries()) {
    const [played, due] = [dice, await roll(key, index, nonces)].map((pair) => pair.join("-"));
    if (played !== due)
      return [
        _("Roll {index} is {played}, but seed and nonces give {due}.", { index, played, due }),
      ];
  }
  return [];
}

/**
 * @param {CryptoKey} key the seed
 * @param {number} index
 * @param {string[]} nonces
 */
async function roll(key, index, nonces) {
  const message = new TextEncoder().encode([index, ...nonces].join(":"));
  let block = new Uint8Array(await crypto.subtle.sign("HMAC", key, message));
  for (;;) {
    const fair = [...block].filter((byte) => byte < FAIR_BYTES);
    if (fair.length >= 2) return fair.slice(0, 2).map((byte) => (byte % 6) + 1);
    block = new Uint8Array([...block, ...(await sha256(block))]);
  }
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function sha256(bytes) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
}

/** @param {string} hex */
function fromHex(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
