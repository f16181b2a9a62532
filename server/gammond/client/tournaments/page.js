/** A tournament's page: it keeps itself up to date, and carries out what its buttons ask. */

import { fill, find, html } from "../lib/dom.js";
import { request } from "../lib/request.js";
import { load, save } from "../lib/storage.js";
import { _ } from "../lib/words.js";
import { localiseDates } from "../review/dates.js";
import { checkDraw, enter, forgetEntry } from "./draw.js";
import { attempt, showWhatApplies, valuesOf } from "./forms.js";
import { patch } from "./patch.js";

const POLL_MS = 2500;
const QUIET_POLL_MS = 15_000;

const page = find("#tournament");
const id = Number(page.dataset.id);
const query = page.dataset.query ?? "";
const path = `/tournaments/${id}`;
let latestAsked = 0;

/** @type {Record<string, (button: HTMLElement) => Promise<unknown>>} */
const ACTIONS = {
  enter: () => enter(id, query),
  withdraw: () => request("DELETE", `${path}/entries`).then(() => forgetEntry(id)),
  start: () => request("POST", `${path}/start`),
  pause: () => rule({ act: "pause" }),
  resume: () => rule({ act: "resume" }),
  cancel: () => rule({ act: "cancel" }),
  async share(button) {
    const link = location.origin + button.dataset.link;
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    find("#answer").textContent = copied ? _("The link is copied.") : link;
  },
  async check() {
    find("#draw-check").textContent = await checkDraw(await request("GET", path + query));
  },
};

page.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-do]");
  if (!(button instanceof HTMLElement)) return;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
  attempt(button, () => ACTIONS[button.dataset.do ?? ""](button).then(refresh), find("#answer"));
});

page.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { hours = 0, minutes = 0, ...values } = valuesOf(form, event.submitter);
  const seconds = 3600 * Number(hours) + 60 * Number(minutes);
  attempt(form, async () => {
    if (form.id === "say") await request("POST", `${path}/chat${query}`, values);
    else await rule({ ...values, seconds: seconds || undefined });
    form.reset();
    await refresh();
  });
});

page.addEventListener("input", offerRulings);
document.addEventListener("visibilitychange", refresh);
markOwn(page);
afterUpdate(true);
poll();

/** @param {object} ruling */
function rule(ruling) {
  return request("POST", `${path}/rulings`, ruling);
}

function poll() {
  const isOver = ["finished", "cancelled"].includes(page.dataset.status ?? "");
  setTimeout(() => refresh().finally(poll), isOver || document.hidden ? QUIET_POLL_MS : POLL_MS);
}

async function refresh() {
  const asked = ++latestAsked;
  const text = await fetch(location.href, { headers: { "If-None-Match": page.dataset.tag ?? "" } })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (!text || asked !== latestAsked) return;
  const fresh = find(
    "#tournament",
    HTMLElement,
    new DOMParser().parseFromString(text, "text/html"),
  );
  const chat = find("#chat");
  const wasAtEnd = chat.scrollHeight - chat.scrollTop - chat.clientHeight < 20;
  localiseDates(fresh);
  markOwn(fresh);
  patch(page, fresh);
  afterUpdate(wasAtEnd);
}

/** @param {HTMLElement} root */
function markOwn(root) {
  for (const element of root.querySelectorAll("[data-player]"))
    element.classList.toggle("own", element.getAttribute("data-player") === root.dataset.viewer);
}

/** @param {boolean} followChat */
function afterUpdate(followChat) {
  if (followChat) find("#chat").scrollTop = find("#chat").scrollHeight;
  offerRulings();
  // Only the lobby counts as turning up. Once for each call, so that one can come back to look.
  const call = document.querySelector("[data-call]")?.getAttribute("data-call");
  if (call && load(path, "", "sessionStorage") !== call) {
    save(path, call, "sessionStorage");
    location.assign("/");
  }
}

/** The winner must be one of the chosen match's players. */
function offerRulings() {
  const form = document.querySelector("#rule");
  if (!(form instanceof HTMLFormElement)) return;
  showWhatApplies(form);
  const match = find("[name=pairing]", HTMLSelectElement, form).selectedOptions[0];
  const names = match?.value ? [match.dataset.first, match.dataset.second] : [];
  const winner = find("[name=player]", HTMLSelectElement, form);
  if (winner.dataset.names === `${names}`) return;
  winner.dataset.names = `${names}`;
  const options = names.map((name) => html("option", { value: name }, name));
  fill(winner, html("option", { value: "" }, _("Choose")), ...options);
}
