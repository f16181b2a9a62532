/** The lobby: who is on, what is being played, and the chat. */

import { Board } from "../../board/board.js";
import { STARTING_SIDES } from "../../board/position.js";
import { find } from "../../lib/dom.js";
import { _, isolated } from "../../lib/words.js";
import { Chat } from "../chat.js";
import { SITE_NAME, toast } from "../notices.js";
import { onDemand } from "../on-demand.js";
import { ensureLogin, session, untilSettled } from "../session.js";
import { on, request } from "../socket.js";
import "./contacts.js";
import { setInvitations } from "./invitations.js";
import { loadMatches } from "./live.js";
import "./messages.js";
import {
  openBotGame,
  openChallenge,
  openCorrespondenceInvite,
  openInvite,
  openSeek,
} from "./new-match.js";
import { loadOffers, setOwnOffers } from "./offers.js";
import { findPlayer, loadPlayers } from "./online.js";
import "./results.js";
import "./saved.js";

/** @import { Welcome } from "../protocol.js" */

/** Strangers get no news, so their lists are fetched again this often. */
const POLL_MS = 10_000;

let motd = "";

const chat = new Chat(find("#lobby-chat"), async (text) => {
  await ensureLogin();
  const said = await request("shout", { text });
  chat.say({ from: session.you?.name ?? "", text: said.text });
});

function load() {
  return Promise.all([loadPlayers(), loadMatches(), loadOffers(), loadOwn(), followLinks()]);
}

/** What only someone who is logged in sees. */
async function loadOwn() {
  const none = { received: [], sent: [], offers: [] };
  const outstanding = session.you ? await request("invitations") : none;
  setInvitations(outstanding);
  setOwnOffers(outstanding.offers);
  if (session.you && !session.you.guest) {
    await (await onDemand("lobby/activity")).loadActivity();
  }
}

async function followLinks() {
  if (location.hash.startsWith("#play="))
    return (await onDemand("lobby/play-out")).followPlayLink();
  if (!location.hash.startsWith("#challenge=")) return followInviteLink();
  await (await onDemand("lobby/challenge-link")).followChallengeLink();
}

function restoreChat() {
  return chat.restore(() => request("chat_log"));
}

async function followInviteLink() {
  const name = /^#invite=(\w+)$/.exec(location.hash)?.[1];
  if (!name) return;
  history.replaceState(null, "", "/");
  const player = await findPlayer(name);
  if (player) await openInvite(player);
  else openCorrespondenceInvite(name);
}

on("anonymous", load);

on("welcome", (/** @type {Welcome} */ welcome) => {
  const greeting = welcome.motd.trim();
  const isDefault = greeting === `Welcome to ${SITE_NAME}.`;
  if (welcome.motd && welcome.motd !== motd) {
    chat.note(isDefault ? _("Welcome to {site}.", { site: SITE_NAME }) : isolated(greeting));
  }
  motd = welcome.motd;
  return Promise.all([request("subscribe").then(load), restoreChat()]);
});

on("relation", ({ relation }) => relation === "ignores" && restoreChat());

// The lobby's news leaves out the user's own match.
on("leave_table", load);

on("chat", ({ channel, from, text }) => {
  if (channel === "shout" || channel === "alert") chat.say({ channel, from, text });
  if (channel === "alert") toast(`${isolated(from)}: ${isolated(text)}`);
});
on("awaited", ({ by }) => chat.note(_("{by} is waiting for you.", { by })));

find("#play-bot").addEventListener("click", () => untilSettled().then(openBotGame));
find("#seek").addEventListener("click", () => untilSettled().then(openSeek));
find("#challenge").addEventListener("click", () => untilSettled().then(openChallenge));
addEventListener("hashchange", followLinks);
setInterval(() => session.you || document.hidden || load(), POLL_MS);

new Board(find("#welcome-board")).show({
  sides: STARTING_SIDES,
  dice: { seat: 0, values: [3, 1] },
  cube: { value: 1, owner: null },
});
