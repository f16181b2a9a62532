/** The user's saved matches. */

import { dayOf } from "../../lib/day-and-time.js";
import { html } from "../../lib/dom.js";
import { _, scoreLine } from "../../lib/words.js";
import { button, form, openDialog } from "../dialogs.js";
import { linkNames } from "../names.js";
import { session } from "../session.js";
import { emit, on, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { row, showList } from "./listing.js";

/** @import { Invitation, SavedMatch, Terms } from "../protocol.js" */

/** @type {SavedMatch[]} */
let listed = [];

/** @param {{saved: SavedMatch[]}} message */
function show({ saved }) {
  listed = saved;
  showList("saved", saved, savedRow);
}

/** @param {SavedMatch} saved */
function savedRow(saved) {
  const seat = saved.players.indexOf(session.you?.name ?? "");
  const name = saved.players[1 - seat];
  const resume = async () => emit("inviting", await request("resume", { name }));
  return row(
    null,
    [
      ...linkNames(
        _("{score} against {name}", {
          score: scoreLine(saved.score[seat], saved.score[1 - seat]),
          name,
        }),
        name,
      ),
      " ",
      warning(saved, seat),
    ],
    termsWords(saved.terms),
    saved.expires_at
      ? button(_("Concede"), () => confirmConcession(saved, name), "small quiet")
      : button(_("End the session"), () => confirmEnding(saved, seat), "small quiet"),
    button(_("Resume"), resume, "small primary"),
  );
}

/**
 * @param {SavedMatch} saved
 * @param {number} seat
 */
function warning({ blamed, clock_runs, expires_at }, seat) {
  if (blamed !== seat || !expires_at) return null;
  const day = dayOf(expires_at);
  const text = clock_runs ? _("your clock is running") : _("resume by {day}, or lose", { day });
  return html("span", { class: "badge warning" }, text);
}

/**
 * Sentences that say what conceding does.
 * @param {string} opponent
 * @param {Terms} terms
 */
export function concessionCost(opponent, { length, rated }) {
  if (!length) {
    return [
      _("If you concede, {opponent} wins the whole session, whatever the score.", { opponent }),
      _("To keep the score, finish or resign this game, and then end the session."),
    ];
  }
  const loss = _("If you concede, {opponent} wins the match, as if it had been played out.", {
    opponent,
  });
  return rated ? [loss, _("Your rating goes down.")] : [loss];
}

/**
 * What declining an invitation does to the saved match that it resumes; empty if nothing.
 * @param {Invitation} invitation
 */
export function decliningCost({ resumes, terms }) {
  const isSettled = listed.some(({ match, expires_at }) => match === resumes && !expires_at);
  if (!resumes || isSettled) return "";
  return terms.clock
    ? _(
        "If you decline, you take the blame for the saved match and your clock starts. When it runs out, you lose.",
      )
    : _(
        "If you decline, you take the blame for the saved match. If you do not resume it, you lose it in the end.",
      );
}

/**
 * @param {SavedMatch} saved
 * @param {string} opponent
 */
function confirmConcession({ match, terms }, opponent) {
  const cost = concessionCost(opponent, terms).map((text) => html("p", {}, text));
  openDialog(
    _("Concede the match"),
    form(_("Concede"), () => request("concede", { match }), ...cost),
  );
}

/**
 * @param {{match: number, players: string[], score: number[]}} played a session between games
 * @param {number} seat
 */
export function confirmEnding({ match, players, score }, seat) {
  const [yours, theirs] = [score[seat], score[1 - seat]];
  const result =
    yours === theirs
      ? _("The session ends level at {yours}–{theirs}, with no winner.", { yours, theirs })
      : yours > theirs
        ? _("You win the session {yours}–{theirs}.", { yours, theirs })
        : _("{name} wins the session {theirs}–{yours}.", {
            name: players[1 - seat],
            theirs,
            yours,
          });
  const cost = [result, _("It cannot be resumed.")].map((text) => html("p", {}, text));
  openDialog(
    _("End the session"),
    form(_("End it"), () => request("end_session", { match }), ...cost),
  );
}

async function reload() {
  show(await request("saved"));
}

on("welcome", show);
on("anonymous", () => show({ saved: [] }));
on("saved_match", reload);
on("leave_table", reload);
on("update", ({ state }) => (state.saved || state.outcome) && reload());
