/** Open offers, the user's own among them, and challenge links. */

import { html } from "../../lib/dom.js";
import { load, save } from "../../lib/storage.js";
import { button, copyable, form, openDialog } from "../dialogs.js";
import { ensureLogin, session } from "../session.js";
import { on, Refusal, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { rating, row, showList } from "./listing.js";

/** @import { Offer, Welcome } from "../protocol.js" */
/** @typedef {{type: string, fields: object, offer: Offer, postedAt: number}} Posted */

const CHALLENGE_LINK = /^#challenge=([\w-]+)$/;
const LOOK_AGAIN_MS = 3000;
const REPOST_WITHIN_MS = 3_600_000;

/** @type {Map<string, Offer>} */
let offers = new Map();
/**
 * The server forgets an offer with its connection, which a phone drops as soon as its user goes to
 * send the link. So the offer is kept here too, and posted again.
 * @type {Posted | null}
 */
let posted = null;
/** @type {HTMLDialogElement | null} */
let linkDialog = null;

export async function loadOffers() {
  /** @type {{offers: Offer[]}} */
  const reply = await request("offers");
  offers = new Map(reply.offers.map((offer) => [offer.id, offer]));
  show();
}

/**
 * @param {string} type "seek" or "challenge"
 * @param {object} fields
 * @returns {Promise<Offer | null>} null if it met another, and the match has begun
 */
export async function postOffer(type, fields) {
  await ensureLogin();
  const { offer } = await request(type, fields);
  const again = offer?.private ? { ...fields, offer: offer.id } : fields;
  remember(offer && { type, fields: again, offer, postedAt: Date.now() });
  return offer;
}

/** Take back the user's offer and invitation. */
export function withdraw() {
  remember(null);
  return request("withdraw");
}

/** @param {Offer} offer */
export function showLink({ id, terms }) {
  const needs = terms.rated ? "an account, since it is rated" : "no account";
  openDialog(
    "Send this link",
    html("p", {}, `The match starts when your friend accepts. They need ${needs}.`),
    copyable("Challenge link", `${location.origin}/#challenge=${id}`),
    html("p", { class: "muted small" }, `${termsWords(terms)}. Keep this page open.`),
  );
}

/** @param {Posted | null} latest */
function remember(latest) {
  posted = latest;
  // After a reload, only a link that a friend may still open is worth posting again.
  save("challenge", latest?.offer.private ? latest : null);
  show();
}

function show() {
  const others = [...offers.values()].filter(({ name }) => name !== session.you?.name);
  showList("offers", posted ? [posted.offer, ...others] : others, offerRow);
}

/** @param {Offer} offer */
function offerRow(offer) {
  const { min_rating: least, max_rating: most } = offer;
  const range = [least !== null && ` · from ${least}`, most !== null && ` · up to ${most}`];
  const detail = termsWords(offer.terms) + range.filter(Boolean).join("");
  if (offer !== posted?.offer) {
    const play = button("Play", () => accept(offer), "small primary");
    return row(null, [offer.name, rating(offer.rating)], detail, play);
  }
  return row(
    html("span", { class: "waiting" }),
    [offer.private ? "Waiting for your friend…" : "Looking for an opponent…"],
    detail,
    offer.private && button("Link", () => showLink(offer), "small quiet"),
    button("Cancel", withdraw, "small"),
  );
}

/** @param {Offer} offer */
async function accept({ id }) {
  await ensureLogin();
  await request("accept_offer", { offer: id });
}

async function followLink() {
  const id = CHALLENGE_LINK.exec(location.hash)?.[1];
  if (!id || id === posted?.offer.id) return;
  try {
    const { offer } = await request("offer", { offer: id });
    const terms = html("p", {}, termsWords(offer.terms));
    showInvitation(
      `${offer.name} challenges you`,
      form("Accept", () => accept(offer), terms),
    );
  } catch (refusal) {
    if (!(refusal instanceof Refusal && refusal.code === "no_such_offer")) throw refusal;
    const excuse = "Your friend is not here, or the challenge is over. It appears if they return.";
    showInvitation("Waiting for your friend", html("p", {}, excuse));
    setTimeout(followLink, LOOK_AGAIN_MS);
  }
}

/**
 * Closing the dialog gives the link up.
 * @param {string} title
 * @param {Node} content
 */
function showInvitation(title, content) {
  if (!CHALLENGE_LINK.test(location.hash)) return;
  if (linkDialog?.open && linkDialog.ariaLabel === title) return;
  const dialog = (linkDialog = openDialog(title, content));
  dialog.addEventListener("close", () => {
    if (dialog === linkDialog && CHALLENGE_LINK.test(location.hash))
      history.replaceState(null, "", "/");
  });
}

on("lobby", ({ news }) => {
  for (const { kind, offer } of news) {
    if (kind === "offer_posted") offers.set(offer.id, offer);
    if (kind === "offer_closed") offers.delete(offer.id);
  }
  show();
});

on("welcome", async (/** @type {Welcome} */ { you, matches }) => {
  /** @type {Posted | null} */
  const last = posted ?? load("challenge", null);
  const stands = last?.offer.name === you.name && Date.now() - last.postedAt < REPOST_WITHIN_MS;
  remember(null);
  if (matches.length) return;
  if (stands) await postOffer(last.type, last.fields);
  await followLink();
});

on("anonymous", () => {
  remember(null);
  return followLink();
});
on("table", ({ playing }) => playing && remember(null));
addEventListener("hashchange", followLink);
