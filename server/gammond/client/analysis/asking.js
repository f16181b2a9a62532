/** Requests whose answers matter only while the position stays on the board. */

import { request, RequestFailed } from "../lib/request.js";

export class Asker {
  #latest = 0;

  /** Drop whatever answer is on its way. */
  forget() {
    this.#latest += 1;
  }

  /**
   * Only the latest question gets its answer, or its refusal.
   * @param {string} path
   * @param {(answer: any) => void} answered
   * @param {(failure: RequestFailed) => void} refused
   */
  async ask(path, answered, refused) {
    const number = ++this.#latest;
    const answer = await request("GET", path).catch(asFailure);
    if (number !== this.#latest) return;
    if (answer instanceof RequestFailed) refused(answer);
    else answered(answer);
  }
}

/** @param {unknown} error */
export function asFailure(error) {
  if (error instanceof RequestFailed) return error;
  throw error;
}

/**
 * Whoever has not logged in becomes a guest.
 * @param {string} path
 * @param {object} content
 */
export async function postAsMember(path, content) {
  if (!(await request("GET", "/session")).name)
    await request("POST", "/session", { action: "guest" });
  return request("POST", path, content);
}
