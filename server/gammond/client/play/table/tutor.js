/** The tutor: it looks at a decision before it is sent, and stops a blunder. */

import { html } from "../../lib/dom.js";
import { _, decimal } from "../../lib/words.js";
import { button, openDialog } from "../dialogs.js";
import { Refusal, request } from "../socket.js";

/** @import { Table } from "./table.js" */

const JUDGED = ["move", "roll", "double", "redouble", "accept", "reject"];
const CUBE_ADVICE = new Map([
  ["no double", _("It is better not to double.")],
  ["double", _("It is better to double.")],
  ["take", _("It is better to take.")],
  ["drop", _("It is better to pass.")],
  ["redouble", _("It is better to beaver.")],
]);

/**
 * Whether the command should not be sent after all.
 * @param {Table} table
 * @param {string} action
 */
export async function stops(table, action) {
  if (!JUDGED.includes(action)) return false;
  const { match, seq, board, turn: seat } = table.state;
  const steps = table.mover.turn?.steps ?? [];
  const { blunder } = await request("tutor", { match, action, steps }).catch((error) => {
    if (error instanceof Refusal) return {}; // a tutor who cannot judge stops nothing
    throw error;
  });
  const isStillMeant = () =>
    table.state.seq === seq && `${table.mover.turn?.steps ?? []}` === `${steps}`;
  if (!blunder || !isStillMeant()) return !isStillMeant();
  if (await insists(blunder)) return !isStillMeant();
  if (blunder.kind === "play" && isStillMeant()) {
    while (table.mover.turn?.played.length) table.mover.undo();
    table.scene.hint = {
      seat,
      steps: blunder.options[0].steps,
      before: { sides: board },
      kind: "best",
    };
  }
  return true;
}

/**
 * @param {{kind: string, chosen: string, best: string, loss: number}} blunder
 * @returns {Promise<boolean>}
 */
function insists({ kind, chosen, best, loss }) {
  const cost = decimal(loss, 3);
  const advice =
    kind === "play"
      ? _("{chosen} loses {cost}. Better is {best}.", { chosen, cost, best })
      : _("That loses {cost}. {advice}", { cost, advice: CUBE_ADVICE.get(best) });
  const retry = button(_("Try again"), () => dialog.close(), "primary");
  const insist = button(_("Go ahead anyway"), () => dialog.close("insist"));
  const dialog = openDialog(
    _("Tutor"),
    html("p", { id: "tutor-advice" }, advice),
    html("div", { class: "choices" }, retry, insist),
  );
  dialog.setAttribute("aria-describedby", "tutor-advice");
  retry.focus();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "insist"));
  });
}
