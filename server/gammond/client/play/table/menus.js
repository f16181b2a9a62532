/** The table's dialogs: its menu, resigning, leaving and the keys. */

import { html, icon } from "../../lib/dom.js";
import { openAccount } from "../account.js";
import { button, closeDialog, openDialog } from "../dialogs.js";
import { openPlayer } from "../names.js";
import { concessionCost, confirmEnding } from "../lobby/saved.js";
import { toast } from "../notices.js";
import { settingsFields } from "../settings.js";
import { emit, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { LEVEL_LABELS } from "./words.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Table } from "./table.js" */

const KEYS = [
  ["← →", "Choose a checker"],
  ["Enter", "Move it by the next die; roll; confirm"],
  ["1 – 6", "Move it by that die"],
  ["S U C", "Swap the dice, undo, confirm"],
  ["R D", "Roll, double"],
  ["T P E", "Take, pass, beaver"],
  ["A N", "Accept a resignation, or play on"],
  ["M", "Go to your next correspondence match"],
  ["B", "Have a screen reader read the board"],
  ["Esc", "Leave the chat; hide the result, or show it again"],
];

/** @param {Table} table */
export function openMenu(table) {
  const { playing } = table.seating;
  const isSlow = table.seating.terms.correspondence;
  const leave =
    playing && table.inPlay && !isSlow ? () => openLeave(table) : () => emit("leave_table");
  /** @type {(symbol: string, label: string, run: () => unknown) => HTMLElement} */
  const item = (symbol, label, run) =>
    html("button", { type: "button", onclick: run }, icon(symbol), label);
  const { commitment, nonces } = table.state;
  openDialog(
    "Table",
    html("p", { class: "muted small" }, termsWords(table.seating.terms)),
    html(
      "div",
      { class: "pair choices" },
      item("leave", "Leave", leave),
      item("user", playing ? "Opponent" : "Player", () => openPlayer(table.opponent)),
      html("button", { type: "button", "data-switch-theme": true }, icon("theme"), "Theme"),
      item("keyboard", "Keys", openKeys),
      isSlow && playing && table.inPlay && item("flag", "Concede", () => openConcede(table)),
      item("user", "Your account", openAccount),
    ),
    settingsFields(),
    html(
      "details",
      {},
      html("summary", {}, "This game's dice"),
      html(
        "p",
        { class: "small" },
        "The server fixed its secret seed before the first roll. After the game, the review page recomputes every roll.",
      ),
      html(
        "dl",
        { class: "small" },
        html("dt", {}, "The seed's hash"),
        html("dd", {}, html("code", {}, commitment)),
        html("dt", {}, "Mixed in since"),
        html("dd", {}, html("code", {}, nonces.filter(Boolean).join(", ") || "Nothing")),
      ),
    ),
  );
}

export function openKeys() {
  const rows = KEYS.flatMap(([keys, meaning]) => [
    html("dt", {}, html("kbd", {}, keys)),
    html("dd", {}, meaning),
  ]);
  openDialog(
    "Keys",
    html("dl", {}, ...rows),
    html(
      "p",
      { class: "muted small" },
      "By hand: tap a checker to play the next die, or drag it. Tap the dice to swap them, " +
        "and to confirm. A right click undoes.",
    ),
  );
}

/** @param {Table} table */
export function openResign(table) {
  const { state, seating, opponent } = table;
  const levels = state.resign_levels[seating.seat];
  if (!table.inPlay || !levels.length) return toast("You cannot resign just now.");
  const offers = levels.map((level) =>
    choice(LEVEL_LABELS[level], () => request("resign", { match: state.match, level })),
  );
  ask(
    "Resign this game",
    [`What do you offer to lose? ${opponent} may accept or play on.`],
    offers,
  );
}

/** @param {Table} table */
function openConcede({ state: { match }, opponent, seating }) {
  ask("Concede the match", concessionCost(opponent, seating.terms), [
    choice("Concede the match", () => request("concede", { match }), "danger"),
  ]);
}

/** @param {Table} table */
function openLeave({ state, opponent, seating }) {
  const { match } = state;
  const leave = async () => {
    await request("leave", { match });
    emit("leave_table");
  };
  const save = choice("Save and leave", leave);
  if (!state.length && state.phase === "over") {
    const end = button("End the session", () => confirmEnding(state, seating.seat));
    return ask("Leave the table", ["You can resume this session at any time."], [save, end]);
  }
  const saving = state.clocks
    ? "If you leave, the match is saved, but your clock keeps running."
    : "If you leave, the match is saved. If you do not resume it, you lose it in the end.";
  const concede = choice("Concede the match", () => request("concede", { match }), "danger");
  ask("Leave the table", [saving, ...concessionCost(opponent, seating.terms)], [save, concede]);
}

/**
 * @param {string} title
 * @param {string[]} paragraphs
 * @param {Child[]} answers
 */
function ask(title, paragraphs, answers) {
  openDialog(
    title,
    ...paragraphs.map((text) => html("p", {}, text)),
    html("div", { class: "choices" }, ...answers),
  );
}

/**
 * @param {string} label
 * @param {() => Promise<unknown>} run
 * @param {string} [classes]
 */
function choice(label, run, classes) {
  const choose = () => {
    closeDialog();
    return run();
  };
  return button(label, choose, classes);
}
