/** Getting a watcher to a match: by a link, and again after a restart or an adjournment. */

import { on, Refusal, request } from "../socket.js";
import { logRecord } from "./catch-up.js";
import { fetchRecord } from "./events.js";

/** @import { View } from "./view.js" */

const WATCH_LINK = /^#watch=(\d{1,15})$/;

/** The match that the address asks to watch, or NaN. */
export function linkedMatch() {
  return Number(WATCH_LINK.exec(location.hash)?.[1]);
}

/**
 * @param {number} match
 * @returns {Promise<boolean>} whether it is in play; if so, a `table` message has come
 */
export async function watch(match) {
  try {
    await request("watch", { match });
    return true;
  } catch (refusal) {
    if (refusal instanceof Refusal && refusal.code === "no_such_match") return false;
    throw refusal;
  }
}

/**
 * Watch the open table's match again or, if it is not in play, show that it is saved or over.
 * @param {View} view
 */
export async function rejoin(view) {
  const { table } = view;
  if (!table) return;
  const { match } = table.seating;
  if (table.state.outcome || (await watch(match))) return;
  const asked = table.seating;
  const record = await fetchRecord(match);
  if (table.seating !== asked) return; // it has gone on meanwhile
  const { players, score, winner, ending } = record;
  logRecord(view, table, record, { after: table.seq, last: Infinity });
  if (ending) {
    table.stop({ score, outcome: { winner: winner ? players.indexOf(winner) : null, ending } });
  } else {
    table.stop({ score, saved: table.state.saved ?? { why: "", blamed: null } });
  }
}

/**
 * The lobby's news tells when a saved match goes on, or ends.
 * @param {View} view
 */
export function rejoinOnNews(view) {
  on("lobby", (/** @type {{news: {kind: string, match?: number}[]}} */ { news }) => {
    const { table } = view;
    if (!table || table.seating.playing || table.inPlay) return;
    if (news.some(({ match }) => match === table.seating.match)) return rejoin(view);
  });
}
