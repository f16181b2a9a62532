/** Whom the user follows and ignores, as the account has it, and the lists of both. */

import { dayAndTime } from "../../lib/day-and-time.js";
import { find, html } from "../../lib/dom.js";
import { load, save } from "../../lib/storage.js";
import { _, pgettext } from "../../lib/words.js";
import { button } from "../dialogs.js";
import { session } from "../session.js";
import { emit, on, Refusal, request } from "../socket.js";
import { playerLink } from "../names.js";
import { rating, row, showList } from "./listing.js";
import { openCorrespondenceInvite, openInvite } from "./new-match.js";
import { watch } from "./player.js";

/** @import { Player } from "../protocol.js" */
/** @typedef {{name: string, rating: number, last_seen: string | null, status: Player | null}} Friend */

/** Refusals that no later attempt would overcome. */
const FINAL = ["unknown_user", "yourself", "list_full", "bad_request"];

/** @type {{friends: Friend[], ignored: string[]}} */
let contacts = { friends: [], ignored: [] };

async function reload() {
  contacts = await request("contacts");
  emit("ignoring", { names: contacts.ignored });
  show();
}

/** An earlier release kept the ignored names in the browser. */
async function carryOver() {
  const key = `ignored:${session.you?.name}`;
  const kept = load(key, /** @type {unknown} */ (null));
  for (const name of Array.isArray(kept) ? kept : []) {
    await request("ignore", { name }).catch((refusal) => {
      if (!(refusal instanceof Refusal && FINAL.includes(refusal.code))) throw refusal;
    });
    save(key, load(key, []).slice(1));
  }
  save(key, null);
}

function show() {
  const friends = contacts.friends.toSorted((a, b) => Number(!a.status) - Number(!b.status));
  showList("friends", friends, friendRow);
  showList("ignored", contacts.ignored, ignoredRow);
  find("#ignored-count").textContent = `${contacts.ignored.length}`;
}

/** @param {Friend} friend */
function friendRow({ name, status, last_seen: seen, rating: lastRating }) {
  const absence = seen ? _("last here {when}", { when: dayAndTime(seen) }) : _("not online");
  const doing = status?.opponent
    ? _("playing {opponent}", { opponent: status.opponent })
    : status
      ? _("online")
      : absence;
  const action = status?.opponent
    ? button(_("Watch"), () => watch({ name }), "small quiet")
    : button(
        _("Play"),
        () => (status ? openInvite(status) : openCorrespondenceInvite(name)),
        "small",
      );
  action.ariaLabel = status?.opponent
    ? _("Watch your friend {name}", { name })
    : _("Invite {name}", { name });
  const avatar = { class: status ? "avatar here" : "avatar", "aria-hidden": "true" };
  const title = [playerLink(name), rating(status?.rating ?? lastRating)];
  return row(html("span", avatar, name[0]), title, doing, action);
}

/** @param {string} name */
function ignoredRow(name) {
  const undo = button(
    pgettext("ignoring", "Undo"),
    () => request("ignore", { name, on: false }),
    "small quiet",
  );
  undo.ariaLabel = _("Stop ignoring {name}", { name });
  return row(null, [playerLink(name)], "", undo);
}

on("welcome", () => reload().then(carryOver));
on("relation", reload);
on("anonymous", () => {
  contacts = { friends: [], ignored: [] };
  emit("ignoring", { names: [] });
  show();
});

on("lobby", ({ news, players }) => {
  if (!contacts.friends.length) return;
  const byName = new Map(contacts.friends.map((friend) => [friend.name, friend]));
  for (const { kind, name } of news) {
    const friend = kind === "logout" && byName.get(name);
    if (friend) Object.assign(friend, { status: null, last_seen: new Date().toISOString() });
  }
  for (const status of players) {
    const friend = byName.get(status.name);
    if (friend) Object.assign(friend, { status, rating: status.rating });
  }
  show();
});
