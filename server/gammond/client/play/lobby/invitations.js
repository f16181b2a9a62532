/** Invitations, received and sent. Whoever sends one emits "inviting" with the reply. */

import { find, html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { button, field, form, openDialog } from "../dialogs.js";
import { linkNames } from "../names.js";
import { announce, clearToasts, flagTab, toast } from "../notices.js";
import { session } from "../session.js";
import { on, request } from "../socket.js";
import { sound } from "../sound.js";
import { termsWords } from "../terms.js";
import { row, showList } from "./listing.js";
import { decliningCost } from "./saved.js";

/** @import { Invitation, Seating } from "../protocol.js" */

/** @type {Map<number, Invitation>} */
let open = new Map();
/** @type {{id: number, dialog: HTMLDialogElement} | null} it closes with its invitation */
let shown = null;
/** @type {{match: number, bot: string} | null} a match in play that one with a person puts off */
let againstBot = null;

/** @param {{received: Invitation[], sent: Invitation[]}} outstanding */
export function setInvitations({ received, sent }) {
  open = new Map([...received, ...sent].map((invitation) => [invitation.id, invitation]));
  show();
}

function show() {
  const listed = [...open.values()].sort((a, b) => rank(a) - rank(b));
  showList("invitations", listed, invitationRow);
  if (shown && !open.has(shown.id)) shown.dialog.close();
  const isCalled = listed.some((each) => !isMine(each) && !each.terms.correspondence);
  if (!find("#lobby").hidden) flagTab(isCalled ? _("Invitation") : null);
}

/** @param {Invitation} invitation those to be answered come first, and of those the live ones */
function rank(invitation) {
  return 2 * Number(isMine(invitation)) + Number(invitation.terms.correspondence);
}

/** @param {Invitation} invitation */
function isMine({ from }) {
  return from === session.you?.name;
}

/** @param {Invitation} invitation */
function describe({ terms, resumes, replaces }) {
  if (resumes) return _("Resume: {terms}", { terms: termsWords(terms) });
  return replaces
    ? _("{terms}. It replaces your saved match.", { terms: termsWords(terms) })
    : termsWords(terms);
}

/** @param {Invitation} invitation */
function accept({ id, from }) {
  clearToasts(); // the one that told of it would cover the players' names
  return request("join", { name: from, invitation: id });
}

/** @param {Invitation} invitation */
function openDecline(invitation) {
  const { id, from } = invitation;
  const cost = decliningCost(invitation);
  /** @param {Record<string, string>} values */
  const decline = ({ text }) => request("decline", { name: from, invitation: id, text });
  const reason = field(_("Reason (optional)"), {
    name: "text",
    autocomplete: "off",
    autofocus: true,
  });
  const dialog = openDialog(
    _("Decline the invitation from {from}", { from }),
    form(_("Decline"), decline, cost && html("p", {}, cost), reason),
  );
  shown = { id, dialog };
}

/** @param {Invitation} invitation */
function openInvitation(invitation) {
  const cost =
    againstBot && _("If you accept, your match against {bot} is saved.", { bot: againstBot.bot });
  const dialog = openDialog(
    _("{from} invites you", { from: invitation.from }),
    form(
      _("Accept"),
      () => accept(invitation),
      html("p", {}, describe(invitation)),
      cost && html("p", {}, cost),
    ),
    button(_("Decline"), () => openDecline(invitation)),
  );
  shown = { id: invitation.id, dialog };
}

/** @param {Invitation} invitation */
function invitationRow(invitation) {
  if (isMine(invitation)) {
    const cancel = button(
      _("Cancel"),
      () => request("withdraw", { invitation: invitation.id }),
      "small",
    );
    return row(
      null,
      linkNames(_("Waiting for {to}…", { to: invitation.to }), invitation.to),
      describe(invitation),
      cancel,
    );
  }
  return row(
    null,
    linkNames(_("{from} invites you", { from: invitation.from }), invitation.from),
    describe(invitation),
    button(_("Decline"), () => openDecline(invitation), "small quiet"),
    button(_("Accept"), () => accept(invitation), "small primary"),
  );
}

/**
 * @param {Invitation} invitation
 * @param {string} why
 * @param {string} reason
 * @returns {string | undefined} what the user has to be told, if anything
 */
function closingWords(invitation, why, reason) {
  const { from, to } = invitation;
  /** @type {Record<string, string>} */
  const words = isMine(invitation)
    ? {
        declined: reason
          ? _("{to} has declined: “{reason}”", { to, reason })
          : _("{to} has declined.", { to }),
        unavailable: _("{to} is no longer free.", { to }),
        expired: _("Your invitation to {to} has expired.", { to }),
      }
    : {
        withdrawn: _("{from} has taken the invitation back.", { from }),
      };
  return words[why];
}

/** @param {{invitation: Invitation | null}} message */
function add({ invitation }) {
  if (invitation) open.set(invitation.id, invitation);
  show();
}

on("inviting", add);
on("invitation_sent", add);

on("invited", (/** @type {{invitation: Invitation}} */ { invitation }) => {
  const repeated = open.has(invitation.id);
  add({ invitation });
  if (repeated) return;
  sound("notice");
  const inLobby = !find("#lobby").hidden;
  if (!inLobby && !invitation.terms.correspondence) return openInvitation(invitation);
  const { top } = find("#invitations").getBoundingClientRect();
  const tell = top > 0 && top < innerHeight ? announce : toast;
  tell(_("{from} invites you: {terms}", { from: invitation.from, terms: describe(invitation) }));
});

on("invitation_closed", ({ invitation, why, text, translated }) => {
  open.delete(invitation.id);
  show();
  const words = closingWords(invitation, why, translated ?? text);
  if (words) toast(words);
});

// An accepted live invitation ends with no message but its table.
on("table", ({ playing, state, terms }) => {
  if (!playing || terms.correspondence) return;
  for (const each of open.values()) {
    const isTheirs = state.players.includes(each.from) && state.players.includes(each.to);
    if (isTheirs && !each.terms.correspondence) open.delete(each.id);
  }
  show();
});

on("table", (/** @type {Seating} */ { match, playing, players, terms }) => {
  if (!playing || terms.correspondence) return;
  const bot = players.find(({ house_bot }) => house_bot)?.name;
  if (againstBot && !bot)
    toast(_("Your match against {bot} is saved for later.", { bot: againstBot.bot }));
  againstBot = bot ? { match, bot } : null;
});

on("update", ({ match, state }) => {
  if (match === againstBot?.match && state.outcome) againstBot = null;
});
on("leave_table", () => (againstBot = null));
