/** The matches in play, newest first. */

import { find } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { button } from "../dialogs.js";
import { linkNames } from "../names.js";
import { on, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { row, ROWS_AT_ONCE, showList } from "./listing.js";
import { watch } from "./player.js";

/** @import { LiveMatch } from "../protocol.js" */

const more = find("#live-more");

/** @type {Map<number, LiveMatch>} */
let matches = new Map();
let rows = ROWS_AT_ONCE;
let hasUnfetched = false;

export async function loadMatches() {
  /** @type {LiveMatch[]} */
  const listed = [];
  let before = null;
  do {
    /** @type {{matches: LiveMatch[], next: number | null}} */
    const reply = await request("matches", { before, limit: ROWS_AT_ONCE });
    listed.push(...reply.matches);
    before = reply.next;
  } while (before !== null && listed.length < rows);
  matches = new Map(listed.map((live) => [live.match, live]));
  hasUnfetched = before !== null;
  show();
}

function show() {
  const newest = [...matches.values()].sort((a, b) => b.match - a.match);
  showList("live", newest.slice(0, rows), matchRow, hasUnfetched);
  more.hidden = !hasUnfetched && newest.length <= rows;
}

/** @param {LiveMatch} live */
function matchRow({ match, players, terms }) {
  const action = button(_("Watch"), () => watch({ match }), "small");
  return row(null, linkNames(players.join(" – "), ...players), termsWords(terms), action);
}

on("lobby", ({ news }) => {
  for (const item of news) {
    if (item.kind === "match_opened") matches.set(item.match, item);
    if (item.kind === "match_closed") matches.delete(item.match);
  }
  show();
});

more.addEventListener("click", () => {
  rows += ROWS_AT_ONCE;
  return loadMatches();
});
