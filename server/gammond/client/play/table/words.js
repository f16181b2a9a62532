/** Plays and terms in words: short for the eye, and spelt out for the ear. */

import { BAR, pointName, seenByOpponent, spokenPoint } from "../../board/position.js";
import { traitsOf } from "../../board/variants.js";
import { html } from "../../lib/dom.js";
import { _, isolated, pgettext } from "../../lib/words.js";

/** @import { TableEvent } from "../protocol.js" */
/** @typedef {{from: number, to: number, hit: boolean}} Hop */

export const LEVEL_LABELS = {
  single: _("A single game"),
  gammon: _("A gammon"),
  backgammon: _("A backgammon"),
};

/** @type {Record<string, string>} by action */
export const CUBE_HINTS = {
  no_double: _("Hint: do not double."),
  double: _("Hint: double."),
  take: _("Hint: take."),
  drop: _("Hint: pass."),
  redouble: _("Hint: redouble."),
};
export const PLAY_KEPT = _("Your play will be sent once you are connected.");

/** @param {number} redoubles how many have been made since the double */
export function redoubleLabel(redoubles) {
  return [_("Beaver"), _("Raccoon"), _("Otter")][redoubles] ?? _("Redouble");
}

/**
 * A sentence whose names the style sheet may cut short, so that the rest of it shows.
 * @param {string} sentence
 * @param {string[]} names
 */
export function withShortNames(sentence, names) {
  return sentence
    .split(/(\w+)/)
    .map((word) =>
      names.includes(word) ? html("span", { class: "short-name", dir: "ltr" }, word) : word,
    );
}

/** @param {string} word */
export function capital(word) {
  return word[0].toLocaleUpperCase(document.documentElement.lang) + word.slice(1);
}

/**
 * Where all checkers enter, one that does need not come from the bar.
 * @param {number} point
 * @param {string} [variant]
 */
export function spokenSource(point, variant) {
  const enters = point === BAR && traitsOf(variant).entersAll;
  return enters ? pgettext("move from", "outside") : spokenPoint(point);
}

/**
 * @param {Hop[]} hops
 * @param {string} [variant]
 * @param {boolean} [mirrored] whether to use the other player's point numbers
 */
export function spokenPlay(hops, variant, mirrored = false) {
  /** @param {number} point */
  const name = (point) => spokenSource(mirrored ? seenByOpponent(point, variant) : point, variant);
  const spoken = hops.map((hop) => {
    const [from, to] = [name(hop.from), name(hop.to)];
    if (!hop.hit) return _("{from} to {to}", { from, to });
    if (traitsOf(variant).contact !== "pin") return _("{from} to {to}, hitting", { from, to });
    return hop.to === 1
      ? _("{from} to {to}, pinning the mother", { from, to })
      : _("{from} to {to}, pinning", { from, to });
  });
  return spoken.join("; ");
}

/** @param {TableEvent} move as players write it, such as "6-4: 24/18 13/9*" */
export function writtenPlay(move) {
  const steps = hopsOf(move).map(
    ({ from, to, hit }) => `${pointName(from)}/${pointName(to)}${hit ? "*" : ""}`,
  );
  const grouped = [...new Set(steps)].map((step) => {
    const times = steps.filter((other) => other === step).length;
    return times > 1 ? `${step}(${times})` : step;
  });
  const roll = move.dice.toSorted().reverse().join("-");
  return steps.length ? isolated(`${roll}: ${grouped.join(" ")}`) : _("{roll}: no move", { roll });
}

/**
 * @param {TableEvent} move
 * @returns {Hop[]}
 */
export function hopsOf({ steps, hits }) {
  return steps.map(([from, to], index) => ({ from, to, hit: hits[index] }));
}
