/** The shape of an analysis, as /docs gives it in full, and how its figures are written. */

/** @import { Step } from "../board/position.js" */

/** @typedef {keyof typeof MARKS} Mark */
/**
 * @typedef {object} Chances
 * @property {number} win
 * @property {number} win_gammon
 * @property {number} win_backgammon
 * @property {number} lose_gammon
 * @property {number} lose_backgammon
 */
/**
 * @typedef {object} Option a play, or what to do with the cube
 * @property {string} [notation]
 * @property {Step[]} [steps]
 * @property {Chances} [chances]
 * @property {number} [depth]
 * @property {string} [action]
 * @property {number} equity
 * @property {number} loss
 * @property {boolean} chosen
 */
/**
 * @typedef {object} Decision
 * @property {"play" | "cube"} kind
 * @property {number} number
 * @property {number} game
 * @property {number} seat
 * @property {string} plan
 * @property {Chances} chances
 * @property {string} chosen
 * @property {string} best
 * @property {number} loss
 * @property {Mark | null} mark
 * @property {boolean} counted
 * @property {Option[]} options
 * @property {number[]} [dice]
 * @property {number} [luck]
 * @property {number | null} [if_taken]
 */
/** @typedef {{decisions: number, loss: number, pr: number | null}} Performance */
/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {Performance} overall
 * @property {Performance} checker
 * @property {Performance} cube
 * @property {number} luck
 * @property {Record<Mark, number>} marks
 * @property {number[]} worst
 */
/** @typedef {{players: Summary[], decisions: Decision[]}} Report */

import { html } from "../lib/dom.js";
import { _, decimal, isolated, pgettext } from "../lib/words.js";

export const MARKS = {
  doubtful: { sign: "?!", words: _("Doubtful") },
  bad: { sign: "?", words: _("Bad") },
  very_bad: { sign: "??", words: _("Very bad") },
};

/** @param {Mark} mark */
export function markSign(mark) {
  const { sign, words } = MARKS[mark];
  return html("b", { class: `mark ${mark}`, role: "img", "aria-label": words, title: words }, sign);
}

/** @param {Decision[]} decisions */
export function worstMark(decisions) {
  return decisions.toSorted((first, second) => second.loss - first.loss)[0]?.mark ?? null;
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function signed(value, digits = 3) {
  return isolated(`${value < 0 ? "−" : "+"}${decimal(Math.abs(value), digits)}`);
}

/** @param {number} chance */
export function percent(chance) {
  return decimal(100 * chance, 1);
}

/** @param {string} words */
export function capitalised(words) {
  return words.charAt(0).toLocaleUpperCase(document.documentElement.lang) + words.slice(1);
}

/**
 * A cube action in words, or a play's notation as it is.
 * @param {string} action
 */
export function actionWords(action) {
  const actions = new Map([
    ["no double", pgettext("cube", "no double")],
    ["double", pgettext("cube", "double")],
    ["take", pgettext("cube", "take")],
    ["drop", pgettext("cube", "drop")],
    ["redouble", pgettext("cube", "redouble")],
  ]);
  return actions.get(action.replace("_", " ")) ?? isolated(action);
}
