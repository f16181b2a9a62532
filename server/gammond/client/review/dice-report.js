/** "Verify dice": runs the check, and says what it did and did not show. */

import { fill, find, html } from "../lib/dom.js";
import { load } from "../lib/storage.js";
import { checkDice } from "./dice-check.js";
import { request, RequestFailed } from "../lib/request.js";
import { _, ngettext } from "../lib/words.js";

/** @import { Finding, Note } from "./dice-check.js" */
/** @import { Step } from "./steps.js" */

const NO_WEB_CRYPTO = _(
  "Nothing was checked. Browsers offer the cryptography for this only over HTTPS or on localhost, and this page came over plain HTTP. The command below makes the same check.",
);

/**
 * @param {HTMLElement} card
 * @param {number} match
 * @param {Step[]} steps
 */
export function offerDiceCheck(card, match, steps) {
  const result = find("#dice-result", HTMLElement, card);
  const shown = new Map(steps.map((step) => [step.number, step.position.dice ?? []]));

  async function verify() {
    const notes = readNotes(match);
    const noted = Object.values(notes).flatMap(({ commitment, nonce }) => [
      `--commitment ${commitment}`,
      ...(nonce ? [`--nonce ${nonce}`] : []),
    ]);
    const command = [`gammond verify ${location.origin}/matches/${match}`, ...noted];
    fill(find("pre", HTMLElement, card), command.join(" \\\n  "));
    find("#dice-limits", HTMLElement, card).hidden = false;
    if (!crypto.subtle) return fill(result, banner("doubt", NO_WEB_CRYPTO));
    try {
      const record = await request("GET", `/matches/${match}`);
      const findings = await checkDice(record, notes, shown);
      fill(result, conclusion(findings), html("ul", {}, ...findings.map(gameLine)));
    } catch (error) {
      const cause = error instanceof RequestFailed ? error.message : _("The record is malformed.");
      fill(result, banner("failed", _("Nothing was checked. {cause}", { cause })));
    }
  }

  for (const trigger of document.querySelectorAll("#verify, a[href='#dice']")) {
    trigger.addEventListener("click", verify);
  }
  if (location.hash === "#dice") verify();
}

/**
 * The notes that are well formed. They go into a command, so they may hold nothing else.
 * @param {number} match
 * @returns {Record<string, Note>}
 */
function readNotes(match) {
  /** @type {[string, Note | null][]} */
  const stored = Object.entries(load(`dice:${match}`, {}));
  return Object.fromEntries(
    stored.flatMap(([game, note]) =>
      note?.commitment && /^[\w-]+$/.test(note.commitment + (note.nonce ?? ""))
        ? [[game, note]]
        : [],
    ),
  );
}

/** @param {Finding[]} findings */
function conclusion(findings) {
  if (findings.some(({ problems }) => problems.length)) {
    return banner("failed", _("The check failed: this record does not prove its dice."));
  }
  const checked = findings.filter(({ rolls }) => rolls);
  const rolls = checked.reduce((sum, finding) => sum + (finding.rolls ?? 0), 0);
  if (!rolls) return banner("doubt", _("Nothing was checked: no finished game has a roll."));
  const follow =
    checked.length < findings.length
      ? ngettext(
          "The only roll of the finished games follows from its seed.",
          "All {number} rolls of the finished games follow from their seeds.",
          rolls,
        )
      : ngettext(
          "The only roll follows from its seed.",
          "All {number} rolls follow from their seeds.",
          rolls,
        );
  if (checked.some(({ covered }) => covered === "missing")) {
    return banner(
      "doubt",
      [follow, _("But a nonce that this browser made is not in the record.")].join(" "),
    );
  }
  return banner("passed", `${follow} ${commitmentsSeen(checked)}`);
}

/** @param {Finding[]} checked */
function commitmentsSeen(checked) {
  const unseen = checked.filter(({ witnessed }) => !witnessed).length;
  if (!unseen) return _("Every seed fits the commitment that this browser saw in play.");
  if (unseen === checked.length) {
    return _(
      "This browser kept no commitment for this match, so this shows only that the record agrees with itself.",
    );
  }
  return ngettext(
    "This browser kept no commitment for {number} of the {games} games, so for that one this shows only that the record agrees with itself.",
    "This browser kept no commitment for {number} of the {games} games, so for those this shows only that the record agrees with itself.",
    unseen,
    { games: checked.length },
  );
}

/** @param {Finding} finding */
function gameLine(finding) {
  const { game, problems } = finding;
  const sentences = problems.length ? problems : evidence(finding);
  const attributes = { class: problems.length > 0 && "error" };
  return html(
    "li",
    attributes,
    html("b", {}, _("Game {game}:", { game })),
    " ",
    sentences.join(" "),
  );
}

/** @param {Finding} finding */
function evidence({ rolls, witnessed, covered }) {
  if (rolls === null) return [_("Not checked: its seed is secret until it ends.")];
  const recomputed = ngettext("{number} roll recomputed.", "{number} rolls recomputed.", rolls);
  if (!witnessed) return [recomputed, _("Commitment not seen in play.")];
  const nonce =
    covered === null
      ? _("This browser added no nonce.")
      : covered === "missing"
        ? _(
            "This browser's nonce is not in the record. That is harmless only if you began the game somewhere else, or lost the connection as it began.",
          )
        : _("Your nonce went into {covered} of them.", { covered });
  return [recomputed, _("Commitment as seen in play."), nonce];
}

/**
 * @param {"passed" | "doubt" | "failed"} kind
 * @param {string} text
 */
function banner(kind, text) {
  return html("p", { class: `banner ${kind}` }, text);
}
