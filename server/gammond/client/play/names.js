/** Players' names, each of which leads to the dialog about that player. */

import { html } from "../lib/dom.js";
import { fullName } from "./display-names.js";
import { onDemand } from "./on-demand.js";
import { session } from "./session.js";

/** @param {string} name */
export function profileAddress(name) {
  return `/players/${encodeURIComponent(name)}`;
}

/** @param {string} name */
export async function openPlayer(name) {
  if (!session.you) return location.assign(profileAddress(name));
  await (await onDemand("lobby/player-dialog")).openPlayerDialog(name);
}

/**
 * A link, so that it can also be opened in a new tab.
 * @param {string} name
 */
export function playerLink(name) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    return openPlayer(name);
  };
  return html("a", { class: "player-link", href: profileAddress(name), onclick }, fullName(name));
}

/**
 * A whole sentence, with these names in it made into links.
 * @param {string} sentence
 * @param {string[]} names
 */
export function linkNames(sentence, ...names) {
  const unlinked = new Set(names);
  return sentence.split(/(\w+)/).map((word) => (unlinked.delete(word) ? playerLink(word) : word));
}
