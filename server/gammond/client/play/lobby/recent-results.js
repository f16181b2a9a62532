/** The latest results of everyone's matches. */

import { html } from "../../lib/dom.js";
import { linkNames } from "../names.js";
import { on, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { row, showList } from "./listing.js";

/** @import { LiveMatch } from "../protocol.js" */
/** @typedef {LiveMatch & {winner: number}} Finished */

const MOST = 8;

/** @type {Finished[]} */
let results = [];

export async function loadRecentResults() {
  results = (await request("recent_results")).matches;
  show();
}

function show() {
  showList("recent-results", results.slice(0, MOST), resultRow);
}

/** @param {Finished} result */
function resultRow({ match, players, terms, winner }) {
  const title = `${players[winner]} beat ${players[1 - winner]}`;
  const link = { class: "button small quiet", href: `/matches/${match}`, target: "_blank" };
  const replay = html("a", { ...link, "aria-label": `Replay: ${title}` }, "Replay");
  return row(null, linkNames(title, ...players), termsWords(terms), replay);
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
});
