/** The choice of game in a new match's form. */

import { VARIANT_NAMES } from "../board/variant-names.js";
import { html, setAttributes } from "../lib/dom.js";
import { load } from "../lib/storage.js";
import { _, pgettext } from "../lib/words.js";

/**
 * @param {string} [chosen] by default, the game that the user last asked for
 * @param {(variant: string) => boolean} [isPlayed] by the opponent
 */
export function variantField(chosen = load("variant", "standard"), isPlayed = () => true) {
  const options = Object.entries(VARIANT_NAMES)
    .filter(([value]) => isPlayed(value))
    .map(([value, name]) => html("option", { value, selected: value === chosen }, name));
  const select = html("select", { name: "variant", id: "variant" }, ...options);
  const rules = html("a", { target: "_blank" }, _("The rules"));
  const pointAtRules = () =>
    setAttributes(rules, { href: rulesAddress(select.value), hidden: select.value === "standard" });
  pointAtRules();
  select.addEventListener("input", () => {
    pointAtRules();
    // A match to one point would never get past Portes.
    const length = select.form?.elements.namedItem("length");
    const isTooShort = length instanceof RadioNodeList && length.value === "1";
    if (select.value === "tavli" && isTooShort) length.value = "5";
  });
  const label = html("label", { for: "variant" }, pgettext("variant", "Game"));
  return html("div", { class: "variant-field" }, label, select, rules);
}

/** @param {string} variant */
export function rulesAddress(variant) {
  return variant === "standard" ? "/learn" : `/learn/variants#${variant}`;
}
