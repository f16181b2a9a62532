/** A problem and its solution in words. */

import { html } from "../lib/dom.js";
import { _, decimal, isolated, pgettext } from "../lib/words.js";
import { signed } from "../review/report.js";

/** @import { Sides } from "../board/position.js" */
/** @import { Branch } from "../play/table/turn.js" */
/** @import { Decision } from "../review/report.js" */

/**
 * @typedef {object} Diagram pairs start with the player who decides
 * @property {Sides} board
 * @property {number[]} pips
 * @property {number[]} score
 * @property {number} length
 * @property {boolean} crawford
 * @property {boolean} jacoby
 * @property {number | null} cube
 * @property {number | null} owner
 * @property {number[] | null} dice
 * @property {string[]} actions
 * @property {Branch[][]} nodes
 */
/** @typedef {{correct: boolean, loss: number, answer: string, best: string, solution: Decision}} Verdict */

const CUBE_LABELS = new Map([
  ["no_double", _("No double")],
  ["double", pgettext("cube", "Double")],
  ["take", pgettext("cube", "Take")],
  ["drop", pgettext("cube", "Pass")],
  ["redouble", _("Beaver")],
]);

/** @param {string} answer a play or a cube action */
export function answerLabel(answer) {
  return CUBE_LABELS.get(answer) ?? isolated(answer);
}

/** @param {Diagram} diagram */
export function question({ dice, actions, cube }) {
  if (dice) return _("How do you play {roll}?", { roll: dice.join("-") });
  return actions.includes("take")
    ? _("You are doubled to {cube}.", { cube: 2 * (cube ?? 1) })
    : _("Do you double?");
}

/** @param {Diagram} diagram */
export function facts({ length, score, crawford, jacoby, pips, cube, owner }) {
  const cubes = [_("Your cube, at {cube}", { cube }), _("Their cube, at {cube}", { cube })];
  return [
    length
      ? _("You {yours}, opponent {theirs}, match to {length}", {
          yours: score[0],
          theirs: score[1],
          length,
        })
      : _("Money game"),
    crawford && _("Crawford game"),
    jacoby && _("Jacoby rule"),
    cube !== null && owner !== null && cubes[owner],
    _("Pips {yours} to {theirs}", { yours: pips[0], theirs: pips[1] }),
  ].filter((fact) => fact !== false);
}

/** @param {Verdict} verdict */
export function verdictTitle({ correct, loss, answer }) {
  const [given, cost] = [answerLabel(answer), decimal(loss, 3)];
  if (!correct) return _("Wrong: {given} loses {cost}.", { given, cost });
  return loss
    ? _("Right: {given} is within {cost} of the best.", { given, cost })
    : _("Right: {given} is the best.", { given });
}

/** @param {Verdict} verdict */
export function solutionTable({ solution, answer, loss }) {
  const [best] = solution.options;
  const rows = solution.options.map((option) => {
    const name = option.notation ?? option.action ?? "";
    // The answer was valued as deeply as the best, which this option may not have been.
    const lost = name === answer ? loss : option.loss;
    const isRough = name !== answer && (option.depth ?? 0) < (best.depth ?? 0);
    const cost = option === best ? "" : isolated(`${isRough ? "≈" : ""}${decimal(lost, 3)}`);
    const label = [answerLabel(name), option.chosen && html("small", {}, _("played then"))];
    return { lost, cells: [label, signed(best.equity - lost), cost] };
  });
  const sorted = rows.toSorted((first, second) => first.lost - second.lost);
  return table(
    [_("Choice"), _("Equity"), _("Loss")],
    sorted.map(({ cells }) => cells),
  );
}

/**
 * @param {string[]} titles
 * @param {(import("../lib/dom.js").Child | import("../lib/dom.js").Child[])[][]} rows each a label, then figures
 */
export function table(titles, rows) {
  const head = titles.map((title, index) =>
    html("th", { scope: "col", class: index > 0 && "number" }, title),
  );
  const body = rows.map(([label, ...figures]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, ...[label].flat()),
      ...figures.map((figure) => html("td", { class: "number" }, ...[figure].flat())),
    ),
  );
  return html("table", {}, html("thead", {}, html("tr", {}, ...head)), html("tbody", {}, ...body));
}
