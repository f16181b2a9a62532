/** The page of the daily problem. */

import { html } from "../lib/dom.js";
import { plural } from "../lib/plural.js";
import { request, RequestFailed } from "../lib/request.js";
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
    loss.toFixed(3),
  ]);
  const count = plural(
    answered,
    "You are the first to answer.",
    `${answered} players have answered.`,
  );
  view.reveal(verdict, daily, html("p", {}, count), table(["Answer", "Players", "Loss"], rows));
}
