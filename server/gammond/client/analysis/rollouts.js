/** Starting the rollouts of the position on the board, and following them. */

import { fill, find, html } from "../lib/dom.js";
import { request } from "../lib/request.js";
import { _, isolated } from "../lib/words.js";
import { Asker, asFailure, postWithSession } from "./asking.js";
import { cubeTable, playTable, playWords } from "./tables.js";
import { query } from "./xgid.js";

/** @import { Cube, Play, Valued } from "./tables.js" */
/**
 * @typedef {object} Rollout
 * @property {number} id
 * @property {keyof typeof STATES} state
 * @property {boolean} truncated
 * @property {number} trials
 * @property {number} trials_done
 * @property {string | null} error
 * @property {{plays?: Valued[], cube?: Cube} | null} result
 */

const POLL_MS = 1500;
const PLAYS_OFFERED = 8;
const PLAYS_TICKED = 2;
const STATES = {
  queued: _("Waiting"),
  running: _("Running"),
  done: _("Done"),
  failed: _("Failed"),
  cancelled: _("Cancelled"),
};

const panel = find("#rollouts", HTMLDetailsElement);
const form = find("form", HTMLFormElement, panel);
const problem = find(".error", HTMLElement, form);
const list = find("#rollout-list");
const asker = new Asker();
let [xgid, timer] = ["", 0];

/**
 * @param {string} position empty while the board has none that can be analysed
 * @param {Play[]} [plays]
 */
export function offerRollouts(position, plays = []) {
  const boxes = plays
    .filter((play, rank) => play.notation && (rank < PLAYS_OFFERED || play.chosen))
    .map(({ notation, chosen }, rank) => {
      const box = {
        type: "checkbox",
        name: "play",
        value: notation,
        checked: rank < PLAYS_TICKED || chosen,
      };
      return html("label", { class: "check" }, html("input", box), isolated(notation));
    });
  fill(
    find("#candidates"),
    boxes.length > 0 && html("legend", {}, _("Up to five plays")),
    ...boxes,
  );
  form.hidden = !position;
  if (position === xgid) return;
  xgid = position;
  fill(problem);
  fill(list);
  refresh();
}

function refresh() {
  clearTimeout(timer);
  asker.forget();
  if (!xgid || !panel.open) return;
  const again = () => (timer = setTimeout(refresh, POLL_MS));
  asker.ask(
    `/rollouts${query(xgid)}`,
    (/** @type {{rollouts: Rollout[]}} */ { rollouts }) => {
      const focused = list.contains(document.activeElement) && document.activeElement?.id;
      fill(list, ...rollouts.map(article));
      if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
      if (rollouts.some(isPending)) again();
    },
    (failure) => failure.mayPass && again(), // a stranger is refused, and has none
  );
}

/** @param {Rollout} rollout */
function isPending({ state }) {
  return state === "queued" || state === "running";
}

/** @param {Rollout} rollout */
function article(rollout) {
  const { id, state, trials, trials_done: done, result } = rollout;
  const title = rollout.truncated
    ? _("Truncated, {done} of {trials} trials", { done, trials })
    : _("To the end, {done} of {trials} trials", { done, trials });
  const cancel = {
    id: `cancel-${id}`,
    type: "button",
    class: "small",
    onclick: () => act(request("DELETE", `/rollouts/${id}`)),
  };
  return html(
    "article",
    {},
    html(
      "header",
      {},
      html("h3", {}, title),
      html("span", { class: "badge" }, STATES[state]),
      isPending(rollout) && html("button", cancel, _("Cancel")),
    ),
    isPending(rollout) && html("progress", { value: done, max: trials, "aria-label": title }),
    rollout.error && html("p", { class: "error" }, rollout.error),
    result?.cube && cubeTable(result.cube),
    result?.plays && playTable(result.plays, playWords),
    result && html("p", { class: "muted small" }, _("± gives the 95% confidence interval.")),
  );
}

/** @param {Promise<unknown>} change */
async function act(change) {
  fill(problem);
  await change.catch((error) => fill(problem, asFailure(error).message));
  refresh();
}

panel.addEventListener("toggle", refresh);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const values = new FormData(form);
  const size = { trials: Number(values.get("trials")), truncated: values.get("kind") !== "full" };
  act(postWithSession("/rollouts", { xgid, plays: values.getAll("play"), ...size }));
});
