/** Opens and closes the table, and passes it the server's messages and the user's keys. */

import { find } from "../../lib/dom.js";
import { closeDialog } from "../dialogs.js";
import { announce, clearToasts, toast } from "../notices.js";
import { ensureLogin, session } from "../session.js";
import { on, Refusal, request } from "../socket.js";
import { sound } from "../sound.js";
import { pressKey } from "./keys.js";
import { Log } from "./log.js";
import { openMenu, openResign } from "./menus.js";
import { Table } from "./table.js";
import { View } from "./view.js";
import { linkedMatch, rejoin, rejoinOnNews, watch } from "./watching.js";

/** @import { Seating, Update, Welcome } from "../protocol.js" */

const chatButton = find("#open-chat");
const log = new Log(find("#table-chat"), speak);
const view = new View(log);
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
  logRemark(seating.playing ? "kibitz" : "whisper", session.you.name, text);
}

/**
 * @param {string} channel
 * @param {string} from
 * @param {string} text
 */
function logRemark(channel, from, text) {
  const labels = new Map([
    ["tell", `${from} (to you)`],
    ["whisper", `${from} (to watchers)`],
  ]);
  log.say({ speaker: labels.get(channel) ?? from, text, after: view.table?.seq ?? 0 });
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
  log.close();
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
  const match = linkedMatch();
  if (!match) return;
  const giveUp = () => {
    closeTable();
    history.replaceState(null, "", "/");
  };
  const inPlay = await watch(match).catch((refusal) => {
    giveUp();
    throw refusal;
  });
  if (inPlay) return;
  giveUp();
  toast("That match is not being played just now.");
}

on("table", (/** @type {Seating & Update} */ message) => {
  let table = tableOf(message.match);
  if (table?.seating.playing === message.playing) {
    table.seating = { ...message, seat: table.seating.seat }; // a watcher's board must not turn
  } else {
    table = new Table(view, message);
    closeDialog();
    log.open(table);
    setChatOpen(false);
    view.open(table);
    const [one, other] = message.state.players;
    announce(`${one} against ${other}.`);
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
  if (!table) return matches.length || followWatchLink();
  if (!table.seating.playing) return matches.length || rejoin(view);
  if (table.state.outcome || matches.includes(table.seating.match)) return;
  const adjourned = saved.find(({ match }) => match === table.seating.match);
  if (adjourned) return table.stop({ saved: adjourned });
  closeTable();
  toast("Your match ended while you were away.");
});

on("anonymous", () => {
  closeTable();
  if (linkedMatch()) return ensureLogin();
});

on("leave_table", async () => {
  const watching = view.table && !view.table.seating.playing;
  closeTable();
  if (!watching) return;
  await request("unwatch").catch((refusal) => {
    if (!(refusal instanceof Refusal && refusal.code === "not_watching")) throw refusal;
  });
});

on("watch_ended", ({ watched, blinded }) => {
  if (!blinded && view.table) return rejoin(view);
  closeTable();
  toast(blinded ? `${watched} does not want you to watch.` : `${watched} has left.`);
});

rejoinOnNews(view);

on("watcher", ({ name, watching, match }) => {
  if (!tableOf(match)) return;
  if (watching) watchers.add(name);
  else watchers.delete(name);
  showWatchers();
});

on("chat", ({ channel, from, text }) => {
  if (!view.table || channel === "shout") return;
  logRemark(channel, from, text);
  announce(channel === "whisper" ? `${from} whispers: ${text}` : `${from} says: ${text}`);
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
addEventListener("hashchange", () => linkedMatch() && ensureLogin().then(followWatchLink));

document.addEventListener("keydown", (event) => {
  const { table } = view;
  if (event.key !== "Escape") return pressKey(view, event);
  if (!table || document.querySelector("dialog[open]")) return;
  const inChat = chatButton.ariaExpanded === "true" || find("#table-chat").matches(":focus-within");
  if (inChat) setChatOpen(false);
  else table.dismissResult(!table.resultDismissed);
  view.focusNext();
});
