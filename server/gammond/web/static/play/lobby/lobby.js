/** The lobby: who is on, what is being played, and the chat. */

import { Board } from "../../board/board.js";
import { STARTING_SIDES } from "../../board/position.js";
import { find, html, icon } from "../../lib/dom.js";
import { Chat } from "../chat.js";
import { button } from "../dialogs.js";
import { toast } from "../notices.js";
import { ensureLogin, session, untilSettled } from "../session.js";
import { on, request } from "../socket.js";
import { termsWords } from "../terms.js";
import "./invitations.js";
import { rating, row, showList } from "./listing.js";
import { BOTS, byStrength, openBotGame, openChallenge, openInvite, openSeek } from "./new-match.js";
import { loadOffers } from "./offers.js";
import { openPlayer, watch } from "./player.js";
import "./saved.js";

/** @import { LiveMatch, Player, Welcome } from "../protocol.js" */

/** Strangers get no news, so their lists are fetched again this often. */
const POLL_MS = 10_000;
const PAGE = 200;
const MOST_PAGES = 5;
const MOST_ROWS = 100;

/** @type {Map<string, Player>} */
let players = new Map();
/** @type {Map<number, LiveMatch>} */
let matches = new Map();
let motd = "";
let loaded = Promise.resolve();

const chat = new Chat(find("#lobby-chat"), async (text) => {
  await ensureLogin();
  const said = await request("shout", { text });
  chat.say(session.you?.name ?? "", said.text);
});

async function load() {
  /** @type {Player[]} */
  const listed = [];
  for (let page = 0, after = ""; page < MOST_PAGES && after !== null; page++) {
    const reply = await request("who", { after, limit: PAGE });
    listed.push(...reply.players);
    after = reply.next;
  }
  players = new Map(listed.map((player) => [player.name, player]));
  /** @type {{matches: LiveMatch[]}} */
  const live = await request("matches", { limit: MOST_ROWS });
  matches = new Map(live.matches.map((match) => [match.match, match]));
  show();
  followInviteLink();
  await loadOffers();
}

function show() {
  const others = [...players.values()].filter(({ name }) => name !== session.you?.name);
  others.sort(
    (a, b) =>
      rank(a) - rank(b) || byStrength(a, b) || b.rating - a.rating || a.name.localeCompare(b.name),
  );
  showList("online", others.slice(0, MOST_ROWS), playerRow);
  const newest = [...matches.values()].sort((a, b) => b.match - a.match);
  showList("live", newest.slice(0, MOST_ROWS), matchRow);
}

/** @param {Player} player people who are free come first, then bots, then the rest */
function rank(player) {
  return !isFree(player) ? 2 : player.bot ? 1 : 0;
}

/** @param {Player} player */
function isFree({ ready, opponent }) {
  return ready && !opponent;
}

/** @param {Player} player */
function playerRow(player) {
  const { name, bot, away, opponent, guest } = player;
  const doing = opponent ? `playing ${opponent}` : player.ready ? "ready to play" : "not playing";
  const kind = bot ? "bot" : guest ? "guest" : (player.client ?? "telnet");
  const avatar = { class: bot ? "avatar bot" : "avatar", "aria-hidden": "true" };
  const action = isFree(player)
    ? button("Play", () => openInvite(player), "small")
    : opponent && button("Watch", () => watch({ name }), "small quiet");
  if (action) action.ariaLabel = `${action.textContent} ${name}`;
  return row(
    html("span", avatar, bot ? icon("bot") : name[0]),
    [button(name, () => openPlayer(name), "name"), !guest && rating(player.rating)],
    (player.house_bot && BOTS.get(name)) || `${kind} · ${away === null ? doing : `away: ${away}`}`,
    action,
  );
}

/** @param {LiveMatch} live */
function matchRow({ match, players: names, terms }) {
  const action = button("Watch", () => watch({ match }), "small");
  return row(null, [names.join(" – ")], termsWords(terms), action);
}

function followInviteLink() {
  const name = /^#invite=(\w+)$/.exec(location.hash)?.[1];
  if (!name) return;
  history.replaceState(null, "", "/");
  const player = players.get(name);
  if (player) openInvite(player);
  else toast(`${name} is not logged in.`);
}

on("anonymous", () => (loaded = load()));

on("welcome", (/** @type {Welcome} */ welcome) => {
  if (welcome.motd && welcome.motd !== motd) chat.note(welcome.motd.trim());
  motd = welcome.motd;
  return (loaded = request("subscribe").then(load));
});

on("lobby", ({ news, players: changed }) => {
  for (const item of news) {
    if (item.kind === "logout") players.delete(item.name);
    if (item.kind === "match_opened") matches.set(item.match, item);
    if (item.kind === "match_closed") matches.delete(item.match);
  }
  for (const player of changed) players.set(player.name, player);
  show();
});

// The lobby's news leaves out the user's own match.
on("leave_table", () => (loaded = load()));

on("chat", ({ channel, from, text }) => {
  if (channel === "shout") chat.say(from, text);
  if (channel === "tell" || channel === "alert") chat.say(`${from} (to you)`, text);
  if (channel === "alert") toast(`${from}: ${text}`);
});
on("message", ({ from, text }) => {
  chat.say(`${from} (to you)`, text);
  if (find("#lobby").hidden) toast(`${from}: ${text}`);
});
on("told", ({ name, text }) => chat.say(`You (to ${name})`, text));
on("awaited", ({ by }) => chat.note(`${by} is waiting for you.`));

find("#play-bot").addEventListener("click", async () => {
  await untilSettled();
  await loaded;
  openBotGame([...players.values()].filter((player) => player.house_bot));
});
find("#seek").addEventListener("click", () => untilSettled().then(openSeek));
find("#challenge").addEventListener("click", () => untilSettled().then(openChallenge));
setInterval(() => session.you || document.hidden || load(), POLL_MS);

new Board(find("#welcome-board")).show({
  sides: STARTING_SIDES,
  dice: { seat: 0, values: [3, 1] },
  cube: { value: 1, owner: null },
});
