/**
 * The websocket: requests with their replies, and coming back after it is lost.
 *
 * Listeners hear the server's messages by type, and whatever the page's own parts `emit`:
 * "lost" from here, "welcome", "anonymous" and "banned" from session.js, "inviting",
 * "leave_table", "missed_result".
 */

import { _ } from "../lib/words.js";

const RETRY_MS = { first: 250, most: 5000 };
const { lang } = document.documentElement;
const QUERY = lang === "en" ? "" : `?lang=${lang}`;
const PING_EVERY_MS = 20_000;
const PING_PATIENCE_MS = 6000;

export class Refusal extends Error {
  /** @param {{code: string, message: string, translated?: string}} problem */
  constructor({ code, message, translated }) {
    super(translated ?? message);
    this.code = code;
  }
}

export const OFFLINE = {
  code: "offline",
  message: _("The server is out of reach. Try again soon."),
};

/** @type {Map<string, ((message: any) => unknown)[]>} */
const listeners = new Map();
/** @type {Map<number, {resolve: (reply: any) => void, reject: (refusal: Refusal) => void}>} */
const unanswered = new Map();
/** @type {WebSocket | null} */
let socket = null;
let lastId = 0;
let wanted = false;
let retryMs = RETRY_MS.first;
/** @type {number | undefined} */
let retry;

/**
 * @param {string} type
 * @param {(message: any) => unknown} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/**
 * @param {string} type
 * @param {unknown} [message]
 */
export function emit(type, message) {
  for (const listener of listeners.get(type) ?? []) listener(message);
}

/**
 * @param {string} type
 * @param {object} [fields]
 * @returns {Promise<any>} the `ok` reply; rejects with a `Refusal`
 */
export function request(type, fields = {}) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw new Refusal(OFFLINE);
    unanswered.set(++lastId, { resolve, reject });
    socket.send(JSON.stringify({ ...fields, type, id: lastId }));
  });
}

/**
 * However often the result is called while `load` is under way, that causes one more `load`.
 * @param {() => Promise<void>} load
 */
export function coalesced(load) {
  let [isLoading, isOutdated] = [false, false];
  return async () => {
    isOutdated = true;
    if (isLoading) return;
    isLoading = true;
    try {
      while (isOutdated) {
        isOutdated = false;
        await load();
      }
    } finally {
      isLoading = false;
    }
  };
}

/** Open a new connection in place of any other, and keep one open from now on. */
export function connect() {
  abandon();
  wanted = true;
  socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws${QUERY}`);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = lose;
}

/** Close the connection, until the next `connect`. */
export function disconnect() {
  wanted = false;
  abandon();
}

/** @param {any} message */
function receive(message) {
  const asker = unanswered.get(message.id);
  if (!asker) return emit(message.type, message);
  unanswered.delete(message.id);
  if (message.type === "error") return asker.reject(new Refusal(message));
  retryMs = RETRY_MS.first;
  asker.resolve(message);
}

function abandon() {
  clearTimeout(retry);
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = null;
  for (const { reject } of unanswered.values()) reject(new Refusal(OFFLINE));
  unanswered.clear();
}

/** Give this connection up, and try another after a pause. */
export function lose() {
  abandon();
  // At random, so that a restarted server does not meet everyone at once.
  retry = setTimeout(connect, retryMs * (0.5 + Math.random()));
  retryMs = Math.min(2 * retryMs, RETRY_MS.most);
  emit("lost");
}

/** After a sleep or a change of network, a socket can look open and be dead. */
function probe() {
  if (!wanted || document.hidden) return;
  if (!socket) return connect();
  const probed = socket;
  const verdict = setTimeout(() => socket === probed && lose(), PING_PATIENCE_MS);
  const alive = () => clearTimeout(verdict);
  if (socket.readyState === WebSocket.OPEN) request("ping").then(alive, alive);
  else socket.addEventListener("open", alive);
}

setInterval(probe, PING_EVERY_MS);
addEventListener("online", probe);
document.addEventListener("visibilitychange", probe);
