/** What someone sees who has followed a challenge link. The link stays until they give it up. */

import { html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { openLogin, openRegistration } from "../account.js";
import { button, form, openDialog } from "../dialogs.js";
import { session } from "../session.js";
import { Refusal, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { openCorrespondenceInvite } from "./new-match.js";
import { acceptOffer, showLink } from "./offers.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Offer } from "../protocol.js" */

const LINK = /^#challenge=([\w-]+)$/;
const LOOK_AGAIN_MS = 3000;

/** @type {{dialog: HTMLDialogElement, view: string} | null} */
let shown = null;
/** @type {number | undefined} */
let nextLook;

export async function followChallengeLink() {
  clearTimeout(nextLook);
  const id = LINK.exec(location.hash)?.[1];
  if (!id) return;
  const offer = await fetchOffer(id);
  const isBusy = [...document.querySelectorAll("dialog[open]")].some((d) => d !== shown?.dialog);
  if (isBusy || !LINK.test(location.hash)) return;
  if (!offer) return showGone();
  if (offer.name === session.you?.name) {
    forgetLink();
    return showLink(offer);
  }
  if (offer.owner_is !== "free" && !offer.terms.correspondence) showAbsence(offer);
  else if (offer.terms.rated && (session.you?.guest ?? true)) showNeedOfAccount(offer);
  else showChallenge(offer);
  clearTimeout(nextLook);
  nextLook = setTimeout(followChallengeLink, LOOK_AGAIN_MS);
}

/**
 * @param {string} id
 * @returns {Promise<Offer | null>}
 */
async function fetchOffer(id) {
  try {
    return (await request("offer", { offer: id })).offer;
  } catch (refusal) {
    if (refusal instanceof Refusal && refusal.code === "no_such_offer") return null;
    throw refusal;
  }
}

/** @param {Offer} offer */
function showChallenge(offer) {
  const accept = () => acceptOffer(offer).then(forgetLink);
  const logIn = !session.you && button(_("Log in first"), () => stepAside(openLogin), "quiet");
  const terms = html("p", {}, termsWords(offer.terms));
  show(_("{name} challenges you", { name: offer.name }), form(_("Accept"), accept, terms), logIn);
}

/** @param {Offer} offer */
function showNeedOfAccount({ name, terms }) {
  show(
    _("{name} challenges you", { name }),
    html("p", {}, termsWords(terms)),
    html("p", {}, _("A rated match needs an account. You come back here once you have one.")),
    button(_("Register"), () => stepAside(openRegistration), "primary"),
    button(_("Log in"), () => stepAside(openLogin)),
  );
}

/** @param {Offer} offer */
function showAbsence({ name, terms, owner_is }) {
  const leave = () => {
    forgetLink();
    openCorrespondenceInvite(name, terms);
  };
  show(
    owner_is === "playing"
      ? _("{name} is playing another match", { name })
      : _("{name} is not here just now", { name }),
    html("p", {}, termsWords(terms)),
    html(
      "p",
      {},
      _("You can accept here as soon as {name} is back, or play over a few days instead.", {
        name,
      }),
    ),
    button(_("Leave a correspondence challenge"), leave, "primary"),
  );
}

function showGone() {
  show(
    _("This challenge is over"),
    html("p", {}, _("The link has been used or taken back, or it has expired. Ask for a new one.")),
    button(_("Go to the lobby"), () => shown?.dialog.close(), "primary"),
  );
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
function show(title, ...content) {
  const view = `${location.hash} ${title} ${session.you?.guest === false}`;
  if (shown?.dialog.open && shown.view === view) return;
  const dialog = openDialog(title, ...content);
  shown = { dialog, view };
  /** @type {HTMLElement | null} */ (dialog.querySelector(".primary"))?.focus();
  dialog.addEventListener("close", () => dialog === shown?.dialog && forgetLink());
}

/** @param {() => unknown} open opens another dialog, after which the challenge is shown again */
function stepAside(open) {
  shown = null;
  clearTimeout(nextLook);
  return open();
}

function forgetLink() {
  if (LINK.test(location.hash)) history.replaceState(null, "", "/");
}

document.addEventListener("close", () => setTimeout(followChallengeLink), { capture: true });
