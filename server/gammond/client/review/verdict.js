/** What the engine makes of one step: its ranked options, any of which can go on the board. */

import { fill, html } from "../lib/dom.js";
import { _, decimal, isolated, pgettext, withNodes } from "../lib/words.js";
import { actionWords, capitalised, markSign, percent, signed } from "./report.js";

/** @import { Chances, Decision, Option } from "./report.js" */

const PLAYS = {
  best: _("Best play"),
  good: _("Good play"),
  doubtful: _("Doubtful play"),
  bad: _("Bad play"),
  very_bad: _("Very bad play"),
};
const CUBE_ACTIONS = {
  best: _("Best cube action"),
  good: _("Good cube action"),
  doubtful: _("Doubtful cube action"),
  bad: _("Bad cube action"),
  very_bad: _("Very bad cube action"),
};
const PLANS = new Map([
  ["race", pgettext("game plan", "Race")],
  ["prime", pgettext("game plan", "Prime")],
  ["attack", pgettext("game plan", "Attack")],
  ["anchor", pgettext("game plan", "Anchor")],
]);

/**
 * @param {Decision[]} decisions those of one step: a play may follow a decision not to double
 * @param {(option: Option | null) => void} preview null takes the play off the board again
 */
export function verdicts(decisions, preview) {
  const play = decisions.find(({ kind }) => kind === "play");
  const cube = decisions.find(({ kind }) => kind === "cube");
  const sections = play ? [playVerdict(play, preview)] : [];
  if (cube && (cube.mark || !play)) sections.unshift(cubeVerdict(cube));
  else if (cube?.counted) sections.push(cubeVerdict(cube));
  return sections;
}

/**
 * @param {Decision} decision
 * @param {(option: Option | null) => void} preview
 */
function playVerdict(decision, preview) {
  const chances = html("div", {}, fullChances(decision.chances));
  const buttons = decision.options.map((option) => {
    const onclick = () => {
      const pressed = button.ariaPressed !== "true";
      for (const other of buttons) other.ariaPressed = `${pressed && other === button}`;
      preview(pressed ? option : null);
      fill(chances, fullChances((pressed && option.chances) || decision.chances));
    };
    const attributes = { type: "button", "aria-pressed": "false", onclick };
    /** @type {HTMLButtonElement} */
    const button = html(
      "button",
      attributes,
      option.notation ? isolated(option.notation) : _("Cannot move"),
    );
    return button;
  });
  const rows = decision.options.map((option, rank) =>
    row(decision, option, buttons[rank], ...shortChances(option.chances ?? decision.chances)),
  );
  const luck = _("Luck {equity}", { equity: signed(decision.luck ?? 0) });
  return html(
    "section",
    {},
    heading(decision, decision.counted ? PLAYS : null, `${luck} · ${PLANS.get(decision.plan)}`),
    table(
      [
        pgettext("noun: a move", "Play"),
        _("Win %"),
        pgettext("gammons", "G %"),
        pgettext("the opponent's gammons", "Opp. G"),
        _("Equity"),
        _("Loss"),
      ],
      rows,
    ),
    chances,
  );
}

/** @param {Decision} decision */
function cubeVerdict(decision) {
  const rows = decision.options.map((option) =>
    row(decision, option, capitalised(actionWords(option.action ?? ""))),
  );
  const taken = decision.if_taken ?? null;
  const answer = taken === null ? "" : _("If taken {equity}", { equity: signed(taken) });
  return html(
    "section",
    {},
    heading(decision, CUBE_ACTIONS, answer),
    table([_("Cube"), _("Equity"), _("Loss")], rows),
    fullChances(decision.chances),
  );
}

/**
 * @param {Decision} decision
 * @param {typeof PLAYS | null} subject null when there was no choice
 * @param {string} aside
 */
function heading({ mark, loss }, subject, aside) {
  const title = subject ? subject[mark ?? (loss > 0 ? "good" : "best")] : _("No choice");
  return html(
    "header",
    {},
    html("h2", { class: mark ?? (subject ? "best" : "") }, title, mark && markSign(mark)),
    html("span", { class: "muted" }, aside),
  );
}

/**
 * @param {string[]} titles
 * @param {HTMLElement[]} rows
 */
function table(titles, rows) {
  const head = html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
}

/**
 * @param {Decision} decision
 * @param {Option} option
 * @param {Node | string} label
 * @param {string[]} figures
 */
function row(decision, option, label, ...figures) {
  const isBest = option === decision.options[0];
  const kind = isBest ? "best" : option.chosen ? (decision.mark ?? "") : "";
  // Plays that were dismissed at a glance rank below the others, whatever their figures say.
  const isRough = (option.depth ?? 0) < (decision.options[0].depth ?? 0);
  const loss = isBest ? "" : isolated(`${isRough ? "≈" : ""}${decimal(option.loss, 3)}`);
  return html(
    "tr",
    { class: isRough ? `${kind} rough` : kind, title: isRough && _("Judged at a glance") },
    html("th", { scope: "row" }, label, option.chosen && html("small", {}, _("played"))),
    ...figures.map((figure) => html("td", {}, figure)),
    html("td", {}, signed(option.equity)),
    html("td", { class: "loss" }, loss),
  );
}

/** @param {Chances} chances */
function shortChances({ win, win_gammon, lose_gammon }) {
  return [win, win_gammon, lose_gammon].map(percent);
}

/** @param {Chances} chances */
function fullChances({ win, win_gammon, win_backgammon, lose_gammon, lose_backgammon }) {
  /** @type {(verb: string, ...shares: number[]) => HTMLElement} */
  const side = (verb, all, gammon, backgammon) =>
    html(
      "span",
      {},
      ...withNodes(verb, {
        all: percent(all),
        gammon: percent(gammon),
        backgammon: percent(backgammon),
      }),
    );
  return html(
    "p",
    {
      class: "chances",
      title: _("Per cent, after the decision. G is gammons and BG backgammons."),
    },
    side(_("Win {all} (G {gammon} BG {backgammon})"), win, win_gammon, win_backgammon),
    side(_("Lose {all} (G {gammon} BG {backgammon})"), 1 - win, lose_gammon, lose_backgammon),
  );
}
