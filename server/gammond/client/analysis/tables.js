/** The server's answers about a position, as tables. /docs gives their shapes in full. */

import { html } from "../lib/dom.js";
import { _, decimal, pgettext } from "../lib/words.js";
import { percent, signed } from "../review/report.js";

/** @import { Step } from "../board/position.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Chances } from "../review/report.js" */
/** @typedef {{notation: string, equity: number, loss: number, chances: Chances, margin?: number}} Valued */
/** @typedef {Valued & {steps: Step[], depth: number, chosen: boolean, xgid: string | null}} Play */
/**
 * @typedef {object} Cube
 * @property {keyof typeof ACTIONS} action
 * @property {number} no_double
 * @property {number | null} double_take
 * @property {number} [no_double_margin]
 * @property {number} [double_take_margin]
 * @property {boolean} beaver
 * @property {Chances} chances
 */
/** @typedef {{depth: number, plays?: Play[], cube?: Cube}} Analysis */
/** @typedef {{dice: number[], notation: string, equity: number, luck: number}} Roll */
/** @typedef {{mover: number, opponent: number, double: keyof typeof COUNTED, take: boolean}} Count */

const ACTIONS = {
  no_double: _("No double"),
  double_take: _("Double, take"),
  double_pass: _("Double, pass"),
  too_good: _("Too good to double, pass"),
};
const COUNTED = {
  no_double: _("No double"),
  double: _("Double, no redouble"),
  redouble: _("Double or redouble"),
};

/** @param {{notation: string}} play */
export function playWords({ notation }) {
  return notation || _("Cannot move");
}

/** @param {Cube} cube */
export function cubeWords(cube) {
  if (cube.double_take === null) return _("The cube cannot be turned");
  return cube.beaver ? _("No double, beaver") : ACTIONS[cube.action];
}

/**
 * @template {Valued & {depth?: number}} P
 * @param {P[]} plays
 * @param {(play: P) => Child} label
 */
export function playTable(plays, label) {
  const rows = plays.map((play, rank) => {
    const isRough = (play.depth ?? 0) < (plays[0].depth ?? 0);
    const { win, win_gammon, lose_gammon } = play.chances;
    const loss = rank ? `${isRough ? "≈" : ""}${decimal(play.loss, 3)}` : "";
    const figures = [
      ...[win, win_gammon, lose_gammon].map(percent),
      within(play.equity, play.margin),
      loss,
    ];
    return row(rank ? isRough && "rough" : "best", label(play), ...figures);
  });
  return table(
    [pgettext("column", "Play"), _("Win %"), _("G %"), _("Opp. G"), _("Equity"), _("Loss")],
    rows,
  );
}

/** @param {Cube} cube */
export function cubeTable(cube) {
  const doubles = cube.action.startsWith("double");
  const rows = [
    row(!doubles && "best", ACTIONS.no_double, within(cube.no_double, cube.no_double_margin)),
  ];
  if (cube.double_take !== null) {
    rows.push(
      row(
        cube.action === "double_take" && "best",
        ACTIONS.double_take,
        within(cube.double_take, cube.double_take_margin),
      ),
      row(cube.action === "double_pass" && "best", ACTIONS.double_pass, signed(1)),
    );
  }
  const verdict = html("p", {}, html("b", {}, cubeWords(cube)));
  return html(
    "div",
    {},
    verdict,
    table([_("Cube"), _("Equity")], rows),
    chancesTable(cube.chances),
  );
}

/** @param {Chances} chances */
export function chancesTable({ win, win_gammon, win_backgammon, lose_gammon, lose_backgammon }) {
  return table(
    [_("Chances"), _("Game %"), _("Gammon %"), _("Backgammon %")],
    [
      row(false, pgettext("column", "Win"), ...[win, win_gammon, win_backgammon].map(percent)),
      row(
        false,
        pgettext("column", "Lose"),
        ...[1 - win, lose_gammon, lose_backgammon].map(percent),
      ),
    ],
  );
}

/**
 * @param {Roll[]} rolls
 * @param {(dice: number[]) => void} choose
 */
export function rollTable(rolls, choose) {
  const rows = rolls.map((roll) => {
    const attributes = { type: "button", class: "quiet", onclick: () => choose(roll.dice) };
    const label = html("button", attributes, roll.dice.join("-"));
    const made = row(false, label, playWords(roll), signed(roll.equity), signed(roll.luck));
    made.children[1].className = "words";
    return made;
  });
  return table([pgettext("column", "Roll"), _("Best play"), _("Equity"), _("Luck")], rows);
}

/** @param {{keith: Count, thorp: Count, kleinman: number}} race */
export function raceTable({ keith, thorp, kleinman }) {
  const rows = Object.entries({ Keith: keith, Thorp: thorp }).map(([name, count]) => {
    const made = row(
      false,
      name,
      ...[count.mover, count.opponent].map((each) => decimal(each, each % 1 ? 1 : 0)),
      COUNTED[count.double],
      count.take ? pgettext("cube", "Take") : pgettext("cube", "Pass"),
    );
    made.children[3].className = "words";
    return made;
  });
  const chance = html(
    "p",
    { class: "small" },
    _("By Kleinman's count, the player on roll wins {chance}%.", { chance: percent(kleinman) }),
  );
  return html(
    "div",
    {},
    table(
      [
        pgettext("column", "Count"),
        _("On roll"),
        pgettext("column", "Other"),
        _("For money"),
        pgettext("column", "Answer"),
      ],
      rows,
    ),
    chance,
  );
}

/**
 * @param {number} equity
 * @param {number} [margin]
 */
function within(equity, margin) {
  return margin === undefined ? signed(equity) : `${signed(equity)} ±${decimal(margin, 3)}`;
}

/**
 * @param {string[]} titles
 * @param {HTMLElement[]} rows
 */
function table(titles, rows) {
  const head = html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
}

/**
 * @param {string | false} kind
 * @param {Child} label
 * @param {Child[]} cells
 */
function row(kind, label, ...cells) {
  return html(
    "tr",
    { class: kind },
    html("th", { scope: "row" }, html("bdi", {}, label)),
    ...cells.map((cell) => html("td", {}, html("bdi", {}, cell))),
  );
}
