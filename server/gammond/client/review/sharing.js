/** On the page of one's own import: letting others open it, or making it private again. */

import { find } from "../lib/dom.js";
import { request, RequestFailed } from "../lib/request.js";

const panel = find("#sharing");
const box = find("input", HTMLInputElement, panel);
const problem = find("[role=alert]", HTMLElement, panel);

box.addEventListener("change", async () => {
  const shared = box.checked;
  problem.textContent = "";
  try {
    await request("PATCH", `/imports/${panel.dataset.match}`, { shared });
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    box.checked = !shared;
    problem.textContent = error.message;
    return;
  }
  for (const text of document.querySelectorAll("[data-when]")) {
    text.toggleAttribute("hidden", (text.getAttribute("data-when") === "shared") !== shared);
  }
});
