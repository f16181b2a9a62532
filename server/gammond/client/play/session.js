/**
 * Who is logged in. The login lives in a cookie that scripts cannot read.
 *
 * Each connection ends up emitting "welcome" with the login's reply, or "anonymous".
 */

import { fill, find } from "../lib/dom.js";
import { request as callApi } from "../lib/request.js";
import { button } from "./dialogs.js";
import { connect, disconnect, emit, lose, OFFLINE, on, Refusal, request } from "./socket.js";

/** @import { Player, Welcome } from "./protocol.js" */

const PASSING_TROUBLES = ["busy", "rate_limited", "server_full", "shutting_down", "unavailable"];
const FAREWELLS = new Map([
  ["replaced", "You have logged in somewhere else."],
  ["timed_out", "You were away for a while."],
]);

export const session = {
  /** @type {Player | null} */
  you: null,
  /** @type {Record<string, unknown>} those that the server keeps */
  preferences: {},
  /** @type {Record<number, number>} the number of the last event seen, by match */
  seen: {},
};

/** @type {(() => void)[]} */
const waiting = [];
/** @type {Refusal | "done" | "pending"} how the latest attempt to come in stands */
let attempt = "pending";

/**
 * Get the cookie, and come in with it.
 * @param {Record<string, string>} how an `action` and what it needs
 */
export async function enter(how) {
  await callApi("POST", "/session", how);
  startAfresh();
  await untilSettled();
}

/** Whoever wants to play without having logged in becomes a guest. */
export async function ensureLogin() {
  await untilSettled();
  if (!session.you) await enter({ action: "guest" });
}

export async function logOut() {
  await callApi("DELETE", "/session");
  startAfresh();
}

/** Connect as whoever the cookie now stands for. */
export function startAfresh() {
  attempt = "pending";
  session.you = null;
  connect();
}

/**
 * Wait until it is known who, if anyone, is logged in.
 * @returns {Promise<void>}
 */
export function untilSettled() {
  return new Promise((resolve, reject) => {
    const conclude = () => (attempt === "done" ? resolve() : reject(attempt));
    if (attempt === "pending") waiting.push(conclude);
    else conclude();
  });
}

/** @param {Refusal} [refusal] */
function settle(refusal) {
  attempt = refusal ?? "done";
  for (const conclude of waiting.splice(0)) conclude();
}

/**
 * @param {string | null} text null hides the banner
 * @param {boolean} [askFirst] whether to connect again only if the user asks
 */
function showBanner(text, askFirst = false) {
  if (askFirst) disconnect();
  const banner = fill(find("#connection"), text, askFirst && button("Reconnect", connect, "small"));
  banner.hidden = text === null;
}

/** @param {Welcome | null} welcome */
function arrive(welcome) {
  session.you = welcome?.you ?? null;
  session.preferences = welcome?.preferences ?? {};
  showBanner(null);
  emit(welcome ? "welcome" : "anonymous", welcome);
  settle();
}

/** @param {Refusal} refusal */
function turnedAway(refusal) {
  if (refusal.code === OFFLINE.code) return;
  if (refusal.code === "bad_token") return arrive(null);
  settle(refusal);
  if (PASSING_TROUBLES.includes(refusal.code)) lose();
  else showBanner(refusal.message, true);
}

on("hello", () => {
  const options = {
    client: "browser",
    plays: false,
    alongside: true,
    several: true,
    seen: session.seen,
  };
  request("login", options).then(arrive, turnedAway);
});

on("lost", () => {
  showBanner("Connection lost. Reconnecting…");
  settle(new Refusal(OFFLINE));
});

on("bye", ({ why, text, reconnect }) => {
  if (reconnect) return;
  // The server keeps no stranger for long, and a revoked login leaves a stranger.
  if (!session.you || why === "logged_out") startAfresh();
  else showBanner(text || (FAREWELLS.get(why) ?? "The server has closed your connection."), true);
});
