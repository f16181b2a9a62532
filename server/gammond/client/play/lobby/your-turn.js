/** The top of the home page: the user's correspondence matches. */

import { Board } from "../../board/board.js";
import { layoutOf } from "../../board/position.js";
import { variantWords } from "../../board/variant-names.js";
import { dayOf } from "../../lib/day-and-time.js";
import { fill, find, html } from "../../lib/dom.js";
import { timeSpan } from "../../lib/from-now.js";
import { _, ngettext, scoreLine } from "../../lib/words.js";
import { button, checkbox } from "../dialogs.js";
import { playerLink } from "../names.js";
import { toast } from "../notices.js";
import { session } from "../session.js";
import { setOnServer } from "../settings.js";
import { on } from "../socket.js";
import { openHoliday } from "./holiday.js";
import { row, showList } from "./listing.js";

/** @import { ListedMatch } from "../protocol.js" */

/** The less urgent turns beyond these get no board. */
const MOST_BOARDS = 12;
const URGENT_SECONDS = 6 * 3600;
const REDRAW_MS = 60_000;
const TASKS = {
  roll: _("Roll or double"),
  move: _("Your move"),
  choose: _("Name a doublet"),
  double: _("Take or pass"),
  resignation: _("A resignation is offered"),
};

const title = html("h2", { id: "your-turn-title" });
const waitingTitle = html("summary");
const waiting = html(
  "details",
  {},
  waitingTitle,
  html("section", {}, html("ul", { id: "their-turn", class: "listing" })),
);
const holiday = button("", openHoliday, "small");
const bearOff = checkbox(_("Bear off for me once contact is over"), {
  onchange: ({ target }) => setOnServer("autobearoff", target),
});
const section = fill(
  find("#your-turn"),
  title,
  html("section", {}, html("ul", { id: "turn-boards" })),
  html("section", {}, html("ul", { id: "more-turns", class: "listing" })),
  waiting,
  html("div", { class: "turn-options" }, bearOff, holiday),
);
/** @type {Map<number, Board>} by match, since a board listens to the page for good */
const boards = new Map();
/** @type {ListedMatch[]} */
let shown = [];

document.head.append(html("link", { rel: "stylesheet", href: "/static/css/your-turn.css" }));
setInterval(() => showTurns(shown), REDRAW_MS);

on("correspondence_over", ({ listed: { seat, opponent, match }, state: { outcome } }) => {
  if (location.hash === `#match=${match}`) return; // its table says so
  if (outcome.winner === null) toast(_("Your match against {opponent} is void.", { opponent }));
  else if (outcome.winner === seat)
    toast(_("You have won your match against {opponent}.", { opponent }));
  else toast(_("You have lost your match against {opponent}.", { opponent }));
});

/** @param {ListedMatch[]} matches */
export function showTurns(matches) {
  shown = matches;
  section.hidden = !matches.length;
  if (find("#lobby").hidden) return;
  const described = matches.map((match) => ({ ...match, time: timeWords(match) }));
  const yours = described.filter(({ your_turn }) => your_turn);
  const theirs = described.filter(({ your_turn }) => !your_turn);
  title.textContent = yours.length
    ? _("Your turn ({count})", { count: yours.length })
    : _("No match waits for you");
  showList("turn-boards", yours.slice(0, MOST_BOARDS), tile);
  showList("more-turns", yours.slice(MOST_BOARDS), matchRow);
  showList("their-turn", theirs, matchRow);
  waiting.hidden = !theirs.length;
  waitingTitle.textContent = ngettext(
    "{number} match waits for your opponent",
    "{number} matches wait for your opponents",
    theirs.length,
  );
  const until = matches[0]?.holidays[matches[0].seat];
  holiday.textContent = until
    ? _("On holiday until {day}", { day: dayOf(until) })
    : _("Take a holiday");
  find("input", HTMLInputElement, bearOff).checked = !!session.preferences.autobearoff;
}

/** @param {ListedMatch & {time: string}} listed */
function tile(listed) {
  const { match, seat, dice, cube, terms, opponent, decision, time } = listed;
  const host = html("div", { "aria-hidden": "true" });
  const small = boards.get(match) ?? new Board(host);
  boards.set(match, small);
  host.append(small.element);
  const offered = decision === "double" && { ...cube, value: 2 * cube.value, offeredTo: seat };
  small.show({
    ...layoutOf(listed),
    near: seat,
    dice: decision === "move" && dice ? { seat, values: dice } : null,
    cube: terms.cube && terms.length > 1 ? offered || cube : null,
  });
  const isUrgent = !listed.holidays[seat] && secondsLeft(listed) < URGENT_SECONDS;
  const link = html(
    "a",
    { href: `#match=${match}` },
    host,
    html("strong", {}, opponent),
    html("span", { class: "small" }, `${TASKS[decision]} · ${scoreWords(listed)}`),
    html("span", { class: isUrgent ? "small error" : "small muted" }, time),
  );
  return html("li", {}, link);
}

/** @param {ListedMatch & {time: string}} listed */
function matchRow(listed) {
  const { match, opponent, time } = listed;
  const label = _("Open your match against {opponent}", { opponent });
  const link = { class: "button small", href: `#match=${match}`, "aria-label": label };
  return row(
    null,
    [playerLink(opponent)],
    `${scoreWords(listed)} · ${time}`,
    html("a", link, _("Open")),
  );
}

/** @param {ListedMatch} listed */
function scoreWords({ score, seat, terms, variant }) {
  const standing = _("{score} to {length}", {
    score: scoreLine(score[seat], score[1 - seat]),
    length: terms.length,
  });
  return [variantWords(terms.variant, variant), standing].filter(Boolean).join(" · ");
}

/** @param {ListedMatch} listed */
function timeWords(listed) {
  const until = listed.holidays[listed.awaited];
  if (until) return _("On holiday until {day}", { day: dayOf(until) });
  // Translators: the time is words, such as "1 day 3 hours", so no verb can agree with it.
  return _("{time} left", { time: timeSpan(secondsLeft(listed), "long") });
}

/** @param {ListedMatch} listed */
function secondsLeft({ deadline }) {
  return Math.max(0, (Date.parse(deadline) - Date.now()) / 1000);
}
