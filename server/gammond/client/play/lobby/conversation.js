/** The dialog of a private conversation. */

import { html, icon } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { Chat } from "../chat.js";
import { openDialog } from "../dialogs.js";
import { session } from "../session.js";
import { emit, on, request } from "../socket.js";

/** @type {{name: string, chat: Chat, dialog: HTMLDialogElement} | null} */
let shown = null;

/** @param {string} name */
export async function showConversation(name) {
  const label = _("Write to {name}", { name });
  const input = { "aria-label": label, placeholder: label, autocomplete: "off", autofocus: true };
  const problem = html("p", { class: "error", role: "alert", hidden: true });
  const panel = html(
    "div",
    { class: "chat conversation", "data-with": name },
    html("div", { class: "chat-log", role: "log", "aria-label": _("Conversation"), tabindex: 0 }),
    problem,
    html(
      "form",
      { class: "joined" },
      html("input", { ...input, required: true }),
      html("button", { class: "square", "aria-label": _("Send") }, icon("send")),
    ),
  );
  const chat = new Chat(panel, async (text) => {
    problem.hidden = true;
    const said = await request("message", { name, text }).catch((refusal) => {
      Object.assign(problem, { hidden: false, textContent: refusal.message });
      throw refusal;
    });
    emit("chat_sent", { channel: "tell", to: name, text: said.text });
    if (said.away) chat.note(_("{name} is away: {reason}", { name, reason: said.away }));
  });
  shown = { name, chat, dialog: openDialog(_("Messages with {name}", { name }), panel) };
  await catchUp();
}

/** @param {string} [name] */
function openWith(name = shown?.name) {
  return shown?.dialog.open && shown.name === name ? shown : null;
}

async function catchUp() {
  const open = openWith();
  if (!open) return;
  await open.chat.restore(() => request("conversation", { name: open.name }));
  await markRead();
}

/** A tab that nobody is looking at reads nothing. */
function markRead() {
  const open = openWith();
  if (open && !document.hidden) return request("mark_read", { name: open.name });
}

/** @param {{from: string, text: string}} message */
function received({ from, text }) {
  const open = openWith(from);
  open?.chat.say({ from, text });
  if (open) return markRead();
}

on("message", received);
on("chat", (chat) => chat.channel === "tell" && received(chat));
on("chat_sent", ({ channel, to, text }) => {
  if (channel === "tell" && session.you) openWith(to)?.chat.say({ from: session.you.name, text });
});
on("welcome", catchUp);
on("anonymous", () => shown?.dialog.close());
document.addEventListener("visibilitychange", markRead);
