/** The page of the daily problem. */

import { html } from "../lib/dom.js";
import { request, RequestFailed } from "../lib/request.js";
import { _, decimal, ngettext, pgettext } from "../lib/words.js";
import { ensureAccount, ProblemView } from "./problem.js";
import { answerLabel, table } from "./words.js";

/** @import { Diagram, Verdict } from "./words.js" */
/**
 * @typedef {object} Daily
 * @property {string} day
 * @property {string} xgid
 * @property {Diagram} diagram
 * @property {number} answered
 * @property {Verdict | null} verdict
 * @property {number | null} match
 * @property {{answer: string, loss: number, players: number}[]} answers
 */

let day = "";

const view = new ProblemView(async (answer) => {
  await ensureAccount();
  show(await request("POST", "/daily", { ...answer, day }));
});

try {
  show(await request("GET", "/daily"));
} catch (error) {
  if (!(error instanceof RequestFailed)) throw error;
  view.notice(html("p", { class: "error" }, error.message));
}

/** @param {Daily} daily */
function show(daily) {
  const { verdict, answered, answers } = daily;
  day = daily.day;
  view.ask(daily.diagram);
  if (!verdict) return;
  const rows = answers.map(({ answer, loss, players }) => [
    answerLabel(answer),
    `${Math.round((100 * players) / answered)}%`,
    decimal(loss, 3),
  ]);
  const count =
    answered === 1
      ? _("You are the first to answer.")
      : ngettext("{number} player has answered.", "{number} players have answered.", answered);
  view.reveal(
    verdict,
    daily,
    html("p", {}, count),
    table([pgettext("given to a problem", "Answer"), _("Players"), _("Loss")], rows),
  );
}
