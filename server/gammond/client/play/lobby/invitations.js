/** Invitations, received and sent. Whoever sends one emits "inviting" with the reply. */

import { find, html } from "../../lib/dom.js";
import { button, closeDialog, form, openDialog } from "../dialogs.js";
import { announce, flagTab, toast } from "../notices.js";
import { session } from "../session.js";
import { on, request } from "../socket.js";
import { sound } from "../sound.js";
import { termsWords } from "../terms.js";
import { row, showList } from "./listing.js";
import { withdraw } from "./offers.js";

/** @import { Invitation } from "../protocol.js" */

/** @type {Map<string, Invitation>} by inviter, since each has at most one out */
const open = new Map();

function show() {
  showList("invitations", [...open.values()], invitationRow);
  const received = [...open.values()].some((invitation) => !isMine(invitation));
  if (!find("#lobby").hidden) flagTab(received ? "Invitation" : null);
}

/** @param {Invitation} invitation */
function isMine({ from }) {
  return from === session.you?.name;
}

/** @param {Invitation} invitation */
function describe({ terms, resumes, replaces }) {
  const warning = replaces ? ". It replaces your saved match." : "";
  return `${resumes ? "Resume: " : ""}${termsWords(terms)}${warning}`;
}

/** @param {Invitation} invitation */
function accept({ id, from }) {
  return request("join", { name: from, invitation: id });
}

/** @param {Invitation} invitation */
function decline({ from }) {
  closeDialog();
  return request("decline", { name: from });
}

/** @param {Invitation} invitation */
function invitationRow(invitation) {
  if (isMine(invitation)) {
    const cancel = button("Cancel", withdraw, "small");
    return row(null, [`Waiting for ${invitation.to}…`], describe(invitation), cancel);
  }
  return row(
    null,
    [`${invitation.from} invites you`],
    describe(invitation),
    button("Decline", () => decline(invitation), "small quiet"),
    button("Accept", () => accept(invitation), "small primary"),
  );
}

function clear() {
  open.clear();
  show();
}

on("inviting", ({ invitation }) => {
  if (invitation) open.set(invitation.from, invitation);
  show();
});

on("invited", (/** @type {{invitation: Invitation}} */ { invitation }) => {
  const title = `${invitation.from} invites you`;
  const repeated = open.get(invitation.from)?.id === invitation.id;
  open.set(invitation.from, invitation);
  show();
  if (repeated) return;
  sound("notice");
  if (!find("#lobby").hidden) {
    const { top } = find("#invitations").getBoundingClientRect();
    const tell = top > 0 && top < innerHeight ? announce : toast;
    return tell(`${title}: ${describe(invitation)}`);
  }
  openDialog(
    title,
    form("Accept", () => accept(invitation), html("p", {}, describe(invitation))),
    button("Decline", () => decline(invitation)),
  );
});

on("invitation_closed", ({ invitation, why, text }) => {
  if (open.get(invitation.from)?.id === invitation.id) open.delete(invitation.from);
  show();
  if (!isMine(invitation) || why === "withdrawn") return;
  const verdict = why === "declined" ? "has declined" : "is no longer free";
  toast(`${invitation.to} ${verdict}. ${text}`);
});

on("table", ({ playing }) => playing && clear());
on("hello", clear);
