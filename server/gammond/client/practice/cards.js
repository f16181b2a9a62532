/** The practice page: one card after another, and the saved positions. */

import { fill, find, html } from "../lib/dom.js";
import { plural } from "../lib/plural.js";
import { request, RequestFailed } from "../lib/request.js";
import { ensureAccount, ProblemView } from "./problem.js";

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const filters = find("#filters", HTMLFormElement);

let card = { id: 0, xgid: "" };
let lastAsked = 0;

const view = new ProblemView(async (answer) => {
  const answered = card;
  const verdict = await request("POST", `/practice/${answered.id}`, answer);
  if (card !== answered) return;
  view.reveal(
    verdict,
    { xgid: card.xgid, match: verdict.match },
    html(
      "p",
      { class: "row" },
      nextButton("Next card"),
      html("span", { class: "muted small" }, `Back on ${MOMENT.format(new Date(verdict.due))}`),
    ),
    verdict.note && html("p", { class: "banner" }, verdict.note),
  );
});

filters.addEventListener("change", () => {
  history.replaceState(null, "", `?${chosenFilters()}`);
  showNext();
});

document.querySelector("#save")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const position = Object.fromEntries(new FormData(find("#save", HTMLFormElement)));
  changeSaved("POST", "/practice/positions", position);
});

for (const button of document.querySelectorAll("#saved [data-card]")) {
  button.addEventListener("click", () => {
    if (!confirm("Delete this position and its note?")) return;
    changeSaved("DELETE", `/practice/${button.getAttribute("data-card")}`);
  });
}

if (find("#practice").hasAttribute("data-logged-in")) showNext();
else {
  view.notice(
    html("p", {}, "Your errors become cards that come back until you know them."),
    html("p", {}, "With no matches yet, you begin with the opening rolls."),
    html("p", {}, nextButton("Start as a guest")),
  );
}

async function showNext() {
  const asked = ++lastAsked;
  try {
    await ensureAccount();
    const next = await request("GET", `/practice/next?${chosenFilters()}`);
    if (asked !== lastAsked) return;
    card = next;
    fill(find("#due"), next.due > 0 && plural(next.due, "1 card due", `${next.due} cards due`));
    if (next.id !== null) return view.ask(next.diagram);
    const words = next.next_due
      ? `You are done for now. The next card comes back on ${MOMENT.format(new Date(next.next_due))}.`
      : "There are no such cards yet. Errors in your analysed matches become cards.";
    view.notice(html("p", {}, words), html("p", {}, nextButton("Look again")));
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    view.notice(
      html("p", { class: "error" }, error.message),
      html("p", {}, nextButton("Try again")),
    );
  }
}

/** @param {string} label */
function nextButton(label) {
  const onclick = () => showNext().then(() => view.focus());
  return html("button", { type: "button", class: "primary", onclick }, label);
}

function chosenFilters() {
  const chosen = [...new FormData(filters)].filter(([, value]) => value);
  return new URLSearchParams(chosen.map(([name, value]) => [name, `${value}`]));
}

/**
 * The server draws the list, so the page is loaded again.
 * @param {string} method
 * @param {string} path
 * @param {object} [content]
 */
async function changeSaved(method, path, content) {
  try {
    await request(method, path, content);
    location.reload();
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    fill(find("#save-error"), error.message).hidden = false;
  }
}
