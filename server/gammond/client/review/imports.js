/** On one's own page: uploading match files, and sharing or deleting them. */

import { fill, find, html } from "../lib/dom.js";
import { request, RequestFailed } from "../lib/request.js";
import { localiseDates } from "./dates.js";

const picker = find("#imports input[type=file]", HTMLInputElement);
const log = find("#import-log");
const list = find("#import-list");

picker.addEventListener("change", async () => {
  const files = [...(picker.files ?? [])];
  picker.value = ""; // so that a corrected file can be chosen again
  log.replaceChildren();
  for (const file of files) await upload(file);
  await refreshList();
});

list.addEventListener("change", async ({ target: box }) => {
  if (!(box instanceof HTMLInputElement)) return;
  const shared = box.checked;
  const outcome = shared ? "Anyone can now open this match." : "Only you can now open this match.";
  if (!(await change(box, "PATCH", outcome, { shared }))) box.checked = !shared;
});

list.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button || !confirm(`${button.ariaLabel}, and its analysis?`)) return;
  if (!(await change(button, "DELETE", "The match is deleted."))) return;
  button.closest("li")?.remove();
  log.focus({ preventScroll: true });
});

/** @param {File} file */
async function upload(file) {
  const line = log.appendChild(html("p", { class: "banner" }, `${file.name}: importing…`));
  const name = html("b", {}, `${file.name}: `);
  try {
    const most = Number(picker.dataset.mostBytes);
    if (file.size > most) {
      throw new RequestFailed(`A match file is at most ${most / 2 ** 20} MB.`, false);
    }
    /** @type {{id: number, players: string[], new: boolean, warnings: string[]}} */
    const { id, players, new: isNew, warnings } = await request("POST", "/imports", file);
    const link = html("a", { href: `/matches/${id}` }, players.join(" vs "));
    const outcome = isNew ? " is imported. " : " was here already. ";
    fill(line, name, link, outcome, warnings.join(" "));
    line.classList.add(warnings.length ? "doubt" : "passed");
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    fill(line, name, error.message).classList.add("failed");
  }
}

/**
 * Changes the import that a control belongs to, and says how that went.
 * @param {Element} control
 * @param {string} method
 * @param {string} outcome
 * @param {object} [content]
 */
async function change(control, method, outcome, content) {
  try {
    await request(method, `/imports/${control.closest("li")?.dataset.match}`, content);
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    fill(log, html("p", { class: "banner failed" }, error.message));
    return false;
  }
  fill(log, html("p", { class: "visually-hidden" }, outcome));
  return true;
}

/** The server draws the list, so it is taken from a fresh copy of the page. */
async function refreshList() {
  const response = await fetch(location.pathname).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  list.replaceChildren(...(page.getElementById(list.id) ?? list).childNodes);
  localiseDates(list);
}
