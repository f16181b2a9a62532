/** Open offers, and the user's own offers and challenge links. */

import { html } from "../../lib/dom.js";
import { _ } from "../../lib/words.js";
import { button, copyable, openDialog } from "../dialogs.js";
import { playerLink } from "../names.js";
import { ensureLogin, session } from "../session.js";
import { on, request } from "../socket.js";
import { termsWords } from "../terms.js";
import { rating, row, showList } from "./listing.js";

/** @import { Offer } from "../protocol.js" */

/** @type {Map<string, Offer>} */
let offers = new Map();
/** @type {Offer[]} */
let own = [];
/** @type {string[]} the news is the same for everyone, so it tells of their offers too */
let ignored = [];

export async function loadOffers() {
  /** @type {{offers: Offer[]}} */
  const reply = await request("offers");
  offers = new Map(reply.offers.map((offer) => [offer.id, offer]));
  show();
}

export function hasLiveOffer() {
  return own.some(({ terms }) => !terms.correspondence);
}

/** @param {Offer[]} latest */
export function setOwnOffers(latest) {
  own = latest;
  show();
}

/**
 * @param {"seek" | "challenge"} type
 * @param {object} fields
 * @returns {Promise<Offer | null>} null if it met another, and the match has begun
 */
export async function postOffer(type, fields) {
  await ensureLogin();
  const { offer } = await request(type, fields);
  await loadOwnOffers();
  return offer;
}

/** @param {Offer} offer */
export async function acceptOffer({ id }) {
  await ensureLogin();
  await request("accept_offer", { offer: id });
}

/** @param {Offer} offer */
export function showLink({ id, terms }) {
  const needs = terms.rated
    ? _("The match starts when your friend accepts. They need an account, since it is rated.")
    : _("The match starts when your friend accepts. They need no account.");
  const lasts = terms.correspondence
    ? _("The link works once, within 14 days. You can close this page.")
    : _(
        "The link works once, within 14 days. If you are away, your friend can leave you a challenge.",
      );
  openDialog(
    _("Send this link"),
    html("p", {}, needs),
    copyable(_("Challenge link"), `${location.origin}/#challenge=${id}`),
    html("p", { class: "muted small" }, termsWords(terms), html("br"), lasts),
  );
}

async function loadOwnOffers() {
  setOwnOffers((await request("invitations")).offers);
}

function show() {
  const others = [...offers.values()].filter(
    (offer) => !isMine(offer) && !ignored.includes(offer.name),
  );
  showList("offers", [...own, ...others], offerRow);
}

/** @param {Offer} offer */
function isMine({ name }) {
  return name === session.you?.name;
}

/** @param {Offer} offer */
function describe({ terms, min_rating: least, max_rating: most, people_only }) {
  return [
    termsWords(terms),
    least !== null && _("from {rating}", { rating: least }),
    most !== null && _("up to {rating}", { rating: most }),
    people_only && _("people only"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Offer} offer */
function offerRow(offer) {
  if (!isMine(offer)) {
    const play = button(_("Play"), () => acceptOffer(offer), "small primary");
    const bot = offer.bot && html("span", { class: "badge" }, _("bot"));
    return row(
      null,
      [playerLink(offer.name), rating(offer.rating), " ", bot],
      describe(offer),
      play,
    );
  }
  const withdraw = () => request("withdraw", { offer: offer.id }).finally(loadOwnOffers);
  return row(
    !offer.terms.correspondence && html("span", { class: "waiting" }),
    [offer.private ? _("Waiting for your friend…") : _("Looking for an opponent…")],
    describe(offer),
    offer.private && button(_("Link"), () => showLink(offer), "small quiet"),
    button(_("Cancel"), withdraw, "small"),
  );
}

on("ignoring", (/** @type {{names: string[]}} */ { names }) => {
  const hearsAgain = session.you && ignored.some((name) => !names.includes(name));
  ignored = names;
  return hearsAgain ? loadOffers() : show();
});

on("lobby", (/** @type {{news: {kind: string, offer?: Offer}[]}} */ { news }) => {
  for (const { kind, offer } of news) {
    if (offer && kind === "offer_posted" && !offer.private) offers.set(offer.id, offer);
    if (offer && kind === "offer_closed") offers.delete(offer.id);
  }
  show();
  // One's own offer may be out although it is not listed, so the news does not say enough.
  if (news.some(({ offer }) => offer && isMine(offer))) return loadOwnOffers();
});
