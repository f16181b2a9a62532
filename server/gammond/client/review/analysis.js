/** Asking for a match's analysis, and waiting for it. */

import { find } from "../lib/dom.js";
import { ensureSession, request, RequestFailed } from "../lib/request.js";
import { _ } from "../lib/words.js";

/** @import { Report } from "./report.js" */

/**
 * @typedef {object} Job
 * @property {"queued" | "running" | "done" | "failed" | null} state
 * @property {number} progress
 * @property {string | null} error
 * @property {Report | null} analysis
 */

const POLL_MS = 500;
const RETRY_MS = 3000;

/**
 * Runs the panel that offers an analysis.
 * @param {HTMLElement} panel
 * @param {number} match
 * @param {(report: Report) => void} onReport
 */
export function offerAnalysis(panel, match, onReport) {
  const url = `/matches/${match}/analysis`;
  const button = find("button", HTMLButtonElement, panel);
  const bar = find("progress", HTMLProgressElement, panel);
  const status = find("[role=status]", HTMLElement, panel);

  /**
   * @param {string} text
   * @param {boolean} working
   */
  function say(text, working) {
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("error", !working);
    button.hidden = working;
    bar.hidden = !working;
  }

  async function follow() {
    try {
      /** @type {Job} */
      const { state, progress, error, analysis } = await request("GET", url);
      if (analysis) return onReport(analysis);
      if (state === "failed" || !state)
        return say(_("The analysis failed. {cause}", { cause: error ?? "" }), false);
      say(state === "queued" ? _("Waiting for the engine…") : _("Analysing every decision…"), true);
      bar.value = progress;
      setTimeout(follow, POLL_MS);
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      say(
        error.mayPass ? _("{cause} Trying again…", { cause: error.message }) : error.message,
        error.mayPass,
      );
      if (error.mayPass) setTimeout(follow, RETRY_MS);
    }
  }

  async function start() {
    say(_("Asking for an analysis…"), true);
    try {
      await ensureSession();
      await request("POST", url);
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      return say(error.message, false);
    }
    await follow();
  }

  button.addEventListener("click", () => {
    panel.parentElement?.focus(); // the button is about to be hidden
    start();
  });
  if (panel.dataset.asked) {
    say(_("Fetching the analysis…"), true);
    follow();
  } else if (location.hash === "#analyse" && document.referrer.startsWith(`${location.origin}/`)) {
    start(); // only from our own pages, since it spends the user's quota
  }
}
