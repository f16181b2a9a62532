/** Adding a second factor, and looking after it. */

import { html, svg } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { updatePush } from "../account.js";
import { button, copyable, form, openDialog } from "../dialogs.js";
import { toast } from "../notices.js";
import { session } from "../session.js";
import { request } from "../socket.js";
import { otpField, passwordField } from "./fields.js";

/** @import { Values } from "../dialogs.js" */

const QUIET_ZONE = 4;

export function openSecondFactor() {
  if (session.you?.second_factor) return openChoices();
  const advice = _(
    "Logging in then needs a code from an authenticator app as well as your password.",
  );
  const fields = [html("p", {}, advice), passwordField(_("Password"), "password")];
  openDialog(_("Second factor"), form(_("Add a second factor"), begin, ...fields));
}

/** @param {Values} values */
async function begin({ password }) {
  const { secret, uri, qr } = await request("second_factor", { password });
  /** @param {Values} values */
  const confirm = async ({ otp }) => {
    const secrets = await request("second_factor", { action: "confirm", password, otp });
    noteFactor(true);
    await showSecrets(_("Your second factor is on"), secrets);
  };
  openDialog(
    _("Set up your app"),
    html("p", {}, _("Scan this with your authenticator app, or give it the key.")),
    qrCode(qr),
    copyable(_("Key"), secret),
    html("a", { href: uri }, _("Open an app on this device")),
    html("p", { class: "muted" }, _("Turning it on logs your other devices out.")),
    form(_("Turn it on"), confirm, otpField(_("Code from the app"))),
  );
}

function openChoices() {
  /** @param {string} action @param {string} label @param {string} [classes] */
  const choice = (action, label, classes) =>
    button(label, () => openChange(action, label), classes);
  openDialog(
    _("Second factor"),
    html("p", {}, _("Your second factor is on.")),
    html(
      "div",
      { class: "choices" },
      choice("backup_codes", _("New backup codes")),
      choice("fibs_password", _("New password for FIBS clients")),
      choice("remove", _("Turn it off"), "danger"),
    ),
  );
}

/** @param {string} action @param {string} title */
function openChange(action, title) {
  /** @param {Values} values */
  const change = async (values) => {
    const secrets = await request("second_factor", { action, ...values });
    if (action !== "remove") return showSecrets(title, secrets);
    noteFactor(false);
    toast(_("Your second factor is off."));
  };
  openDialog(
    title,
    form(_("Confirm"), change, passwordField(_("Password"), "password"), otpField()),
  );
}

/**
 * @param {string} title
 * @param {{backup_codes?: string[], fibs_password?: string}} secrets
 */
async function showSecrets(title, { backup_codes: codes, fibs_password: password }) {
  const forFibs = _("A FIBS client cannot ask for a code. Give it this password instead of yours.");
  openDialog(
    title,
    html("p", { class: "muted" }, _("Keep this somewhere safe. It is not shown again.")),
    codes && html("p", {}, _("If you lose the app, each of these backup codes works once.")),
    codes && html("pre", {}, codes.join("\n")),
    password && html("p", {}, forFibs),
    password && copyable(_("Password for FIBS clients"), password),
  );
  if (password) await updatePush("renew"); // the server has forgotten every device
}

/** @param {boolean} isOn */
function noteFactor(isOn) {
  if (session.you) session.you.second_factor = isOn;
}

/** @param {string[]} rows of 0 and 1 */
function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : "")),
  );
  const frame = { viewBox: `0 0 ${size} ${size}`, width: "100%", height: 200 };
  return svg(
    "svg",
    { ...frame, role: "img", "aria-label": _("QR code"), "shape-rendering": "crispEdges" },
    svg("rect", { width: size, height: size, fill: "#fff" }),
    svg("path", { d: squares.join(""), fill: "#000" }),
  );
}
