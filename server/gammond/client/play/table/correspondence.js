/** What differs at the table of a correspondence match: coming to it, and going on to the next. */

import { _ } from "../../lib/words.js";
import { BAR } from "../../board/position.js";
import { traitsOf } from "../../board/variants.js";
import { toast } from "../notices.js";
import { emit, on, Refusal, request } from "../socket.js";
import { waitingMatches } from "../turns.js";

/** @import { Layout } from "../../board/position.js" */
/** @import { Seating, TableEvent, Update } from "../protocol.js" */
/** @import { Action } from "./actions.js" */
/** @import { View } from "./view.js" */

/** The match that the address asks to open, or NaN. */
export function linkedOwnMatch() {
  return Number(/^#match=(\d{1,15})$/.exec(location.hash)?.[1]);
}

/** @param {number} match */
export async function openMatch(match) {
  try {
    await request("open", { match });
  } catch (refusal) {
    if (refusal instanceof Refusal && refusal.code === "no_such_match") emit("leave_table");
    throw refusal;
  }
}

/**
 * The button that leads on from a match, once it no longer waits for the user.
 * @param {number} match
 * @returns {Action}
 */
export function wayOn(match) {
  const { length } = waitingMatches(match);
  if (!length) return { label: _("Lobby"), run: () => emit("leave_table") };
  const run = () => openMatch(waitingMatches(match)[0].match);
  // Translators: in brackets, how many matches wait for the player.
  const label = _("Next match ({waiting})", { waiting: length });
  return { label, key: "m", primary: true, run };
}

/**
 * The checkers before `events`, which are all of one game.
 * No event says whether a checker that entered had been hit, so in acey-deucey it goes back to wait.
 * @param {Layout} layout
 * @param {TableEvent[]} events
 * @returns {Layout}
 */
export function rewound(layout, events) {
  const { variant } = layout;
  const pins = traitsOf(variant).contact === "pin";
  const sides = layout.sides.map((side) => [...side]);
  const pinned = [0, 1].map((seat) => new Set(layout.pinned?.[seat]));
  const hit = [...(layout.hit ?? [0, 0])];
  for (const { seat, steps, hits } of events.filter(({ kind }) => kind === "move").reverse()) {
    const other = 1 - seat;
    for (const [index, [from, to]] of [...steps.entries()].reverse()) {
      sides[seat][to] -= 1;
      sides[seat][from] += 1;
      if (pins) {
        if (hits[index]) pinned[other].delete(BAR - to);
        if (sides[other][BAR - from]) pinned[other].add(BAR - from);
      } else if (hits[index]) {
        sides[other][BAR] -= 1;
        sides[other][BAR - to] += 1;
        hit[other] = Math.max(0, hit[other] - 1);
      }
    }
  }
  return { variant, sides, pinned: pinned.map((points) => [...points]), hit };
}

/**
 * A new match takes no seat, so it interrupts nothing.
 * @param {View} view
 * @param {Seating & Update} message
 */
export function greetNewMatch(view, { match, seat, state }) {
  const isBusy = view.table?.inPlay || document.hidden || document.querySelector("dialog[open]");
  if (!isBusy) return openMatch(match);
  return toast(
    _("Your correspondence match against {name} has begun.", { name: state.players[1 - seat] }),
  );
}

/** @param {View} view */
export function followChanges(view) {
  on("turns", () => view.table?.seating.terms.correspondence && view.draw({}));
  on("holiday", async ({ name, until }) => {
    const { table } = view;
    const seat = table?.state.players.indexOf(name) ?? -1;
    if (!table?.seating.terms.correspondence || !table.inPlay || seat < 0) return;
    table.seating.holidays[seat] = until;
    const { state } = await request("state", { match: table.seating.match });
    if (view.table === table) view.setClocks(state, table.seating.seat);
  });
}
