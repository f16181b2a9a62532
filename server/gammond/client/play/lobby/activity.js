/** What a member sees of the others' play: correspondence matches, and the latest results. */

import { html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { button } from "../dialogs.js";
import { linkNames } from "../names.js";
import { session } from "../session.js";
import { on, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { row, showList } from "./listing.js";

/** @import { LiveMatch } from "../protocol.js" */
/** @typedef {LiveMatch & {winner: number}} Finished */

const MOST = 8;

/** @type {Finished[]} */
let results = [];

export async function loadActivity() {
  const [won, inPlay] = await Promise.all([request("recent_results"), request("correspondence")]);
  results = won.matches;
  show();
  /** @type {LiveMatch[]} */
  const newest = inPlay.matches;
  const others = newest.filter(({ players }) => !players.includes(session.you?.name ?? ""));
  showList("by-correspondence", others.slice(0, MOST), correspondenceRow);
}

/** @param {LiveMatch} inPlay */
function correspondenceRow({ match, players, terms }) {
  const watch = button(_("Watch"), () => request("open", { match }), "small");
  return row(null, linkNames(players.join(" – "), ...players), termsWords(terms), watch);
}

function show() {
  showList("recent-results", results.slice(0, MOST), resultRow);
}

/** @param {Finished} result */
function resultRow({ match, players, terms, winner }) {
  const [won, lost] = [players[winner], players[1 - winner]];
  const link = { class: "button small quiet", href: `/matches/${match}`, target: "_blank" };
  const replay = html(
    "a",
    { ...link, "aria-label": _("Replay {won} against {lost}", { won, lost }) },
    _("Replay"),
  );
  return row(
    null,
    linkNames(_("{won} beat {lost}", { won, lost }), won, lost),
    termsWords(terms),
    replay,
  );
}

on("lobby", ({ news }) => {
  for (const item of news) {
    const winner = item.kind === "match_closed" ? item.outcome?.winner : null;
    const others = results.filter(({ match }) => match !== item.match);
    if (typeof winner === "number") results = [{ ...item, winner }, ...others].slice(0, MOST);
  }
  show();
});

on("anonymous", () => {
  results = [];
  show();
  showList("by-correspondence", [], correspondenceRow);
});
