/** The dialog about a player, who need not be logged in. */

import { html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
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
    about.status ? _("Online") : _("Not online"),
    _("rating {rating}", { rating: Math.round(about.rating) }),
    _("experience {experience}", { experience: about.experience }),
    finished !== null &&
      _("finishes {percent}% of matches", { percent: Math.round(100 * finished) }),
  ];
  const ignored = contacts.ignored.includes(name);
  const followed = contacts.friends.some(
    (/** @type {{name: string}} */ each) => each.name === name,
  );
  const invite = () => (about.status ? openInvite(about.status) : openCorrespondenceInvite(name));
  const actions = [
    button(_("Invite"), invite),
    button(_("Message"), () => openConversation(name)),
    button(followed ? _("Unfollow") : _("Follow"), () => setFollowed(name, !followed)),
    button(ignored ? _("Hear again") : _("Ignore"), () => setIgnored(name, !ignored)),
    button(_("Report"), () => openReport(name), "danger"),
  ];
  openDialog(
    name,
    about.display_name && html("p", {}, fullName(name)),
    html("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    html(
      "div",
      { class: "pair choices" },
      // In a new tab, so that the user stays in the lobby or at the table.
      html("a", { class: "button", href: profileAddress(name), target: "_blank" }, _("Profile")),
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
  toast(
    on
      ? _("{name} is now among your friends.", { name })
      : _("You no longer follow {name}.", { name }),
  );
}

/**
 * @param {string} name
 * @param {boolean} on
 */
async function setIgnored(name, on) {
  closeDialog();
  await request("ignore", { name, on });
  toast(
    on
      ? _("You will not hear from {name}.", { name })
      : _("You will hear from {name} again.", { name }),
  );
}

/** @param {string} name */
function openReport(name) {
  /** @param {Record<string, string>} values */
  const send = async ({ text }) => {
    await request("report", { name, text });
    toast(_("Thank you. The moderators have your report."));
  };
  const input = { name: "text", required: true, autofocus: true, autocomplete: "off" };
  openDialog(
    _("Report {name}", { name }),
    form(_("Send the report"), send, field(_("What happened?"), input)),
  );
}
