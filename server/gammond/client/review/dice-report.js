/** "Verify dice": runs the check, and says what it did and did not show. */

import { fill, find, html } from "../lib/dom.js";
import { plural } from "../lib/plural.js";
import { load } from "../lib/storage.js";
import { checkDice } from "./dice-check.js";
import { request, RequestFailed } from "../lib/request.js";

/** @import { Finding, Note } from "./dice-check.js" */
/** @import { Step } from "./steps.js" */

const NO_WEB_CRYPTO =
  "Nothing was checked. Browsers offer the cryptography for this only over HTTPS or on " +
  "localhost, and this page came over plain HTTP. The command below makes the same check.";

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
      const { games } = await request("GET", `/matches/${match}`);
      const findings = await checkDice(games, notes, shown);
      fill(result, conclusion(findings), html("ul", {}, ...findings.map(gameLine)));
    } catch (error) {
      const cause = error instanceof RequestFailed ? error.message : "The record is malformed.";
      fill(result, banner("failed", `Nothing was checked. ${cause}`));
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
    return banner("failed", "The check failed: this record does not prove its dice.");
  }
  const checked = findings.filter(({ rolls }) => rolls);
  const rolls = checked.reduce((sum, finding) => sum + (finding.rolls ?? 0), 0);
  if (!rolls) return banner("doubt", "Nothing was checked: no finished game has a roll.");
  const follow =
    checked.length < findings.length
      ? plural(
          rolls,
          "The only roll of the finished games follows from its seed.",
          `All ${rolls} rolls of the finished games follow from their seeds.`,
        )
      : plural(
          rolls,
          "The only roll follows from its seed.",
          `All ${rolls} rolls follow from their seeds.`,
        );
  if (checked.some(({ covered }) => covered === "missing")) {
    return banner("doubt", `${follow} But a nonce that this browser made is not in the record.`);
  }
  return banner("passed", `${follow} ${commitmentsSeen(checked)}`);
}

/** @param {Finding[]} checked */
function commitmentsSeen(checked) {
  const unseen = checked.filter(({ witnessed }) => !witnessed).length;
  if (!unseen) return "Every seed fits the commitment that this browser saw in play.";
  if (unseen === checked.length) {
    return "This browser kept no commitment for this match, so this shows only that the record agrees with itself.";
  }
  return plural(
    unseen,
    `This browser kept no commitment for 1 of the ${checked.length} games, so for that one this shows only that the record agrees with itself.`,
    `This browser kept no commitment for ${unseen} of the ${checked.length} games, so for those this shows only that the record agrees with itself.`,
  );
}

/** @param {Finding} finding */
function gameLine(finding) {
  const { game, problems } = finding;
  const sentences = problems.length ? problems : evidence(finding);
  const attributes = { class: problems.length > 0 && "error" };
  return html("li", attributes, html("b", {}, `Game ${game}:`), " ", sentences.join(" "));
}

/** @param {Finding} finding */
function evidence({ rolls, witnessed, covered }) {
  if (rolls === null) return ["Not checked: its seed is secret until it ends."];
  const recomputed = plural(rolls, "1 roll recomputed.", `${rolls} rolls recomputed.`);
  if (!witnessed) return [recomputed, "Commitment not seen in play."];
  const nonce =
    covered === null
      ? "This browser added no nonce."
      : covered === "missing"
        ? "This browser's nonce is not in the record. That is harmless only if you began the " +
          "game somewhere else, or lost the connection as it began."
        : `Your nonce went into ${covered} of them.`;
  return [recomputed, "Commitment as seen in play.", nonce];
}

/**
 * @param {"passed" | "doubt" | "failed"} kind
 * @param {string} text
 */
function banner(kind, text) {
  return html("p", { class: `banner ${kind}` }, text);
}
