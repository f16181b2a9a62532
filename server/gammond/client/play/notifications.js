/** The dialog that says what a player is told while away, and how. */

import { html } from "../lib/dom.js";
import { _ } from "../lib/words.js";
import { button, checkbox, field, form, openDialog } from "./dialogs.js";
import { canPush, ownSubscription, subscribe, unsubscribe } from "./push.js";
import { session } from "./session.js";
import { request } from "./socket.js";

/** @import { Values } from "./dialogs.js" */
/**
 * @typedef {object} Choices
 * @property {Record<string, boolean>} kinds
 * @property {string | null} email
 * @property {string | null} unconfirmed_email
 * @property {boolean} mail
 * @property {boolean} mail_available
 * @property {string | null} push_key
 */

const KINDS = {
  turn: _("It is my turn"),
  challenge: _("Someone challenges me"),
  time: _("My time is running low"),
  result: _("A match ends"),
  message: _("Someone leaves me a message"),
  tournament: _("A tournament starts, or pairs me"),
};
const NO_PUSH = _(
  "This browser cannot show notifications from here. On an iPhone, add the site to the home screen first.",
);

/** @param {object} [changes] to make first */
export async function openNotifications(changes = {}) {
  /** @type {Choices} */
  const choices = await request("notifications", changes);
  const kinds = Object.entries(KINDS).map(([kind, label]) =>
    toggle(label, choices.kinds[kind], (on) => request("notifications", { kinds: { [kind]: on } })),
  );
  const ways = [await pushSwitch(choices), ...mailFields(choices)].filter(Boolean);
  if (!ways.length) ways.push(note(_("This server sends no notifications.")));
  openDialog(
    _("Notifications"),
    html("fieldset", {}, html("legend", {}, _("How to tell me")), ...ways),
    html("fieldset", {}, html("legend", {}, _("When to tell me")), ...kinds),
  );
}

/** @param {Choices} choices */
async function pushSwitch({ push_key: key }) {
  if (!key) return null;
  if (!canPush) return note(NO_PUSH);
  const subscribed = (await ownSubscription()) !== null;
  return toggle(_("On this device"), subscribed, (on) => (on ? subscribe(key) : unsubscribe()));
}

/** @param {Choices} choices */
function mailFields({ mail_available: available, email, unconfirmed_email: unconfirmed, mail }) {
  if (!available) return [];
  if (session.you?.guest) return [note(_("Register to be told by email."))];
  const known = email ?? unconfirmed;
  return [
    email &&
      toggle(_("By email to {email}", { email }), mail, (on) =>
        request("notifications", { mail: on }),
      ),
    unconfirmed &&
      note(
        _("To confirm {unconfirmed}, open the link that is being mailed to it.", { unconfirmed }),
      ),
    html(
      "div",
      { class: "pair" },
      button(known ? _("Change address") : _("Add an email address"), () =>
        openAddress(unconfirmed),
      ),
      known && button(_("Remove"), () => openNotifications({ email: null })),
    ),
  ];
}

/** @param {string | null} unconfirmed */
function openAddress(unconfirmed) {
  const typing = { type: "email", autocomplete: "email", required: true, autofocus: true };
  const secret = { type: "password", autocomplete: "current-password", required: true };
  openDialog(
    _("Your email address"),
    note(_("No other player sees it. It can also reset your password, if you lose that.")),
    form(
      _("Mail me a link"),
      (/** @type {Values} */ values) => openNotifications(values),
      field(_("Email address"), { name: "email", value: unconfirmed ?? "", ...typing }),
      field(_("Your password"), { name: "password", ...secret }),
    ),
  );
}

/**
 * A checkbox that goes back, and says why, if the change fails.
 * @param {string} label
 * @param {boolean} checked
 * @param {(on: boolean) => Promise<unknown>} change
 */
function toggle(label, checked, change) {
  const problem = html("p", { class: "error", role: "alert", hidden: true });
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = async ({ target }) => {
    const wanted = target.checked;
    problem.hidden = true;
    try {
      await change(wanted);
    } catch (error) {
      target.checked = !wanted;
      problem.hidden = false;
      problem.textContent = error instanceof Error ? error.message : `${error}`;
    }
  };
  return html("div", {}, checkbox(label, { checked, onchange }), problem);
}

/** @param {string} text */
function note(text) {
  return html("p", { class: "muted" }, text);
}
