/** Calls to the REST API. */

import { _ } from "./words.js";

export class RequestFailed extends Error {
  /**
   * @param {string} message fit to show
   * @param {boolean} mayPass whether trying again later could work
   * @param {string} [code] the server's
   */
  constructor(message, mayPass, code) {
    super(message);
    this.mayPass = mayPass;
    this.code = code;
  }
}

/**
 * The JSON of the answer, if it has any; throws `RequestFailed`.
 * @param {string} method
 * @param {string} path under /api/v1
 * @param {object} [content] a file goes as it is, and anything else as JSON
 * @param {string} [charset] of a file
 */
export async function request(method, path, content, charset) {
  const fileType = `application/octet-stream${charset ? `; charset=${charset}` : ""}`;
  const isJson = content && !(content instanceof Blob);
  const response = await fetch(`/api/v1${path}`, {
    method,
    body: isJson ? JSON.stringify(content) : /** @type {Blob | undefined} */ (content),
    headers: {
      "Content-Type": content instanceof Blob ? fileType : "application/json",
      "Accept-Language": document.documentElement.lang,
    },
  }).catch(() => null);
  if (!response) throw new RequestFailed(_("The server cannot be reached."), true);
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const message =
    answer?.translated ??
    answer?.message ??
    _("The server answered with status {status}.", { status: response.status });
  throw new RequestFailed(message, response.status === 429 || response.status >= 500, answer?.code);
}

/** Whoever has not logged in becomes a guest. */
export async function ensureSession() {
  const { name } = await request("GET", "/session");
  if (!name) await request("POST", "/session", { action: "guest" });
}
