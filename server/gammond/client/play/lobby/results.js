/** Matches that ended without the user at the table. Each is shown until it is dismissed. */

import { variantWords } from "../../board/variant-names.js";
import { find, html } from "../../lib/dom.js";
import { request as callApi } from "../../lib/request.js";
import { _, decimal, scoreLine } from "../../lib/words.js";
import { button } from "../dialogs.js";
import { announce } from "../notices.js";
import { session } from "../session.js";
import { on } from "../socket.js";
import { Narrator } from "../table/narrator.js";
import { row, showList } from "./listing.js";

/**
 * @typedef {object} Ended
 * @property {number} id
 * @property {string[]} players
 * @property {{variant?: string}} terms
 * @property {number[]} score
 * @property {string | null} winner
 * @property {string} ending
 * @property {boolean} [voided]
 * @property {import("../protocol.js").RatingChange | null} rating the user's
 */

/** @type {Map<number, Ended>} */
let results = new Map();

/** @param {Ended[]} latest */
function show(latest) {
  for (const each of latest) if (!results.has(each.id)) announce(inWords(each).join(". "));
  results = new Map(latest.map((each) => [each.id, each]));
  showList("results", [...results.values()], resultRow);
}

/**
 * The headline, and the details.
 * @param {Ended} ended
 */
function inWords({ players, score, winner, ending, voided, rating }) {
  const seat = players.indexOf(session.you?.name ?? "");
  const narrator = new Narrator({ seat, playing: true }, players);
  const outcome = voided
    ? { winner: null, ending: "void" }
    : { winner: winner === null ? null : players.indexOf(winner), ending };
  const details = [
    narrator.ending(outcome),
    _("{score} against {name}.", {
      score: scoreLine(score[seat], score[1 - seat]),
      name: players[1 - seat],
    }),
    rating &&
      !voided &&
      _("Your rating: {before} → {after}", {
        before: decimal(rating.before, 1),
        after: decimal(rating.after, 1),
      }),
  ];
  return [narrator.matchHeadline(outcome), details.filter(Boolean).join(" ")];
}

/** @param {Ended} ended */
function resultRow(ended) {
  const [headline, details] = inWords(ended);
  const review = html("a", { class: "button small", href: `/matches/${ended.id}` }, _("Review"));
  return row(
    null,
    [[headline, variantWords(ended.terms.variant)].filter(Boolean).join(" · ")],
    details,
    review,
    button(_("Dismiss"), () => dismiss(ended.id), "small quiet"),
  );
}

/** @param {number} match */
async function dismiss(match) {
  await callApi("DELETE", `/account/results/${match}`);
  show([...results.values()].filter(({ id }) => id !== match));
  find("#lobby h1").focus();
}

/** @param {number} [match] it has just ended, and may not be on the server's list yet */
async function fetchResults(match) {
  const answer = await callApi("GET", `/account/results${match ? `?also=${match}` : ""}`);
  const name = session.you?.name ?? "";
  /** @type {Ended[]} */
  const known = [...answer.results, ...results.values()];
  show(known.filter(({ players }) => players.includes(name)));
}

on("welcome", () => fetchResults());
on("missed_result", fetchResults);
on("saved_match", ({ match, outcome }) => outcome && fetchResults(match));
