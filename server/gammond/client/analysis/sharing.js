/** Taking the position elsewhere: its link, ids and images, a game against a bot, or practice. */

import { fill, find, html } from "../lib/dom.js";
import { _ } from "../lib/words.js";
import { copier } from "../review/controls.js";
import { asFailure, postWithSession } from "./asking.js";
import { query } from "./xgid.js";

const [link, id, gnuId] = ["#position-link", "#xgid", "#gnu-id"].map((each) => copier(find(each)));
const form = find("#save", HTMLFormElement);
const saved = find("#saved");

/**
 * @param {string} xgid
 * @param {string} [gnu]
 */
export function showSharing(xgid, gnu = "") {
  if (xgid !== id.value) fill(saved);
  [link.value, id.value, gnuId.value] = [`${location.origin}/analysis${query(xgid)}`, xgid, gnu];
  const image = "/api/v1/positions/image";
  const { lang } = document.documentElement;
  find("[data-image=png]").setAttribute("href", `${image}.png${query(xgid)}`);
  find("[data-image=svg]").setAttribute("href", `${image}.svg${query(xgid)}&lang=${lang}`);
  find("#play-out").setAttribute("href", `/#play=${xgid}`);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  postWithSession("/practice/positions", {
    xgid: id.value,
    note: new FormData(form).get("note"),
  }).then(
    () => fill(saved, html("a", { href: "/practice" }, _("Saved for practice."))),
    (error) => fill(saved, html("span", { class: "error" }, asFailure(error).message)),
  );
});
