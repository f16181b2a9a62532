/** The games by name, in the order in which they are offered. */

import { _, pgettext } from "../lib/words.js";

/** @type {Record<string, string>} */
export const VARIANT_NAMES = {
  standard: pgettext("game", "Backgammon"),
  portes: _("Portes (Tavla)"),
  plakoto: _("Plakoto"),
  fevga: _("Fevga"),
  tavli: _("Tavli"),
  takhteh: _("Takhteh"),
  nardy: _("Long Nardy"),
  acey_deucey: _("Acey-deucey"),
  nackgammon: _("Nackgammon"),
  hypergammon: _("Hypergammon"),
};

/**
 * Empty for backgammon, which goes without saying.
 * @param {string} [variant] of a match
 * @param {string} [game] the variant of its present game, which differs in Tavli
 */
export function variantWords(variant = "standard", game = variant) {
  if (variant === "standard") return "";
  if (game === variant) return VARIANT_NAMES[variant];
  return _("Tavli: {game}", { game: VARIANT_NAMES[game] });
}
