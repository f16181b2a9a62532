/** The dialog about another player. */

import { html } from "../../lib/dom.js";
import { button, closeDialog, field, form, openDialog } from "../dialogs.js";
import { toast } from "../notices.js";
import { ensureLogin, session } from "../session.js";
import { emit, request } from "../socket.js";
import { isIgnored, setIgnored } from "./ignored.js";

/** @param {{name: string} | {match: number}} whom */
export async function watch(whom) {
  await ensureLogin();
  await request("watch", whom);
}

/** @param {string} name */
export async function openPlayer(name) {
  const profile = `/players/${encodeURIComponent(name)}`;
  if (!session.you) return location.assign(profile);
  const about = await request("whois", { name });
  const finished = about.completion_rate;
  const facts = [
    `Rating ${Math.round(about.rating)}`,
    `experience ${about.experience}`,
    finished !== null && `finishes ${Math.round(100 * finished)}% of matches`,
  ];
  openDialog(
    name,
    html("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    html(
      "div",
      { class: "pair choices" },
      // In a new tab, so that the user stays in the lobby or at the table.
      html("a", { class: "button", href: profile, target: "_blank" }, "Profile"),
      button("Message", () => openMessage(name)),
      button(isIgnored(name) ? "Hear again" : "Ignore", () => switchIgnored(name)),
      button("Report", () => openReport(name), "danger"),
    ),
  );
}

/** @param {string} name */
async function switchIgnored(name) {
  closeDialog();
  const on = !isIgnored(name);
  await setIgnored(name, on);
  toast(on ? `You will not hear from ${name}.` : `You will hear from ${name} again.`);
}

/** @param {string} name */
function openMessage(name) {
  /** @param {Record<string, string>} values */
  const send = async ({ text }) => {
    await request("message", { name, text });
    emit("told", { name, text });
  };
  openDialog(`Write to ${name}`, form("Send", send, textField("Message")));
}

/** @param {string} name */
function openReport(name) {
  /** @param {Record<string, string>} values */
  const send = async ({ text }) => {
    await request("report", { name, text });
    toast("Thank you. The moderators have your report.");
  };
  openDialog(`Report ${name}`, form("Send the report", send, textField("What happened?")));
}

/** @param {string} label */
function textField(label) {
  return field(label, { name: "text", required: true, autofocus: true, autocomplete: "off" });
}
