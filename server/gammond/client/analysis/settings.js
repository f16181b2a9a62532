/** The fields for everything but the checkers: turn, dice, cube, score and rules. */

import { find } from "../lib/dom.js";

/** @import { Setup } from "./xgid.js" */

const form = find("#settings", HTMLFormElement);
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select")]);

/** @param {Setup} setup */
export function showSettings(setup) {
  /** @type {Record<string, unknown>} */
  const applies = {
    crawford: setup.points,
    score0: setup.points,
    score1: setup.points,
    jacoby: !setup.points,
    beavers: !setup.points,
  };
  for (const field of fields) {
    const value = setup[/** @type {keyof Setup} */ (field.name)];
    if (field.type === "checkbox") field.checked = !!value;
    else field.value = `${value}`;
    const label = field.closest("label");
    if (label) label.hidden = !(applies[field.name] ?? true);
  }
}

/**
 * @param {() => Setup} current
 * @param {(setup: Setup) => void} changed
 */
export function watchSettings(current, changed) {
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const field of fields) {
    field.addEventListener("change", () => {
      if (!field.reportValidity()) return;
      const text = field.name === "dice" ? field.value : Number(field.value);
      const value = field.type === "checkbox" ? field.checked : text;
      changed(withConsequences({ ...current(), [field.name]: value }, field.name));
    });
  }
}

/**
 * A turned cube has an owner, and a new match starts at a score that it can have.
 * @param {Setup} setup
 * @param {string} name of the field that was changed
 * @returns {Setup}
 */
function withConsequences(setup, name) {
  const { power, owner, points, turn } = setup;
  if (name === "power") return { ...setup, owner: power && (owner || (turn ? -1 : 1)) };
  if (name === "owner") return { ...setup, power: owner && (power || 1) };
  if (name !== "points" || Math.max(setup.score0, setup.score1) < points) return setup;
  return { ...setup, score0: 0, score1: 0 };
}
