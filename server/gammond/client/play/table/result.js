/** The card that covers the board when a game ends, or the match ends or is saved. */

import { variantWords } from "../../board/variant-names.js";
import { hasEngine, variantOfGame } from "../../board/variants.js";
import { fill, html, icon } from "../../lib/dom.js";
import { _, decimal } from "../../lib/words.js";
import { button } from "../dialogs.js";
import { confirmEnding } from "../lobby/saved.js";
import { playerLink } from "../names.js";
import { toast } from "../notices.js";
import { emit, request } from "../socket.js";
import { wayOn } from "./correspondence.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Adjournment, Result } from "../protocol.js" */
/** @import { Table } from "./table.js" */

const DEPARTURES = new Map([
  ["restart", _("The server was restarted. Play goes on once you are both back.")],
  ["server_error", _("The server had a problem. Nothing was lost.")],
]);

/**
 * @param {HTMLElement} card
 * @param {Table} table
 * @returns {boolean} whether the card has just appeared, or changed
 */
export function showResult(card, table) {
  const { state } = table;
  const content = state.outcome
    ? matchOver(table, state.outcome)
    : state.saved
      ? matchSaved(table, state.saved)
      : state.result && gameOver(table, state.result);
  const wasHidden = card.hidden;
  card.hidden = !content || table.resultDismissed;
  if (!content || table.resultDismissed) return false;
  const draft = html("div", {}, ...content, dismissButton(table));
  // Drawing the same card again would take the focus from its buttons.
  if (!wasHidden && draft.textContent === card.textContent) return false;
  fill(card, ...draft.childNodes);
  return true;
}

/** @param {Table} table */
function dismissButton(table) {
  const label = _("Show the board");
  const onclick = () => table.dismissResult(true);
  const attributes = { class: "quiet square dismiss", "aria-label": label, title: label, onclick };
  return html("button", attributes, icon("close"));
}

/**
 * @param {Table} table
 * @param {Result} result
 */
function gameOver(table, result) {
  const next = table.allowed.includes("next_game")
    ? row(button(_("Next game"), () => table.send("next_game"), "primary"))
    : remark(_("Waiting for the next game…"));
  return [
    html("h2", {}, table.narrator.gameHeadline(result)),
    remark(table.narrator.ending(result, table.state.pinned)),
    score(table),
    comingGame(table),
    next,
    endButton(table),
  ];
}

/** @param {Table} table in Tavli, the next game is a different one */
function comingGame({ state, seating }) {
  const next = variantOfGame(seating.terms.variant, state.game + 1);
  const variant = next !== state.variant && variantWords(next);
  return variant && remark(_("The next game is {variant}.", { variant }));
}

/**
 * @param {Table} table
 * @param {{winner: number | null, ending: string}} outcome
 */
function matchOver(table, outcome) {
  const { seat, playing, match } = table.seating;
  const rating = playing && table.ratings?.[seat];
  const next = playing && table.seating.terms.correspondence && wayOn(match);
  const analyse = html("a", { href: `/matches/${match}#analyse` }, _("Analyse"));
  return [
    html("h2", {}, table.narrator.matchHeadline(outcome)),
    remark(table.narrator.ending(outcome)),
    score(table),
    rating &&
      remark(
        // Translators: right to left, use ← for the arrow.
        _("Your rating: {before} → {after}", {
          before: decimal(rating.before, 1),
          after: decimal(rating.after, 1),
        }),
      ),
    row(
      playing &&
        button(_("Rematch"), () => inviteAgain(table, "invite", table.seating.terms), "primary"),
      html("a", { class: "button", href: `/matches/${match}` }, _("Review")),
      lobbyButton(),
    ),
    next && next.primary && row(button(next.label, next.run)),
    html(
      "p",
      { class: "small" },
      ...(hasEngine(table.seating.terms.variant) ? [analyse, " · "] : []),
      html("a", { href: `/matches/${match}#dice` }, _("Verify the dice")),
    ),
  ];
}

/**
 * @param {Table} table
 * @param {Adjournment} saved
 */
function matchSaved(table, saved) {
  const { playing } = table.seating;
  const resume = button(_("Resume"), () => inviteAgain(table, "resume", {}), "primary");
  return [
    html("h2", {}, _("The match is saved")),
    remark(
      playing ? (DEPARTURES.get(saved.why) ?? "") : _("Stay here to watch it when it goes on."),
    ),
    playing && remark(prospect(table, saved)),
    score(table),
    row(playing && resume, lobbyButton()),
    endButton(table),
  ];
}

/**
 * What becomes of a saved match if nobody does anything.
 * @param {Table} table
 * @param {Adjournment} saved
 */
function prospect({ seating, opponent }, { why, blamed }) {
  if (blamed === null) return DEPARTURES.has(why) ? "" : _("It can be resumed later.");
  const clockRuns = seating.terms.clock && why !== "waiting" && why !== "restart";
  if (blamed === seating.seat) {
    return clockRuns
      ? _("Your clock is running. Resume now, or you lose when it runs out.")
      : _("It waits for you. If you do not resume it, you lose it in the end.");
  }
  return clockRuns
    ? _("It waits for {opponent}, whose clock is running.", { opponent })
    : _("It waits for {opponent}, who loses it in the end unless it is resumed.", { opponent });
}

/** @param {Table} table */
function endButton({ state, seating }) {
  const isBetweenGames = !state.length && state.phase === "over";
  const end = () => confirmEnding(state, seating.seat);
  return seating.playing && isBetweenGames && button(_("End the session"), end, "small quiet");
}

/**
 * @param {Table} table
 * @param {string} type
 * @param {object} terms
 */
async function inviteAgain({ opponent, seating }, type, terms) {
  const { invitation } = await request(type, { name: opponent, ...terms });
  emit("inviting", { invitation });
  if (invitation && !seating.players[1 - seating.seat]?.house_bot)
    toast(_("{opponent} is invited.", { opponent }));
}

/** @param {Table} table */
function score({ state, seating: { seat } }) {
  const [near, far] = [seat, 1 - seat].map((each) =>
    html("span", {}, html("b", {}, state.score[each]), " ", playerLink(state.players[each])),
  );
  return html("p", { class: "final-score" }, near, " ", far);
}

function lobbyButton() {
  return button(_("Lobby"), () => emit("leave_table"));
}

/** @param {string} text */
function remark(text) {
  return text && html("p", { class: "muted" }, text);
}

/** @param {Child[]} buttons */
function row(...buttons) {
  return html("div", { class: "row" }, ...buttons);
}
