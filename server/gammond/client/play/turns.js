/** The user's correspondence matches, kept up to date. Each change emits "turns". */

import { find } from "../lib/dom.js";
import { countInTab } from "./notices.js";
import { onDemand } from "./on-demand.js";
import { coalesced, emit, on, request } from "./socket.js";
import { isAwaited } from "./table/player-card.js";

/** @import { ListedMatch, Update } from "./protocol.js" */

/** @type {ListedMatch[]} the most urgent first */
let matches = [];
let hasSection = false;

/** @param {number} but a match to leave out */
export function waitingMatches(but) {
  return matches.filter(({ match, your_turn }) => your_turn && match !== but);
}

/** @param {number} id */
function ownMatch(id) {
  return matches.find(({ match }) => match === id);
}

/** @param {ListedMatch[]} latest */
async function show(latest) {
  matches = latest;
  countInTab(waitingMatches(0).length);
  emit("turns");
  hasSection ||= matches.length > 0;
  if (hasSection) (await onDemand("lobby/your-turn")).showTurns(matches);
}

const reload = coalesced(async () => show((await request("inbox")).matches));

on("welcome", reload);
on("anonymous", () => show([]));
on("holiday", reload);
on("leave_table", () => matches.length && reload());
on("table", ({ terms, how }) => terms.correspondence && how === "started" && reload());

on("update", (/** @type {Update} */ { match, state }) => {
  const listed = ownMatch(match);
  if (!listed) return;
  if (state.outcome) emit("correspondence_over", { listed, state });
  if (state.outcome || !find("#lobby").hidden) return reload();
  listed.your_turn = isAwaited(state, listed.seat); // at a table, only the count shows
  return show(matches);
});
