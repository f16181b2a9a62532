/** What the user is asked in each state, and the buttons that answer. */

import { capital, levelWords, offerName } from "./words.js";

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

  if (state.saved) return ["", []];
  if (resignation) {
    const prompt = `${narrator.does(resignation.by, "resign")} ${levelWords(resignation.level)}`;
    const accept = action("Accept", "accept", "a", { ...answer, primary: true });
    return [prompt, answering ? [action("Play on", "reject", "n", answer), accept] : []];
  }
  if (offer) {
    const prompt = `${narrator.does(offer.by, offerName(offer.redoubles))} to ${offer.value}`;
    const answers = [
      action("Pass", "reject", "p", answer),
      action("Take", "accept", "t", { ...answer, primary: true }),
    ];
    if (allowed.includes("redouble")) {
      answers.push(action(capital(offerName(offer.redoubles + 1)), "redouble", "e", answer));
    }
    return [prompt, answering ? answers : []];
  }
  if (allowed.includes("roll")) {
    const roll = action("Roll", "roll", "r", { primary: true, onDice: true });
    const double = action("Double", "double", "d", { grave: true });
    return ["", allowed.includes("double") ? [double, roll] : [roll]];
  }
  return whileMoving(table);
}

/**
 * @param {Table} table
 * @returns {[prompt: string, actions: Action[]]}
 */
function whileMoving(table) {
  const { mover } = table;
  const undo = { label: "Undo", key: "u", run: () => mover.undo() };
  const swap = { label: "Swap dice", key: "s", run: () => mover.swapDice() };
  const confirm = { label: "Confirm", key: "c", primary: true, run: () => table.confirm() };
  if (!mover.turn) return ["", []];
  if (mover.turn.played.length) return ["", [undo, { ...confirm, disabled: !mover.turn.complete }]];
  const isFirstPlay = table.state.game === 1 && !table.scene.lastPlays[mover.turn.seat];
  const advice = isFirstPlay && table.seating.how === "started" ? "Tap or drag a checker" : "";
  return [advice, mover.turn.canSwap ? [swap] : []];
}
