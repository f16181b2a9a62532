/** Who is logged in. Of a large club only a part is fetched, and the rest when it is asked for. */

import { find, html, icon } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { button } from "../dialogs.js";
import { openPlayer } from "../names.js";
import { fullName, learnNames } from "../display-names.js";
import { session } from "../session.js";
import { on, request } from "../socket.js";
import { fetchBots, strengthWords } from "./bots.js";
import { rating, row, ROWS_AT_ONCE, showList } from "./listing.js";
import { openInvite } from "./new-match.js";
import { watch } from "./player.js";

/** @import { Player } from "../protocol.js" */

const PAGE = 200;
const FETCHED_AT_FIRST = 1000;
const FEWEST_WORTH_A_SEARCH = 10;

const search = find("#online-search", HTMLInputElement);
const more = find("#online-more");

/** @type {Map<string, Player>} */
let players = new Map();
/** @type {Map<string, string | null>} for each prefix fetched, where its next page begins */
let cursors = new Map();
/** @type {Map<string, number>} */
let botPrs = new Map();
let rows = ROWS_AT_ONCE;

export async function loadPlayers() {
  const bots = await fetchBots();
  /** @type {Player[]} */
  const listed = [];
  /** @type {string | null} */
  let after = "";
  while (after !== null && listed.length < Math.max(rows, FETCHED_AT_FIRST)) {
    const reply = await who("", after);
    listed.push(...reply.players);
    after = reply.next;
  }
  players = new Map([...bots, ...listed].map((player) => [player.name, player]));
  botPrs = new Map(bots.map(({ name, pr }) => [name, pr]));
  cursors = new Map([["", after]]);
  await showSought();
}

/**
 * @param {string} name in any letter case
 * @returns {Promise<Player | null>} null if nobody of that name is logged in
 */
export async function findPlayer(name) {
  const [first] = (await who(name, "")).players;
  return first?.name.length === name.length ? first : null;
}

/**
 * @param {string} prefix
 * @param {string} after
 * @returns {Promise<{players: Player[], next: string | null}>}
 */
async function who(prefix, after) {
  const reply = await request("who", { prefix, after, limit: PAGE });
  learnNames(reply.players);
  return reply;
}

/** @param {string} prefix */
async function fetchNextPage(prefix) {
  const reply = await who(prefix, cursors.get(prefix) ?? "");
  for (const player of reply.players) players.set(player.name, player);
  cursors.set(prefix, reply.next);
}

function sought() {
  return search.value.trim().toLowerCase();
}

async function showSought() {
  if (cursors.get("") && !cursors.has(sought())) await fetchNextPage(sought());
  show();
}

function show() {
  const prefix = sought();
  const found = [...players.values()].filter(
    ({ name }) => name !== session.you?.name && name.toLowerCase().startsWith(prefix),
  );
  found.sort(
    (a, b) =>
      rank(a) - rank(b) || prOf(b) - prOf(a) || b.rating - a.rating || a.name.localeCompare(b.name),
  );
  showList("online", found.slice(0, rows), playerRow, !!prefix);
  search.hidden = !prefix && players.size < FEWEST_WORTH_A_SEARCH;
  more.hidden = found.length <= rows && !cursors.get(prefix);
  find("#online-none").textContent = found.length ? "" : _("Nobody of that name is online.");
}

/** @param {Player} player people who are free come first, then bots, then the rest */
function rank(player) {
  return !isFree(player) ? 2 : player.bot ? 1 : 0;
}

/** @param {Player} player */
function prOf({ name }) {
  return botPrs.get(name) ?? 0;
}

/** @param {Player} player */
function isFree({ ready, opponent }) {
  return ready && !opponent;
}

/** @param {Player} player */
function playerRow(player) {
  const { name, bot, away, opponent, guest } = player;
  const doing = opponent
    ? _("playing {opponent}", { opponent })
    : player.ready
      ? _("ready to play")
      : _("not playing");
  const kind = bot ? _("bot") : guest ? _("guest") : player.client;
  const details = [kind, away === null ? doing : _("away: {reason}", { reason: away })]
    .filter(Boolean)
    .join(" · ");
  const strength = botPrs.has(name) && strengthWords(prOf(player));
  const avatar = { class: bot ? "avatar bot" : "avatar", "aria-hidden": "true" };
  const action = isFree(player)
    ? button(_("Play"), () => openInvite(player), "small")
    : opponent && button(_("Watch"), () => watch({ name }), "small quiet");
  if (action)
    action.ariaLabel = isFree(player) ? _("Play {name}", { name }) : _("Watch {name}", { name });
  return row(
    html("span", avatar, bot ? icon("bot") : name[0]),
    [
      button(fullName(name), () => openPlayer(name), "name"),
      !guest && rating(player.rating, player.provisional),
    ],
    strength || details,
    action,
  );
}

on("lobby", ({ news, players: changed }) => {
  for (const { kind, name } of news) if (kind === "logout") players.delete(name);
  for (const player of changed) players.set(player.name, player);
  show();
});

search.addEventListener("input", () => {
  rows = ROWS_AT_ONCE;
  return showSought();
});

more.addEventListener("click", async () => {
  rows += ROWS_AT_ONCE;
  if (cursors.get(sought())) await fetchNextPage(sought());
  show();
});
