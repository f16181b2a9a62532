/** The table's keys. They work wherever the focus is, except in a text field or a dialog. */

import { shortcutKey } from "../../lib/dom.js";
import { announce } from "../notices.js";
import { onDemand } from "../on-demand.js";

/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @param {KeyboardEvent} event
 */
export function pressKey(view, event) {
  const { table, stage, actions, mover } = view;
  const { target } = event;
  if (!table || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (!(target instanceof Element) || target.closest("input, textarea, select")) return;
  if (document.querySelector("dialog[open]")) return;
  const key = event.key === "Backspace" ? "u" : shortcutKey(event);

  if (key === "enter" || key === " ") {
    // A button presses itself, but a held key would play a whole turn.
    if (target.closest("button, a") && !event.repeat) return;
    if (!event.repeat) {
      view.safest?.click();
      view.focusNext();
    }
  } else if (key.startsWith("arrow")) {
    if (target.closest("[role=log], #result")) return; // they scroll
    view.focusNext();
  } else if (/^[1-6]$/.test(key) && mover.turn) {
    mover.playDie(Number(key));
    view.focusNext();
  } else if (key === "b") {
    announce(table.narrator.position(table.state));
  } else if (key === "?") {
    onDemand("table/menus").then(({ openKeys }) => openKeys(table));
  } else if (actions.has(key)) {
    if (!stage.contains(target)) stage.focus();
    actions.press(key);
  } else {
    return;
  }
  event.preventDefault();
}
