/** The table's dialogs: its menu, resigning, leaving and the keys. */

import { html, icon } from "../../lib/dom.js";
import { _, pgettext } from "../../lib/words.js";
import { openAccount } from "../account.js";
import { button, closeDialog, openDialog } from "../dialogs.js";
import { openPlayer } from "../names.js";
import { concessionCost, confirmEnding } from "../lobby/saved.js";
import { toast } from "../notices.js";
import { settingsFields } from "../settings.js";
import { emit, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { rulesAddress } from "../variant-field.js";
import { LEVEL_LABELS } from "./words.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Table } from "./table.js" */

const MOVING_KEYS = [
  ["← →", _("Choose a checker")],
  ["Enter", _("Move it by the next die; roll; confirm")],
  ["1 – 6", _("Move it by that die")],
  ["S U C", _("Swap the dice, undo, confirm")],
];
const CUBE_KEYS = [
  ["R D", _("Roll, double")],
  ["T P E", _("Take, pass, beaver")],
];
const OTHER_KEYS = [
  ["A N", _("Accept a resignation, or play on")],
  ["M", _("Go to your next correspondence match")],
  ["B", _("Have a screen reader read the board")],
  ["Esc", _("Leave the chat; hide the result, or show it again")],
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
  const { commitment, nonces, variant } = table.state;
  const rules = html("a", { href: rulesAddress(variant), target: "_blank" }, _("The rules"));
  openDialog(
    pgettext("game table", "Table"),
    html("p", { class: "muted small" }, termsWords(table.seating.terms), " · ", rules),
    html(
      "div",
      { class: "pair choices" },
      item("leave", _("Leave"), leave),
      item("user", playing ? _("Opponent") : _("Player"), () => openPlayer(table.opponent)),
      html("button", { type: "button", "data-switch-theme": true }, icon("theme"), _("Theme")),
      item("keyboard", _("Keys"), () => openKeys(table)),
      isSlow && playing && table.inPlay && item("flag", _("Concede"), () => openConcede(table)),
      item("user", _("Your account"), openAccount),
    ),
    settingsFields(),
    html(
      "details",
      {},
      html("summary", {}, _("This game's dice")),
      html(
        "p",
        { class: "small" },
        _(
          "The server fixed its secret seed before the first roll. After the game, the review page recomputes every roll.",
        ),
      ),
      html(
        "dl",
        { class: "small" },
        html("dt", {}, _("The seed's hash")),
        html("dd", {}, html("code", {}, commitment)),
        html("dt", {}, _("Mixed in since")),
        html("dd", {}, html("code", {}, nonces.filter(Boolean).join(", ") || _("Nothing"))),
      ),
    ),
  );
}

/** @param {Table} table */
export function openKeys({ hasCube }) {
  const listed = [...MOVING_KEYS, ...(hasCube ? CUBE_KEYS : []), ...OTHER_KEYS];
  const rows = listed.flatMap(([keys, meaning]) => [
    // Letters stand apart, to run the same way as their meanings.
    html("dt", {}, ...keys.split(/(?<=[A-Z]) /).map((key) => html("kbd", {}, key))),
    html("dd", {}, meaning),
  ]);
  openDialog(
    _("Keys"),
    html("dl", {}, ...rows),
    html(
      "p",
      { class: "muted small" },
      _(
        "By hand: tap a checker to play the next die, or drag it. Tap the dice to swap them, and to confirm. A right click undoes.",
      ),
    ),
  );
}

/** @param {Table} table */
export function openResign(table) {
  const { state, seating, opponent } = table;
  const levels = state.resign_levels[seating.seat];
  if (!table.inPlay || !levels.length) return toast(_("You cannot resign just now."));
  const offers = levels.map((level) =>
    choice(LEVEL_LABELS[level], () => request("resign", { match: state.match, level })),
  );
  ask(
    _("Resign this game"),
    [_("What do you offer to lose? {opponent} may accept or play on.", { opponent })],
    offers,
  );
}

/** @param {Table} table */
function openConcede({ state: { match }, opponent, seating }) {
  ask(_("Concede the match"), concessionCost(opponent, seating.terms), [
    choice(_("Concede the match"), () => request("concede", { match }), "danger"),
  ]);
}

/** @param {Table} table */
function openLeave({ state, opponent, seating }) {
  const { match } = state;
  const leave = async () => {
    await request("leave", { match });
    emit("leave_table");
  };
  const save = choice(_("Save and leave"), leave);
  if (!state.length && state.phase === "over") {
    const end = button(_("End the session"), () => confirmEnding(state, seating.seat));
    return ask(_("Leave the table"), [_("You can resume this session at any time.")], [save, end]);
  }
  const saving = state.clocks
    ? _("If you leave, the match is saved, but your clock keeps running.")
    : _("If you leave, the match is saved. If you do not resume it, you lose it in the end.");
  const concede = choice(_("Concede the match"), () => request("concede", { match }), "danger");
  ask(_("Leave the table"), [saving, ...concessionCost(opponent, seating.terms)], [save, concede]);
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
