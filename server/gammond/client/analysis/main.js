/** The analysis board: keeps the board, the answers and the address on one position. */

import { pointName } from "../board/position.js";
import { fill, find, html } from "../lib/dom.js";
import { request } from "../lib/request.js";
import { _, decimal } from "../lib/words.js";
import { announce } from "../play/notices.js";
import { Mover } from "../play/table/mover.js";
import { Turn } from "../play/table/turn.js";
import { control } from "../review/controls.js";
import { Asker, asFailure } from "./asking.js";
import { board, draw, question } from "./diagram.js";
import { Editor } from "./editor.js";
import { Line } from "./line.js";
import { offerRollouts } from "./rollouts.js";
import { showSettings, watchSettings } from "./settings.js";
import { showSharing } from "./sharing.js";
import {
  chancesTable,
  cubeTable,
  cubeWords,
  playTable,
  playWords,
  raceTable,
  rollTable,
} from "./tables.js";
import { canShow, diceOf, format, parse, query } from "./xgid.js";

/** @import { Analysis, Play } from "./tables.js" */

/** Setting up a position takes many taps, and only the last needs an answer. */
const EDITING_PAUSE_MS = 500;
const PAUSE_MS = 60;
const PLAYS_SHOWN = 8;

const [options, problem, deeper] = ["#options", "#problem", "#deeper"].map((each) => find(each));
const rolls = find("#rolls", HTMLDetailsElement);
const [tryForm, pasteForm] = ["#try", "#paste"].map((each) => find(each, HTMLFormElement));
const askers = { analysis: new Asker(), details: new Asker(), rolls: new Asker() };
const line = new Line(showPosition);
const editor = new Editor(board, (sides) => line.begin(format({ ...setup(), sides })));
const mover = new Mover(board, find("#cursor"), {
  changed: checkerMoved,
  diceTapped: () => mover.swapDice(),
});
const setup = () => parse(line.xgid);

let [near, timer, effort, tried] = [0, 0, "quick", ""];
/** @type {Play | null} the play that is shown on the board */
let shown = null;
/** @type {Analysis | null} */
let analysis = null;

function showPosition() {
  [analysis, shown, effort, tried] = [null, null, "quick", ""];
  for (const asker of Object.values(askers)) asker.forget();
  mover.begin(null);
  redraw(!editor.active);
  showSettings(setup());
  showSharing(line.xgid);
  offerRollouts("");
  fill(find("#question"), question(setup()));
  for (const part of [options, problem, find("#rolls div")]) fill(part);
  find("#race").hidden = deeper.hidden = tryForm.hidden = true;
  clearTimeout(timer);
  timer = setTimeout(askAll, editor.active ? EDITING_PAUSE_MS : PAUSE_MS);
}

function redraw(animate = false) {
  const [{ turn }, now] = [mover, setup()];
  const isMoving = turn?.played.length;
  const arrows =
    shown && !isMoving
      ? [
          {
            seat: now.turn,
            steps: shown.steps,
            kind: shown.loss ? undefined : /** @type {const} */ ("best"),
          },
        ]
      : [];
  const moving = turn && {
    sides: turn.layout.sides,
    dice: turn.dice,
    marks: isMoving || !shown || find("#cursor").matches(":focus-within") ? mover.marks : [],
  };
  draw(now, near, { arrows, ...moving }, animate);
  editor.show(now.sides, near);
}

function askAll() {
  history.replaceState(null, "", query(line.xgid));
  askAnalysis();
  askRolls();
  askers.details.ask(`/positions/details${query(line.xgid)}`, showDetails, () => {});
}

function askAnalysis() {
  const more = new URLSearchParams(tried ? { effort, play: tried } : { effort });
  options.ariaBusy = deeper.ariaDisabled = "true";
  askers.analysis.ask(
    `/positions/analysis${query(line.xgid)}&${more}`,
    showAnalysis,
    ({ message }) => {
      [options.ariaBusy, deeper.ariaDisabled, tried] = [null, null, ""];
      fill(problem, message);
    },
  );
}

function askRolls() {
  if (!rolls.open) return;
  const host = find("#rolls div");
  askers.rolls.ask(
    `/positions/rolls${query(line.xgid)}`,
    (answer) => fill(host, rollTable(answer.rolls, roll)),
    ({ message }) => fill(host, message),
  );
}

/** @param {{gnu_id: string, race: Parameters<typeof raceTable>[0] | null, steps: any[][][]}} details */
function showDetails({ gnu_id, race, steps }) {
  showSharing(line.xgid, gnu_id);
  find("#race").hidden = !race;
  fill(find("#race div"), race && raceTable(race));
  const [now, dice] = [setup(), diceOf(setup())];
  if (!dice || editor.active) return;
  const graph = steps.map((node) =>
    node.map(([from, to, die, hit, next]) => ({ from, to, die, hit, next })),
  );
  mover.begin(new Turn({ sides: now.sides }, now.turn, dice, graph));
  redraw();
}

/** @param {Analysis} answer */
function showAnalysis(answer) {
  analysis = answer;
  options.ariaBusy = deeper.ariaDisabled = null;
  fill(problem);
  fill(deeper, effort === "deep" ? _("Two rolls deep") : _("Look deeper"));
  [deeper.hidden, deeper.ariaDisabled, tryForm.hidden] = [
    false,
    `${effort === "deep"}`,
    !answer.plays,
  ];
  offerRollouts(line.xgid, answer.plays);
  if (answer.cube) {
    fill(options, cubeTable(answer.cube));
    announce(`${question(setup())}. ${cubeWords(answer.cube)}.`);
  } else if (answer.plays) {
    const own = answer.plays.find(({ chosen }) => chosen);
    showPlays(answer.plays, own ?? answer.plays[0]);
    const best = playWords(answer.plays[0]);
    announce(
      own
        ? _("Your play loses {loss}. The best is {best}.", { loss: decimal(own.loss, 3), best })
        : _("{question}. The best is {best}.", { question: question(setup()), best }),
    );
  }
}

/**
 * @param {Play[]} plays
 * @param {Play} picked
 */
function showPlays(plays, picked) {
  shown = picked;
  const hadFocus = options.contains(document.activeElement);
  const label = (/** @type {Play} */ play) => {
    const onclick = () => {
      takeBack();
      showPlays(plays, play);
    };
    const attributes = {
      type: "button",
      class: "quiet",
      "aria-pressed": `${play === picked}`,
      onclick,
    };
    return html(
      "button",
      attributes,
      playWords(play),
      play.chosen && html("small", { class: "badge" }, _("yours")),
    );
  };
  const listed = plays.filter((play, rank) => rank < PLAYS_SHOWN || play.chosen);
  const onward =
    picked.xgid &&
    html(
      "button",
      { type: "button", class: "small", onclick: makePlay },
      _("Play {notation}", { notation: playWords(picked) }),
    );
  fill(options, playTable(listed, label), chancesTable(picked.chances), html("p", {}, onward));
  if (hadFocus) find("[aria-pressed=true]", HTMLElement, options).focus();
  redraw();
}

function takeBack() {
  while (mover.turn?.played.length) mover.turn.undo();
  mover.begin(mover.turn);
}

/** @param {boolean} animate */
function checkerMoved(animate) {
  redraw(animate);
  const { turn } = mover;
  if (!turn?.complete || !turn.played.length) return;
  const play = turn.steps.map((step) => step.map(pointName).join("/")).join(" ");
  if (play === tried) return;
  tried = play;
  askAnalysis();
}

function makePlay() {
  if (!shown?.xgid) return;
  if (options.contains(document.activeElement)) find("#next").focus({ preventScroll: true });
  line.add(shown.xgid, playWords(shown));
}

/** @param {number[]} [dice] */
function roll(dice = [0, 0].map(() => 1 + Math.floor(6 * Math.random()))) {
  const [now, sorted] = [setup(), dice.toSorted().reverse()];
  const taken = now.dice === "D" && { power: now.power + 1, owner: now.turn ? 1 : -1 };
  line.add(format({ ...now, ...taken, dice: sorted.join("") }), sorted.join("-"));
}

/** @param {string} xgid */
function load(xgid) {
  near = parse(xgid).turn;
  line.begin(xgid);
}

/** @param {string} text */
async function paste(text) {
  try {
    load((await request("POST", "/positions/reading", { text })).xgid);
    pasteForm.reset();
  } catch (error) {
    fill(problem, asFailure(error).message).scrollIntoView({ block: "nearest" });
  }
}

control("#flip", () => {
  near = 1 - near;
  redraw();
});
control("#previous", () => {
  if (mover.turn?.played.length) mover.undo();
  else line.step(-1);
});
control("#next", () => {
  const hasPicked = shown && (shown.chosen || shown !== analysis?.plays?.[0]);
  if (!hasPicked && line.step(1)) return;
  if (analysis?.plays) makePlay();
  else if (analysis) roll();
});
control("#roll", () => roll());
control("#edit", () => {
  editor.toggle();
  showPosition();
});
deeper.addEventListener("click", () => {
  if (deeper.ariaDisabled === "true") return;
  effort = "deep";
  askAnalysis();
});
rolls.addEventListener("toggle", askRolls);
watchSettings(setup, (changed) => {
  const dice = diceOf(changed);
  if (dice && changed.dice !== setup().dice) line.add(format(changed), dice.join("-"));
  else line.begin(format(changed));
});
tryForm.addEventListener("submit", (event) => {
  event.preventDefault();
  takeBack();
  tried = `${new FormData(tryForm).get("play")}`;
  askAnalysis();
});
pasteForm.addEventListener("submit", (event) => {
  event.preventDefault();
  paste(`${new FormData(pasteForm).get("text")}`);
});
document.addEventListener("paste", ({ target, clipboardData }) => {
  if (!(target instanceof HTMLInputElement)) paste(clipboardData?.getData("text") ?? "");
});

const { xgid = "", refusal } = find("#study").dataset;
const asked = new URLSearchParams(location.search).get("xgid") ?? "";
const canMend = refusal && canShow(asked);
load(canMend ? asked : xgid);
if (refusal && !canMend) {
  clearTimeout(timer);
  fill(problem, refusal);
}
