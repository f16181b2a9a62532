/** The console's forms work without this. With it, a refusal leaves what was typed in place. */

import { html } from "../lib/dom.js";
import { _ } from "../lib/words.js";

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
async function send(form, submitter) {
  const response = await fetch(form.getAttribute("action") ?? "", {
    method: "POST",
    body: new FormData(form, submitter),
    redirect: "manual", // the page that follows shows the answer only once
  }).catch(() => null);
  if (response?.type === "opaqueredirect") {
    const next = new URL(String(new FormData(form).get("back") ?? ""), location.href);
    return location.replace(next.pathname + next.search);
  }
  const problem = await response?.json().catch(() => null);
  const message =
    problem?.translated ??
    problem?.message ??
    _("The server cannot be reached. Try again in a moment.");
  form.querySelector(".error")?.remove();
  form.append(html("p", { class: "error", role: "alert" }, message));
  form.ariaBusy = null;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.matches(".order")) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.ariaBusy = "true";
  send(form, event.submitter);
});

const answer = document.querySelector(".answer");
if (answer instanceof HTMLElement) {
  answer.focus();
  const link = /^https?:\S+$/m.exec(answer.textContent ?? "")?.[0];
  if (link && navigator.clipboard) {
    const copy = html("button", { class: "small" }, _("Copy the link"));
    copy.onclick = () =>
      navigator.clipboard.writeText(link).then(() => copy.replaceChildren(_("Copied")));
    answer.append("\n", copy);
  }
}
