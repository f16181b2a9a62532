/** What the engine makes of one step: its ranked options, any of which can go on the board. */

import { fill, html } from "../lib/dom.js";
import { capitalised, MARKS, markSign, percent, signed } from "./report.js";

/** @import { Chances, Decision, Option } from "./report.js" */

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
    const button = html("button", attributes, option.notation || "Cannot move");
    return button;
  });
  const rows = decision.options.map((option, rank) =>
    row(decision, option, buttons[rank], ...shortChances(option.chances ?? decision.chances)),
  );
  const luck = `Luck ${signed(decision.luck ?? 0)}`;
  return html(
    "section",
    {},
    heading(decision, decision.counted ? "play" : null, `${luck} · ${capitalised(decision.plan)}`),
    table(["Play", "Win %", "G %", "Opp. G", "Equity", "Loss"], rows),
    chances,
  );
}

/** @param {Decision} decision */
function cubeVerdict(decision) {
  const rows = decision.options.map((option) =>
    row(decision, option, capitalised(option.action?.replace("_", " ") ?? "")),
  );
  const taken = decision.if_taken ?? null;
  const answer = taken === null ? "" : `If taken ${signed(taken)}`;
  return html(
    "section",
    {},
    heading(decision, "cube action", answer),
    table(["Cube", "Equity", "Loss"], rows),
    fullChances(decision.chances),
  );
}

/**
 * @param {Decision} decision
 * @param {string | null} subject null when there was no choice
 * @param {string} aside
 */
function heading({ mark, loss }, subject, aside) {
  const quality = mark ? MARKS[mark].words : loss > 0 ? "Good" : "Best";
  const title = subject ? `${quality} ${subject}` : "No choice";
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
  const loss = isBest ? "" : `${isRough ? "≈" : ""}${option.loss.toFixed(3)}`;
  return html(
    "tr",
    { class: isRough ? `${kind} rough` : kind, title: isRough && "Judged at a glance" },
    html("th", { scope: "row" }, label, option.chosen && html("small", {}, "played")),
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
    html("span", {}, `${verb} ${percent(all)} (G ${percent(gammon)} BG ${percent(backgammon)})`);
  return html(
    "p",
    { class: "chances", title: "Per cent, after the decision. G is gammons and BG backgammons." },
    side("Win", win, win_gammon, win_backgammon),
    side("Lose", 1 - win, lose_gammon, lose_backgammon),
  );
}
