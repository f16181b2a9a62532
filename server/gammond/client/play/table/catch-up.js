/** Filling the log with events that never reached the user: after a reload, or for a latecomer. */

import { RequestFailed } from "../../lib/request.js";
import { _ } from "../../lib/words.js";
import { fetchRecord, recordedEvents } from "./events.js";
import { writtenPlay } from "./words.js";

/** @import { MatchRecord } from "./events.js" */
/** @import { Table } from "./table.js" */
/** @import { View } from "./view.js" */
/** @typedef {{after: number, last: number}} Gap by the numbers of events */

/**
 * @param {View} view
 * @param {Table} table
 * @param {Gap} gap
 */
export async function catchUp(view, table, gap) {
  if (gap.last <= gap.after) return;
  try {
    logRecord(view, table, await fetchRecord(table.seating.match), gap);
  } catch (failure) {
    if (!(failure instanceof RequestFailed)) throw failure;
    if (view.table === table) view.log.note(_("The earlier moves could not be loaded."), gap.last);
  }
}

/**
 * @param {View} view
 * @param {Table} table
 * @param {MatchRecord} record
 * @param {Gap} gap
 */
export function logRecord(view, table, record, { after, last }) {
  if (view.table !== table) return;
  const { state, scene, seating } = table;
  for (const event of recordedEvents(record, seating.terms)) {
    if (event.seq > after && event.seq <= last) {
      view.log.event(table, event);
      table.seq = Math.max(table.seq, event.seq);
    }
    const isOnBoard = event.kind === "move" && event.game === state.game && event.seq <= state.seq;
    if (isOnBoard) scene.lastPlays[event.seat] = writtenPlay(event);
  }
  view.draw({});
}
