/** The server writes dates in UTC, and says so. Here they become the reader's own. */

import { _ } from "../lib/words.js";

const language = document.documentElement.lang;
const DAY = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(language, { dateStyle: "long", timeStyle: "long" });
const DAY_AND_TIME = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const DAY_IN_A_FILE = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeZone: "UTC" });

/** @param {ParentNode} root */
export function localiseDates(root) {
  for (const time of root.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    const hasZone = time.dateTime.includes("T");
    const format = time.classList.contains("moment") ? DAY_AND_TIME : DAY;
    time.textContent = (hasZone ? format : DAY_IN_A_FILE).format(moment);
    if (hasZone) time.title = MOMENT.format(moment);
  }
  for (const title of root.querySelectorAll("title[data-moment]")) {
    const day = DAY.format(new Date(title.getAttribute("data-moment") ?? ""));
    title.textContent = _("{value} on {day}", { value: title.getAttribute("data-value"), day });
  }
}

/** Makes the days of the history's filter those of the dates beside it. */
export function useReadersZone() {
  const field = document.querySelector("input[name=tz]");
  if (!(field instanceof HTMLInputElement)) return;
  const zone = DAY.resolvedOptions().timeZone;
  const address = new URL(location.href);
  const query = address.searchParams;
  const isFiltered = query.get("since") || query.get("until");
  if (isFiltered && query.get("tz") !== zone) {
    query.set("tz", zone);
    location.replace(address);
  }
  field.value = zone;
  // Once it has filtered, the server names the zone that it used.
  if (!isFiltered) document.querySelector("#zone")?.replaceChildren(zone);
}
