/** The practice page: one card after another, and the saved positions. */

import { fill, find, html } from "../lib/dom.js";
import { dayAndTime } from "../lib/day-and-time.js";
import { request, RequestFailed } from "../lib/request.js";
import { _, ngettext } from "../lib/words.js";
import { ensureAccount, ProblemView } from "./problem.js";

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
      nextButton(_("Next card")),
      html(
        "span",
        { class: "muted small" },
        _("Comes back: {time}", { time: dayAndTime(verdict.due) }),
      ),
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
    if (!confirm(_("Delete this position and its note?"))) return;
    changeSaved("DELETE", `/practice/${button.getAttribute("data-card")}`);
  });
}

if (find("#practice").hasAttribute("data-logged-in")) showNext();
else {
  view.notice(
    html("p", {}, _("Your errors become cards that come back until you know them.")),
    html("p", {}, _("With no matches yet, you begin with the opening rolls.")),
    html("p", {}, nextButton(_("Start as a guest"))),
  );
}

async function showNext() {
  const asked = ++lastAsked;
  try {
    await ensureAccount();
    const next = await request("GET", `/practice/next?${chosenFilters()}`);
    if (asked !== lastAsked) return;
    card = next;
    fill(
      find("#due"),
      next.due > 0 && ngettext("{number} card due", "{number} cards due", next.due),
    );
    if (next.id !== null) return view.ask(next.diagram);
    const words = next.next_due
      ? _("You are done for now. Next card: {time}.", { time: dayAndTime(next.next_due) })
      : _("There are no such cards yet. Errors in your analysed matches become cards.");
    view.notice(html("p", {}, words), html("p", {}, nextButton(_("Look again"))));
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    view.notice(
      html("p", { class: "error" }, error.message),
      html("p", {}, nextButton(_("Try again"))),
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
