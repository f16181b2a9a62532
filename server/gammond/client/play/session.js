/**
 * Who is logged in. The login lives in a cookie that scripts cannot read.
 *
 * Each connection ends up emitting "welcome" with the login's reply, "anonymous" or "banned".
 */

import { fill, find } from "../lib/dom.js";
import { request as callApi } from "../lib/request.js";
import { clearTab, load, save } from "../lib/storage.js";
import { _ } from "../lib/words.js";
import { button } from "./dialogs.js";
import { toast } from "./notices.js";
import { connect, disconnect, emit, lose, OFFLINE, on, Refusal, request } from "./socket.js";

/** @import { Player, Welcome } from "./protocol.js" */

const PASSING_TROUBLES = ["busy", "rate_limited", "server_full", "shutting_down", "unavailable"];
const FAREWELLS = new Map([
  ["replaced", _("You have logged in somewhere else.")],
  ["timed_out", _("You were away for a while.")],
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
/** Whether this tab is changing the cookie, which may close its connection. */
let changingCookie = false;
/** @type {{name: string, guest: boolean} | null} whose things are on the page */
let shown = null;
const otherTabs = new BroadcastChannel("gammond:login");

/**
 * Get the cookie, and come in with it.
 * @param {Record<string, unknown>} how an `action` and what it needs
 */
export async function enter(how) {
  await changeCookie(() => callApi("POST", "/session", how));
  startAfresh();
  await untilSettled();
}

/** Whoever wants to play without having logged in becomes a guest. */
export async function ensureLogin() {
  await untilSettled();
  if (!session.you) await enter({ action: "guest" });
}

/**
 * End the login, and begin again with a page that holds nothing of the user's.
 * @param {() => Promise<unknown>} call logs out, or deletes the account
 * @param {string} [farewell] shown on that page
 */
export async function leaveBy(call, farewell) {
  await changeCookie(call);
  forgetUser();
  save("farewell", farewell ?? null, "sessionStorage");
  loadBlankPage();
}

/** The cookie has changed, and the browser's tabs share it. */
export function tellOtherTabs() {
  otherTabs.postMessage(null);
}

/** @param {() => Promise<unknown>} call */
async function changeCookie(call) {
  changingCookie = true;
  try {
    await call();
  } finally {
    changingCookie = false;
  }
  tellOtherTabs();
}

function forgetUser() {
  clearTab();
  save("challenge", null);
}

function loadBlankPage() {
  disconnect();
  location.replace("/");
}

/**
 * A guest who registers or logs in is still the same person.
 * @param {typeof shown} before
 * @param {Player | undefined} now
 */
function hasLeft(before, now) {
  return !!before && (before.guest ? !now : before.name !== now?.name);
}

/** Connect as whoever the cookie now stands for. */
function startAfresh() {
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
  const banner = fill(
    find("#connection"),
    text,
    askFirst && button(_("Reconnect"), connect, "small"),
  );
  banner.hidden = text === null;
}

/** @param {Welcome | null} welcome */
function arrive(welcome) {
  const you = welcome?.you;
  if (hasLeft(shown ?? load("user", null, "sessionStorage"), you)) forgetUser();
  if (hasLeft(shown, you)) return loadBlankPage();
  shown = you ? { name: you.name, guest: you.guest } : null;
  save("user", shown, "sessionStorage");
  session.you = you ?? null;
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
  if (refusal.code === "banned") emit("banned");
  if (PASSING_TROUBLES.includes(refusal.code)) lose();
  else showBanner(refusal.message, true);
}

otherTabs.onmessage = startAfresh;

const leftWith = load("farewell", "", "sessionStorage");
save("farewell", null, "sessionStorage");
if (leftWith) toast(leftWith);

on("hello", () => {
  if (changingCookie) return lose(); // the old cookie may be revoked, and the new one on its way
  const options = {
    client: "browser",
    plays: false,
    alongside: true,
    several: true,
    variants: true,
    seen: session.seen,
  };
  request("login", options).then(arrive, turnedAway);
});

on("lost", () => {
  showBanner(_("Connection lost. Reconnecting…"));
  settle(new Refusal(OFFLINE));
});

on("bye", ({ why, text, translated = text, reconnect }) => {
  if (reconnect || changingCookie) return;
  // The server keeps no stranger for long, and a revoked login leaves a stranger.
  if (!session.you || why === "logged_out") startAfresh();
  else
    showBanner(
      translated || (FAREWELLS.get(why) ?? _("The server has closed your connection.")),
      true,
    );
});
