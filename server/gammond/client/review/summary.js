/** How each player did over the whole match. */

import { html } from "../lib/dom.js";
import { _, decimal, isolated, ngettext } from "../lib/words.js";
import { actionWords, capitalised, MARKS, markSign, signed } from "./report.js";

/** @import { Decision, Mark, Performance, Report } from "./report.js" */

/** @type {Record<string, (count: number) => string>} */
const COUNTS = {
  doubtful: (count) => ngettext("{number} doubtful", "{number} doubtful", count),
  bad: (count) => ngettext("{number} bad", "{number} bad", count),
  very_bad: (count) => ngettext("{number} very bad", "{number} very bad", count),
};

/**
 * @param {Report} report
 * @param {number} light the seat with the light checkers
 * @param {number} fewest how many decisions it takes to have a PR
 */
export function summaries({ players, decisions }, light, fewest) {
  return players.map(({ name, overall, checker, cube, luck, marks, worst }, seat) => {
    const errors = worst.flatMap((number) => decisions.filter((made) => made.number === number));
    const counts = /** @type {Mark[]} */ (Object.keys(MARKS)).map((mark) =>
      html("li", {}, markSign(mark), COUNTS[mark](marks[mark])),
    );
    const chip = html("span", { class: `chip ${seat === light ? "light" : "dark"}` });
    return html(
      "section",
      { class: "card summary" },
      html("h2", {}, chip, html("bdi", {}, name)),
      html(
        "dl",
        { class: "figures" },
        rating(_("PR"), overall, fewest),
        rating(_("Checker"), checker, fewest),
        rating(_("Cube"), cube, fewest),
        figure(_("Luck"), signed(luck, 2), _("equity")),
      ),
      html("ul", { class: "counts" }, ...counts),
      html("h3", {}, errors.length ? _("Worst errors") : _("No errors to speak of")),
      html("ol", { class: "errors" }, ...errors.map(errorLink)),
    );
  });
}

/**
 * @param {string} title
 * @param {Performance} performance
 * @param {number} fewest
 */
function rating(title, { pr, decisions }, fewest) {
  const value = pr === null || decisions < fewest ? "–" : decimal(pr, 1);
  return figure(title, value, ngettext("{number} decision", "{number} decisions", decisions));
}

/**
 * @param {string} title
 * @param {string} value
 * @param {string} note
 */
function figure(title, value, note) {
  return html("div", {}, html("dt", {}, title), html("dd", {}, value, html("small", {}, note)));
}

/** @param {Decision} decision */
function errorLink({ number, game, dice, chosen, best, loss, mark }) {
  const done = dice ? isolated(`${dice.join("")}: ${chosen}`) : capitalised(actionWords(chosen));
  const link = html(
    "a",
    { href: `?at=${number}` },
    mark && markSign(mark),
    html(
      "span",
      {},
      done,
      html("small", {}, _("Game {game} · best was {best}", { game, best: actionWords(best) })),
    ),
    html("b", {}, signed(-loss)),
  );
  return html("li", {}, link);
}
