/** The dialog about a player, who need not be logged in. */

import { html } from "../../lib/dom.js";
import { button, closeDialog, field, form, openDialog } from "../dialogs.js";
import { fullName, learnNames } from "../display-names.js";
import { profileAddress } from "../names.js";
import { toast } from "../notices.js";
import { session } from "../session.js";
import { request } from "../socket.js";
import { openConversation } from "./messages.js";
import { openCorrespondenceInvite, openInvite } from "./new-match.js";

/** @param {string} asked a name, in any letter case */
export async function openPlayerDialog(asked) {
  const [about, contacts] = await Promise.all([
    request("whois", { name: asked }),
    request("contacts"),
  ]);
  const { name, completion_rate: finished } = about;
  learnNames([about]);
  const facts = [
    about.status ? "Online" : "Not online",
    `rating ${Math.round(about.rating)}`,
    `experience ${about.experience}`,
    finished !== null && `finishes ${Math.round(100 * finished)}% of matches`,
  ];
  const ignored = contacts.ignored.includes(name);
  const followed = contacts.friends.some(
    (/** @type {{name: string}} */ each) => each.name === name,
  );
  const invite = () => (about.status ? openInvite(about.status) : openCorrespondenceInvite(name));
  const actions = [
    button("Invite", invite),
    button("Message", () => openConversation(name)),
    button(followed ? "Unfollow" : "Follow", () => setFollowed(name, !followed)),
    button(ignored ? "Hear again" : "Ignore", () => setIgnored(name, !ignored)),
    button("Report", () => openReport(name), "danger"),
  ];
  openDialog(
    name,
    about.display_name && html("p", {}, fullName(name)),
    html("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    html(
      "div",
      { class: "pair choices" },
      // In a new tab, so that the user stays in the lobby or at the table.
      html("a", { class: "button", href: profileAddress(name), target: "_blank" }, "Profile"),
      ...(name === session.you?.name ? [] : actions),
    ),
  );
}

/**
 * @param {string} name
 * @param {boolean} on
 */
async function setFollowed(name, on) {
  closeDialog();
  await request("follow", { name, on });
  toast(on ? `${name} is now among your friends.` : `You no longer follow ${name}.`);
}

/**
 * @param {string} name
 * @param {boolean} on
 */
async function setIgnored(name, on) {
  closeDialog();
  await request("ignore", { name, on });
  toast(on ? `You will not hear from ${name}.` : `You will hear from ${name} again.`);
}

/** @param {string} name */
function openReport(name) {
  /** @param {Record<string, string>} values */
  const send = async ({ text }) => {
    await request("report", { name, text });
    toast("Thank you. The moderators have your report.");
  };
  const input = { name: "text", required: true, autofocus: true, autocomplete: "off" };
  openDialog(`Report ${name}`, form("Send the report", send, field("What happened?", input)));
}
