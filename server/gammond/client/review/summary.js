/** How each player did over the whole match. */

import { html } from "../lib/dom.js";
import { plural } from "../lib/plural.js";
import { capitalised, MARKS, markSign, signed } from "./report.js";

/** @import { Decision, Mark, Performance, Report } from "./report.js" */

/**
 * @param {Report} report
 * @param {number} light the seat with the light checkers
 * @param {number} fewest how many decisions it takes to have a PR
 */
export function summaries({ players, decisions }, light, fewest) {
  return players.map(({ name, overall, checker, cube, luck, marks, worst }, seat) => {
    const errors = worst.flatMap((number) => decisions.filter((made) => made.number === number));
    const counts = /** @type {Mark[]} */ (Object.keys(MARKS)).map((mark) =>
      html("li", {}, markSign(mark), `${marks[mark]} ${MARKS[mark].words.toLowerCase()}`),
    );
    const chip = html("span", { class: `chip ${seat === light ? "light" : "dark"}` });
    return html(
      "section",
      { class: "card summary" },
      html("h2", {}, chip, html("bdi", {}, name)),
      html(
        "dl",
        { class: "figures" },
        rating("PR", overall, fewest),
        rating("Checker", checker, fewest),
        rating("Cube", cube, fewest),
        figure("Luck", signed(luck, 2), "equity"),
      ),
      html("ul", { class: "counts" }, ...counts),
      html("h3", {}, errors.length ? "Worst errors" : "No errors to speak of"),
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
  const value = pr === null || decisions < fewest ? "–" : pr.toFixed(1);
  return figure(title, value, plural(decisions, "1 decision", `${decisions} decisions`));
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
  const done = dice ? `${dice.join("")}: ${chosen}` : capitalised(chosen);
  const link = html(
    "a",
    { href: `?at=${number}` },
    mark && markSign(mark),
    html("span", {}, done, html("small", {}, `Game ${game} · best was ${best}`)),
    html("b", {}, signed(-loss)),
  );
  return html("li", {}, link);
}
