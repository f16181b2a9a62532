/** What the user is asked in each state, and the buttons that answer. */

import { _, pgettext } from "../../lib/words.js";
import { wayOn } from "./correspondence.js";
import { isAwaited } from "./player-card.js";
import { PLAY_KEPT, redoubleLabel } from "./words.js";

/** @import { Action } from "./actions.js" */
/** @import { Table } from "./table.js" */

/**
 * @param {Table} table
 * @returns {[prompt: string, actions: Action[]]}
 */
export function choices(table) {
  const { state, narrator, allowed } = table;
  const { offer, resignation } = state;
  /** @type {(label: string, command: string, key: string, more?: object) => Action} */
  const action = (label, command, key, more) => ({
    label,
    key,
    run: () => table.send(command),
    ...more,
  });
  const answer = { grave: true, onDice: true };
  const answering = allowed.includes("accept");

  if (state.saved || state.result || state.outcome) {
    if (!table.resultDismissed) return ["", []];
    const show = { label: _("Show the result"), run: () => table.dismissResult(false) };
    const next = { label: _("Next game"), run: () => table.send("next_game"), primary: true };
    return ["", allowed.includes("next_game") ? [show, { ...next, onDice: true }] : [show]];
  }
  const { playing, terms, seat } = table.seating;
  const onward = playing && terms.correspondence && !isAwaited(state, seat);
  const idle = onward ? [wayOn(state.match)] : [];
  if (resignation) {
    const prompt = narrator.resignation(resignation);
    const accept = action(_("Accept"), "accept", "a", { ...answer, primary: true });
    return [prompt, answering ? [action(_("Play on"), "reject", "n", answer), accept] : idle];
  }
  if (offer) {
    const prompt = narrator.offer(offer);
    const answers = [
      action(pgettext("cube", "Pass"), "reject", "p", answer),
      action(pgettext("cube", "Take"), "accept", "t", { ...answer, primary: true }),
    ];
    if (allowed.includes("redouble")) {
      answers.push(action(redoubleLabel(offer.redoubles), "redouble", "e", { grave: true }));
    }
    return [prompt, answering ? answers : idle];
  }
  if (allowed.includes("choose")) {
    const doublets = [1, 2, 3, 4, 5, 6].map((die) => {
      const run = () => table.send("choose", { die });
      return { label: `${die}-${die}`, key: `${die}`, run, ...answer };
    });
    return [_("Name a doublet"), doublets];
  }
  if (allowed.includes("roll")) {
    const roll = action(_("Roll"), "roll", "r", { primary: true, onDice: true });
    const double = action(pgettext("cube", "Double"), "double", "d", { grave: true });
    return ["", allowed.includes("double") ? [double, roll] : [roll]];
  }
  return onward ? ["", idle] : whileMoving(table);
}

/**
 * @param {Table} table
 * @returns {[prompt: string, actions: Action[]]}
 */
function whileMoving(table) {
  const { mover } = table;
  const undo = { label: _("Undo"), key: "u", run: () => mover.undo() };
  const swap = { label: _("Swap dice"), key: "s", run: () => mover.swapDice() };
  const confirm = { label: _("Confirm"), key: "c", primary: true, run: () => table.confirm() };
  if (!mover.turn) return ["", []];
  if (mover.turn.confirmed) return [PLAY_KEPT, [{ ...undo, onDice: true }]];
  if (mover.turn.played.length) return ["", [undo, { ...confirm, disabled: !mover.turn.complete }]];
  const isFirstPlay = table.state.game === 1 && !table.scene.lastPlays[mover.turn.seat];
  const advice = isFirstPlay && table.seating.how === "started" ? _("Tap or drag a checker") : "";
  return [advice, mover.turn.canSwap ? [swap] : []];
}
