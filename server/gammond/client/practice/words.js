/** A problem and its solution in words. */

import { html } from "../lib/dom.js";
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
  ["no_double", "No double"],
  ["double", "Double"],
  ["take", "Take"],
  ["drop", "Pass"],
  ["redouble", "Beaver"],
]);

/** @param {string} answer a play or a cube action */
export function answerLabel(answer) {
  return CUBE_LABELS.get(answer) ?? answer;
}

/** @param {Diagram} diagram */
export function question({ dice, actions, cube }) {
  if (dice) return `How do you play ${dice[0]}-${dice[1]}?`;
  return actions.includes("take") ? `You are doubled to ${2 * (cube ?? 1)}.` : "Do you double?";
}

/** @param {Diagram} diagram */
export function facts({ length, score, crawford, jacoby, pips, cube, owner }) {
  const cubes = [`Your cube, at ${cube}`, `Their cube, at ${cube}`];
  return [
    length ? `You ${score[0]}, opponent ${score[1]}, match to ${length}` : "Money game",
    crawford && "Crawford game",
    jacoby && "Jacoby rule",
    cube !== null && owner !== null && cubes[owner],
    `Pips ${pips[0]} to ${pips[1]}`,
  ].filter((fact) => fact !== false);
}

/** @param {Verdict} verdict */
export function verdictTitle({ correct, loss, answer }) {
  const [given, cost] = [answerLabel(answer), loss.toFixed(3)];
  if (!correct) return `Wrong: ${given} loses ${cost}.`;
  return loss ? `Right: ${given} is within ${cost} of the best.` : `Right: ${given} is the best.`;
}

/** @param {Verdict} verdict */
export function solutionTable({ solution, answer, loss }) {
  const [best] = solution.options;
  const rows = solution.options.map((option) => {
    const name = option.notation ?? option.action ?? "";
    // The answer was valued as deeply as the best, which this option may not have been.
    const lost = name === answer ? loss : option.loss;
    const isRough = name !== answer && (option.depth ?? 0) < (best.depth ?? 0);
    const cost = option === best ? "" : `${isRough ? "≈" : ""}${lost.toFixed(3)}`;
    const label = [answerLabel(name), option.chosen && html("small", {}, "played then")];
    return { lost, cells: [label, signed(best.equity - lost), cost] };
  });
  const sorted = rows.toSorted((first, second) => first.lost - second.lost);
  return table(
    ["Choice", "Equity", "Loss"],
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
