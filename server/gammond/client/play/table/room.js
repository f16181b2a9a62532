/** Opens and closes the table, and passes it the server's messages and the user's keys. */

import { fill, find } from "../../lib/dom.js";
import { _, isolated } from "../../lib/words.js";
import { closeDialog } from "../dialogs.js";
import { spokenName } from "../display-names.js";
import { linkNames } from "../names.js";
import { announce, clearToasts, toast } from "../notices.js";
import { onDemand } from "../on-demand.js";
import { ensureLogin, session } from "../session.js";
import { emit, on, Refusal, request } from "../socket.js";
import { sound } from "../sound.js";
import { followChanges, greetNewMatch, linkedOwnMatch, openMatch } from "./correspondence.js";
import { pressKey } from "./keys.js";
import { Log } from "./log.js";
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
  if (seating.playing && !inPlay) {
    // The opponent may have left, and must still get it.
    const said = await request("message", { text, name: opponent });
    return emit("chat_sent", { channel: "tell", to: opponent, text: said.text });
  }
  // Watchers whisper among themselves, so that they cannot advise a player.
  const channel = seating.playing ? "kibitz" : "whisper";
  const said = await request(channel, { text, match: seating.match });
  log.say({ channel, from: session.you.name, text: said.text }, view.table?.seq ?? 0);
}

/**
 * A FIBS client's user talks to the opponent by `tell`, so the table shows that too.
 * @param {{from: string, text: string}} message
 */
function hearPrivately({ from, text }) {
  const { table } = view;
  if (!table?.seating.playing || from !== table.opponent) return;
  log.say({ from, text }, table.seq);
  const isSeen =
    !document.hidden && find("#table-chat").checkVisibility({ visibilityProperty: true });
  if (isSeen) return request("mark_read", { name: from });
}

/**
 * In a correspondence match, what was said since the user's last turn is news.
 * @param {Seating & Update} seating
 */
async function restoreChat({ match, playing, terms, events, state }) {
  const last = (await log.restore(match)).at(-1);
  if (!last || !playing || !terms.correspondence || last.from === session.you?.name) return;
  const lastSeen = events.length ? events[0].seq - 1 : state.seq;
  if ((last.seq ?? 0) >= lastSeen) pointOut(last);
}

/** @param {import("../chat.js").Said} said */
function pointOut({ channel, from, text }) {
  announce(
    channel === "whisper"
      ? _("{from} whispers: {text}", { from, text })
      : _("{from} says: {text}", { from, text }),
  );
  if (chatButton.ariaExpanded !== "true") chatButton.classList.add("unread");
}

function showWatchers() {
  const line = find("#watchers");
  line.hidden = !watchers.size;
  fill(
    line,
    ...linkNames(_("Watching: {names}", { names: [...watchers].join(", ") }), ...watchers),
  );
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
  if (linkedOwnMatch()) return openMatch(linkedOwnMatch());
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
  toast(_("That match is not being played just now."));
}

on("table", (/** @type {Seating & Update} */ message) => {
  const { correspondence } = message.terms;
  if (correspondence && message.how === "started") return greetNewMatch(view, message);
  let table = tableOf(message.match);
  if (table?.seating.playing === message.playing) {
    table.seating = { ...message, seat: table.seating.seat }; // a watcher's board must not turn
  } else {
    table = new Table(view, message);
    closeDialog();
    log.open(table);
    setChatOpen(false);
    view.open(table);
    const [one, other] = message.state.players.map(spokenName);
    announce(_("{one} against {other}.", { one, other }));
    if (message.playing && message.how !== "returned" && !correspondence) sound("notice");
  }
  if (message.how === "resumed") clearToasts(); // they may still call for it to be resumed
  const own = correspondence ? `#match=${message.match}` : "/";
  history.replaceState(null, "", message.playing ? own : `#watch=${message.match}`);
  watchers = new Set(message.watchers);
  showWatchers();
  table.receive(message, true);
  if (message.how !== "started") return restoreChat(message);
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
  if (table.seating.terms.correspondence) return matches.length || openMatch(table.seating.match);
  const adjourned = saved.find(({ match }) => match === table.seating.match);
  if (adjourned) return table.stop({ saved: adjourned });
  closeTable();
  emit("missed_result", table.seating.match);
});

on("anonymous", () => {
  closeTable();
  if (linkedMatch()) return ensureLogin();
  if (linkedOwnMatch()) toast(_("Log in to open your match."));
});

on("leave_table", async () => {
  const { table } = view;
  const watching = table && !table.seating.playing;
  closeTable();
  if (linkedOwnMatch()) history.replaceState(null, "", "/");
  if (table?.seating.terms.correspondence && table.inPlay) {
    await request("leave", { match: table.seating.match });
    return;
  }
  if (!watching) return;
  await request("unwatch").catch((refusal) => {
    if (!(refusal instanceof Refusal && refusal.code === "not_watching")) throw refusal;
  });
});

on("watch_ended", ({ watched, blinded }) => {
  if (!blinded && view.table) return rejoin(view);
  closeTable();
  toast(
    blinded
      ? _("{watched} does not want you to watch.", { watched })
      : _("{watched} has left.", { watched }),
  );
});

rejoinOnNews(view);
followChanges(view);

on("watcher", ({ name, watching, match }) => {
  if (!tableOf(match)) return;
  if (watching) watchers.add(name);
  else watchers.delete(name);
  showWatchers();
});

on("chat", ({ channel, from, text, match }) => {
  if (channel === "tell") return hearPrivately({ from, text });
  if (channel === "shout" || channel === "alert") return;
  const table = match === null ? view.table : tableOf(match);
  if (table) log.say({ channel, from, text }, table.seq);
  if (from === session.you?.name) return;
  if (!table)
    return toast(
      match
        ? _("{from} says in match {match}: {text}", { from, match, text })
        : `${isolated(from)}: ${isolated(text)}`,
    );
  pointOut({ channel, from, text });
});

on("message", hearPrivately);

on("chat_sent", ({ channel, to, text, match }) => {
  const { table } = view;
  if (!table?.seating.playing || !session.you) return;
  const belongsHere = channel === "tell" ? to === table.opponent : tableOf(match);
  if (belongsHere) log.say({ from: session.you.name, text }, table.seq);
});

on("relation", ({ relation }) => {
  if (relation === "ignores" && view.table?.inPlay) return log.restore(view.table.seating.match);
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
const menus = () => onDemand("table/menus");
// At the first touch, so that the menu is at hand if the connection is lost later.
for (const input of ["pointerdown", "keydown"]) {
  find("#table").addEventListener(input, () => menus().catch(() => null), { once: true });
}
find("#resign").addEventListener("click", async () => {
  const { openResign } = await menus();
  if (view.table) openResign(view.table);
});
find("#table-menu").addEventListener("click", async () => {
  const { openMenu } = await menus();
  if (view.table) openMenu(view.table);
});
addEventListener("hashchange", () => {
  if (linkedMatch()) return ensureLogin().then(followWatchLink);
  const { table } = view;
  if (table?.inPlay && table.seating.playing && !table.seating.terms.correspondence) return;
  if (linkedOwnMatch()) return session.you && followWatchLink();
  if (table?.seating.terms.correspondence) emit("leave_table"); // the browser's back button
});

document.addEventListener("keydown", (event) => {
  const { table } = view;
  if (event.key !== "Escape") return pressKey(view, event);
  if (!table || document.querySelector("dialog[open]")) return;
  const inChat = chatButton.ariaExpanded === "true" || find("#table-chat").matches(":focus-within");
  if (inChat) setChatOpen(false);
  else table.dismissResult(!table.resultDismissed);
  view.focusNext();
});
