/** The dialogs that start a match: with a bot, a player, anyone, or whoever has a link. */

import { hasEngine } from "../../board/variants.js";
import { html } from "../../lib/dom.js";
import { load, save } from "../../lib/storage.js";
import { _ } from "../../lib/words.js";
import { checkbox, field, form, openDialog, segments, valuesOf } from "../dialogs.js";
import { ensureLogin, session } from "../session.js";
import { emit, request } from "../socket.js";
import { termsFields, termsOf } from "../terms.js";
import { fetchBots, levelWords } from "./bots.js";
import { hasLiveOffer, postOffer, showLink } from "./offers.js";

/** @import { Values } from "../dialogs.js" */
/** @import { Player, Terms } from "../protocol.js" */

export async function openBotGame() {
  const bots = await fetchBots();
  if (!bots.length) {
    openDialog(_("Play a bot"), html("p", {}, _("This server has no bots of its own just now.")));
    return;
  }
  const chosen = bots.find(({ name }) => name === load("bot", "")) ?? bots[0];
  const allRounder = bots.reduce((most, bot) =>
    bot.variants.length > most.variants.length ? bot : most,
  );
  /** @param {Values} values */
  const start = async (values) => {
    if (values.name) save("bot", values.name);
    await invite(values.name ?? allRounder.name, values, "bot");
  };
  const strength = segments(
    _("Strength"),
    "name",
    chosen.name,
    bots.map((bot) => [bot.name, levelWords(bot.name)]),
  );
  const meanwhile = _(
    "Without a clock your offers stay out, and this match is saved when someone takes one.",
  );
  const note = hasLiveOffer() && html("p", { class: "muted small" }, meanwhile);
  const casual = html(
    "p",
    { class: "muted small", role: "status" },
    _("Only {name} plays this game. It is a casual opponent.", { name: allRounder.name }),
  );
  const choices = form(_("Start"), start, strength, casual, fields("bot", "1", true), note);
  const showBots = () => {
    casual.hidden = hasEngine(valuesOf(choices).variant);
    strength.hidden = strength.disabled = !casual.hidden;
  };
  choices.addEventListener("input", showBots);
  showBots();
  openDialog(_("Play a bot"), choices);
}

/** @param {Player} player */
export async function openInvite({ name, guest, house_bot, ready, opponent }) {
  if (!ready || opponent) return openCorrespondenceInvite(name, guest ? { rated: false } : {});
  const bot = house_bot ? (await fetchBots()).find((each) => each.name === name) : undefined;
  /** @param {string} variant */
  const isPlayed = (variant) => bot?.variants.includes(variant) ?? true;
  const terms = fields("player", "5", guest ? null : true, isPlayed);
  const send = form(house_bot ? _("Start") : _("Invite"), (values) => invite(name, values), terms);
  openDialog(_("Play {name}", { name }), send);
}

/**
 * For a player who is not here, or not free.
 * @param {string} name
 * @param {Partial<Terms>} [like] whose game and length, and whether they are rated, are proposed
 */
export function openCorrespondenceInvite(name, like = {}) {
  const registered = session.you && !session.you.guest;
  const wished = like.length ? `${like.length}` : load("length:player", "5");
  const terms = termsFields({
    length: ["1", "3", "5", "7"].includes(wished) ? wished : "5",
    rated: registered ? (like.rated ?? true) : null,
    live: false,
    variant: like.variant,
  });
  const about = html(
    "p",
    {},
    _("You each move when you have a minute. {name} has 14 days to accept.", { name }),
  );
  const send = form(_("Invite"), (values) => invite(name, values), terms);
  openDialog(_("Play {name} by correspondence", { name }), about, send);
}

export function openSeek() {
  /** @param {Values} values */
  const seek = (values) =>
    postOffer("seek", {
      ...termsChosen("player", values),
      min_rating: values.least ? Number(values.least) : null,
      max_rating: values.most ? Number(values.most) : null,
      people_only: "people_only" in values,
    });
  const range = html(
    "div",
    { class: "pair" },
    field(_("Lowest rating"), { type: "number", name: "least", placeholder: _("any") }),
    field(_("Highest rating"), { type: "number", name: "most", placeholder: _("any") }),
  );
  const people = checkbox(_("People only, no bots"), { name: "people_only", checked: true });
  const terms = fields("player", "5", true);
  openDialog(_("Find an opponent"), form(_("Post the offer"), seek, terms, range, people));
}

export function openChallenge() {
  /** @param {Values} values */
  const challenge = async (values) => {
    const offer = await postOffer("challenge", termsChosen("player", values));
    if (offer) showLink(offer);
  };
  // Unrated at first, since the friend may come as a guest.
  openDialog(
    _("Challenge a friend"),
    form(_("Get the link"), challenge, fields("player", "5", false)),
  );
}

/**
 * @param {string} name
 * @param {Values} values
 * @param {"bot" | "player"} [against]
 */
async function invite(name, values, against = "player") {
  await ensureLogin();
  emit("inviting", await request("invite", { name, ...termsChosen(against, values) }));
}

/**
 * @param {"bot" | "player"} against the length last chosen for each is remembered
 * @param {string} usualLength
 * @param {boolean | null} rated
 * @param {(variant: string) => boolean} [isPlayed]
 */
function fields(against, usualLength, rated, isPlayed) {
  const registered = session.you && !session.you.guest;
  const length = load(`length:${against}`, usualLength);
  return termsFields({ length, rated: registered ? rated : null, isPlayed });
}

/**
 * @param {"bot" | "player"} against
 * @param {Values} values
 */
function termsChosen(against, values) {
  save(`length:${against}`, values.length);
  save("variant", values.variant);
  return termsOf(values);
}
