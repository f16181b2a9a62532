/** Opens and closes the table, and passes it the server's messages and the user's keys. */

import { find } from "../../lib/dom.js";
import { Chat } from "../chat.js";
import { closeDialog } from "../dialogs.js";
import { announce, clearToasts, toast } from "../notices.js";
import { ensureLogin, session } from "../session.js";
import { on, request } from "../socket.js";
import { sound } from "../sound.js";
import { openKeys, openMenu, openResign } from "./menus.js";
import { Table } from "./table.js";
import { View } from "./view.js";

/** @import { Seating, Update, Welcome } from "../protocol.js" */

const WATCH_LINK = /^#watch=(\d{1,15})$/;

const chatButton = find("#open-chat");
const chat = new Chat(find("#table-chat"), speak);
const view = new View(chat);
/** @type {Set<string>} */
let watchers = new Set();

/** @param {string} text */
async function speak(text) {
  if (!view.table || !session.you) return;
  const { seating, inPlay, opponent } = view.table;
  // Watchers whisper among themselves, so that they cannot advise a player.
  if (!seating.playing) await request("whisper", { text, match: seating.match });
  else if (inPlay) await request("kibitz", { text, match: seating.match });
  else await request("tell", { text, name: opponent });
  chat.say(session.you.name, text);
}

function showWatchers() {
  const line = find("#watchers");
  line.hidden = !watchers.size;
  line.textContent = `Watching: ${[...watchers].join(", ")}`;
}

/** @param {boolean} open */
function setChatOpen(open) {
  chatButton.ariaExpanded = `${open}`;
  if (open) chatButton.classList.remove("unread");
}

function closeTable() {
  if (!view.table) return;
  closeDialog();
  view.open(null);
  history.replaceState(null, "", "/");
}

/**
 * @param {number} match
 * @returns {Table | null} the table, if it shows that match
 */
function tableOf(match) {
  return view.table?.seating.match === match ? view.table : null;
}

async function followWatchLink() {
  const match = Number(WATCH_LINK.exec(location.hash)?.[1]);
  if (!match) return;
  await request("watch", { match }).catch((refusal) => {
    closeTable();
    history.replaceState(null, "", "/");
    throw refusal;
  });
}

on("table", (/** @type {Seating & Update} */ message) => {
  let table = tableOf(message.match);
  if (table?.seating.playing === message.playing) {
    table.seating = message;
  } else {
    table = new Table(view, message);
    closeDialog();
    chat.clear();
    setChatOpen(false);
    view.open(table);
    announce(`${message.state.players.join(" against ")}.`);
    if (message.playing && message.how !== "returned") sound("notice");
  }
  if (message.how === "resumed") clearToasts(); // they may still call for it to be resumed
  history.replaceState(null, "", message.playing ? "/" : `#watch=${message.match}`);
  watchers = new Set(message.watchers);
  showWatchers();
  table.receive(message, true);
});

on("update", (/** @type {Update} */ update) => tableOf(update.match)?.receive(update));

on("saved_match", ({ match, score, outcome, saved, ratings }) => {
  const table = tableOf(match);
  if (!table) return;
  table.ratings = ratings;
  table.stop({ score, outcome, saved });
});

on("welcome", (/** @type {Welcome} */ { matches, saved }) => {
  const { table } = view;
  if (!table?.seating.playing) return matches.length || followWatchLink();
  if (table.state.outcome || matches.includes(table.seating.match)) return;
  const adjourned = saved.find(({ match }) => match === table.seating.match);
  if (adjourned) return table.stop({ saved: adjourned });
  closeTable();
  toast("Your match ended while you were away.");
});

on("anonymous", () => {
  closeTable();
  if (WATCH_LINK.test(location.hash)) return ensureLogin();
});

on("leave_table", () => {
  const watching = view.table && !view.table.seating.playing;
  closeTable();
  if (watching) return request("unwatch");
});

on("watch_ended", ({ watched, blinded }) => {
  closeTable();
  toast(blinded ? `${watched} does not want you to watch.` : `${watched} has left.`);
});

on("watcher", ({ name, watching, match }) => {
  if (!tableOf(match)) return;
  if (watching) watchers.add(name);
  else watchers.delete(name);
  showWatchers();
});

on("chat", ({ channel, from, text }) => {
  if (!view.table || channel === "shout") return;
  chat.say(channel === "tell" ? `${from} (to you)` : from, text);
  announce(`${from} says: ${text}`);
  if (chatButton.ariaExpanded !== "true") chatButton.classList.add("unread");
});

on("notice", async ({ topic }) => {
  if (topic === "paused") view.stopClocks();
  if (topic !== "unpaused" || !view.table?.inPlay) return;
  const { match, seat } = view.table.seating;
  const { state } = await request("state", { match });
  view.setClocks(state, seat);
});

on("lost", () => view.stopClocks());
on("bye", () => view.stopClocks());

chatButton.addEventListener("click", () => setChatOpen(chatButton.ariaExpanded !== "true"));
view.stage.addEventListener("pointerdown", () => setChatOpen(false));
find("#hint").addEventListener("click", () => view.table?.showHint());
find("#resign").addEventListener("click", () => view.table && openResign(view.table));
find("#table-menu").addEventListener("click", () => view.table && openMenu(view.table));
addEventListener(
  "hashchange",
  () => WATCH_LINK.test(location.hash) && ensureLogin().then(followWatchLink),
);

view.stage.addEventListener("keydown", (event) => {
  const { table } = view;
  if (!table || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const presses = key === "enter" || key === " ";
  if (event.repeat && presses) {
    event.preventDefault(); // a held key would play a whole turn
  } else if (event.target === view.stage && (presses || key.startsWith("arrow"))) {
    event.preventDefault();
    if (presses) view.safest?.click();
    view.draw({});
  } else if (key === "b") {
    announce(table.narrator.position(table.state, table.seating.seat));
  } else if (key === "?") {
    openKeys();
  } else {
    view.actions.press(key === "backspace" ? "u" : key);
  }
});
