/** How this browser's user likes the board. */

import { load, save } from "./storage.js";

const DEFAULTS = {
  homeOnLeft: false,
  turnUpright: true,
  sound: true,
  pips: true,
  tutor: false,
};

/** @typedef {keyof typeof DEFAULTS} Preference */

export const preferences = { ...DEFAULTS, ...load("preferences", {}) };

const changes = new EventTarget();

/**
 * @param {Preference} name
 * @param {boolean} value
 */
export function setPreference(name, value) {
  preferences[name] = value;
  save("preferences", preferences);
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} listener */
export function onPreferenceChange(listener) {
  changes.addEventListener("change", listener);
}
