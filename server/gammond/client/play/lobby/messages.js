/** The list of private conversations, and the badges that count what is unread. */

import { fill, find, html } from "../../lib/dom.js";
import { _, isolated, ngettext } from "../../lib/words.js";
import { button } from "../dialogs.js";
import { playerLink } from "../names.js";
import { announce, toast } from "../notices.js";
import { onDemand } from "../on-demand.js";
import { coalesced, on, request } from "../socket.js";
import { row, showList } from "./listing.js";

/** @import { KeptLine } from "../chat.js" */
/** @typedef {{name: string, unread: number, last: KeptLine}} Conversation */

const ROWS_AT_FIRST = 4;

const inLobby = find("#unread");
const atTable = find("#unread-at-table");
const more = find("#conversations-more");

/** @type {Conversation[]} the unread ones first */
let conversations = [];
let rows = ROWS_AT_FIRST;

/** @param {string} name */
export async function openConversation(name) {
  (await onDemand("lobby/conversation")).showConversation(name);
}

const reload = coalesced(async () => {
  ({ conversations } = await request("conversations"));
  show();
});

function unreadCount() {
  return conversations.reduce((sum, { unread }) => sum + unread, 0);
}

/** @param {number} count */
function unreadWords(count) {
  return ngettext("{number} unread message", "{number} unread messages", count);
}

function show() {
  const count = unreadCount();
  showList("conversations", conversations.slice(0, rows), conversationRow);
  more.hidden = conversations.length <= rows;
  inLobby.hidden = atTable.hidden = !count;
  inLobby.textContent = atTable.ariaLabel = unreadWords(count);
  fill(atTable, html("span", { class: "badge unread" }, count));
}

/** @param {Conversation} conversation */
function conversationRow({ name, unread, last }) {
  const open = button(_("Open"), () => openConversation(name), unread ? "small primary" : "small");
  open.ariaLabel = _("Open the conversation with {name}", { name });
  const badge =
    unread > 0 &&
    html("span", { class: "badge unread" }, ngettext("{number} new", "{number} new", unread));
  const preview = last.from === name ? isolated(last.text) : _("You: {text}", { text: last.text });
  return row(null, [playerLink(name), " ", badge], preview, open);
}

/** @param {{from: string, text: string}} message */
function received({ from, text }) {
  const isOpen = document.querySelector(`dialog[open] [data-with="${from}"]`);
  if (!isOpen) toast(_("{from} writes: {text}", { from, text }));
  return reload();
}

on("welcome", async () => {
  const before = unreadCount();
  await reload();
  if (unreadCount() > before) announce(unreadWords(unreadCount()));
});
on("anonymous", () => {
  conversations = [];
  show();
});
on("message", received);
on("chat", (chat) => chat.channel === "tell" && received(chat));
on("chat_sent", ({ channel }) => channel === "tell" && reload());
on("conversation_read", reload);
on("relation", ({ relation }) => relation === "ignores" && reload());

for (const badge of [inLobby, atTable]) {
  badge.addEventListener("click", () => openConversation(conversations[0].name));
}
more.addEventListener("click", () => {
  rows = Infinity;
  show();
});
