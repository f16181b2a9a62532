/** The switches for the board and for play. */

import { html } from "../lib/dom.js";
import { preferences, setPreference } from "../lib/preferences.js";
import { _ } from "../lib/words.js";
import { checkbox } from "./dialogs.js";
import { session } from "./session.js";
import { request } from "./socket.js";

/** @import { Preference } from "../lib/preferences.js" */

/** @type {[Preference, string][]} */
const IN_BROWSER = [
  ["sound", _("Sound")],
  ["pips", _("Show pip counts")],
  ["homeOnLeft", _("Home board on the left")],
  ["turnUpright", _("Turn the board when upright")],
  ["tutor", _("Tutor in unrated games against a bot")],
];
const ON_SERVER = [
  ["automove", _("Play forced moves for me")],
  ["ready", _("Let others invite me")],
];

export function settingsFields() {
  const local = IN_BROWSER.map(([name, label]) =>
    checkbox(label, {
      checked: preferences[name],
      onchange: ({ target }) => setPreference(name, target.checked),
    }),
  );
  const remote = ON_SERVER.map(([name, label]) =>
    checkbox(label, {
      checked: session.preferences[name] === true,
      onchange: ({ target }) => setOnServer(name, target),
    }),
  );
  return html("div", {}, ...local, ...remote);
}

/**
 * @param {string} name
 * @param {HTMLInputElement} box goes back if the server refuses
 */
export async function setOnServer(name, box) {
  try {
    const reply = await request("preferences", { set: { [name]: box.checked } });
    session.preferences = reply.preferences;
  } finally {
    box.checked = session.preferences[name] === true;
  }
}
