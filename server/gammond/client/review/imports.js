/** On one's own page: uploading match files, and sharing or deleting them. */

import { fill, find, html } from "../lib/dom.js";
import { request, RequestFailed } from "../lib/request.js";
import { _, isolated, withNodes } from "../lib/words.js";
import { localiseDates } from "./dates.js";

/** @typedef {{id: number, players: string[], new: boolean, translated: string[]}} Upload */
/** @typedef {{name: string, match?: Upload | null, translated?: string | null}} Outcome */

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
  if (!(box instanceof HTMLInputElement) || box.form) return;
  const shared = box.checked;
  const outcome = shared
    ? _("Anyone can now open this match.")
    : _("Only you can now open this match.");
  if (!(await change(box, "PATCH", outcome, { shared }))) box.checked = !shared;
});

list.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("li button");
  if (!button || !confirm(button.getAttribute("data-question") ?? "")) return;
  if (!(await change(button, "DELETE", _("The match is deleted.")))) return;
  button.closest("li")?.remove();
  log.focus({ preventScroll: true });
});

list.addEventListener("submit", async (event) => {
  event.preventDefault();
  const names = new FormData(find("#own-names", HTMLFormElement)).getAll("names");
  try {
    await request("PUT", "/imports/names", { names });
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    return void fill(log, html("p", { class: "banner failed" }, error.message));
  }
  fill(log, html("p", { class: "banner passed" }, _("Your names are saved.")));
  await refreshList();
  log.focus({ preventScroll: true });
});

/** @param {File} file */
async function upload(file) {
  const line = log.appendChild(
    html("p", { class: "banner" }, _("{name}: importing…", { name: file.name })),
  );
  const isZip = /\.zip$/i.test(file.name);
  const charset = find("#charset", HTMLSelectElement).value;
  try {
    const most = Number(isZip ? picker.dataset.mostZipBytes : picker.dataset.mostBytes);
    if (file.size > most) {
      const size = most / 2 ** 20;
      const limit = isZip
        ? _("A zip is at most {size} MB.", { size })
        : _("A match file is at most {size} MB.", { size });
      throw new RequestFailed(limit, false);
    }
    const answer = await request("POST", isZip ? "/imports/zip" : "/imports", file, charset);
    if (isZip) line.replaceWith(...zipLines(file.name, answer.files));
    else line.replaceWith(lineFor({ name: file.name, match: answer }));
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    line.replaceWith(lineFor({ name: file.name, translated: error.message }));
  }
}

/**
 * A summary, and a line for each file that needs attention.
 * @param {string} name
 * @param {Outcome[]} files
 */
function zipLines(name, files) {
  const refused = files.filter(({ match }) => !match).length;
  const added = files.filter(({ match }) => match?.new).length;
  const known = files.length - added - refused;
  const summary = _("{name}: {added} imported, {known} here already, {refused} refused.", {
    name,
    added,
    known,
    refused,
  });
  const doubtful = files.filter(({ match }) => !match || match.translated.length);
  const tone = refused ? "doubt" : "passed";
  return [html("p", { class: `banner ${tone}` }, summary), ...doubtful.map(lineFor)];
}

/** @param {Outcome} outcome */
function lineFor({ name, match, translated }) {
  const title = html("b", {}, `${isolated(name)}: `);
  if (!match) return html("p", { class: "banner failed" }, title, translated);
  const link = html(
    "a",
    { href: `/matches/${match.id}` },
    _("{one} vs {other}", { one: match.players[0], other: match.players[1] }),
  );
  const words = match.new ? _("{match} is imported.") : _("{match} was here already.");
  const tone = match.translated.length ? "doubt" : "passed";
  return html(
    "p",
    { class: `banner ${tone}` },
    title,
    ...withNodes(words, { match: link }),
    " ",
    match.translated.join(" "),
  );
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
