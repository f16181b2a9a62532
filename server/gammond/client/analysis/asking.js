/** Requests whose answers matter only while the position stays on the board. */

import { ensureSession, request, RequestFailed } from "../lib/request.js";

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
 * @param {string} path
 * @param {object} content
 */
export async function postWithSession(path, content) {
  await ensureSession();
  return request("POST", path, content);
}
