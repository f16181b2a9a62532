/** The form for a new tournament. */

import { find } from "../lib/dom.js";
import { request } from "../lib/request.js";
import { enter } from "./draw.js";
import { attempt, showWhatApplies, valuesOf } from "./forms.js";

const NUMBERS = [
  "final_length",
  "consolation_length",
  "rounds",
  "meetings",
  "places",
  "min_rating",
  "max_rating",
  "wait_seconds",
];
const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const form = document.querySelector("#set-up");

if (form instanceof HTMLFormElement) {
  find("#zone").textContent = timezone;
  showWhatApplies(form);
  form.addEventListener("input", () => showWhatApplies(form));
  form.addEventListener("invalid", () => find("details").setAttribute("open", ""), true);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, () => setUp(valuesOf(form)));
  });
}

/** @param {Record<string, string>} values */
async function setUp(values) {
  const { id, key } = await request("POST", "/tournaments", planOf(values));
  // It exists now. If its own limits keep the director out, its page still offers to enter.
  if (values.plays) await enter(id, "").catch(() => {});
  location.assign(`/tournaments/${id}${key ? `?key=${key}` : ""}`);
}

/** @param {Record<string, string>} values */
function planOf(values) {
  const [reserve, delay] = values.clock.split("+").map(Number);
  const numbers = NUMBERS.filter((name) => values[name]).map((name) => [name, +values[name]]);
  return {
    name: values.name,
    format: values.format,
    terms: {
      variant: values.variant,
      length: Number(values.points ?? values.length),
      correspondence: values.pace === "correspondence",
      clock: { reserve, delay },
      rated: "rated" in values,
      cube: "cube" in values,
      crawford: "crawford" in values || !("cube" in values),
    },
    later_lengths: values.later_lengths.match(/\d+/g)?.map(Number) ?? [],
    draw: values.draw,
    link_only: "link_only" in values,
    declared_bots: "declared_bots" in values,
    house_bots: "house_bots" in values,
    start_when_full: values.start === "full",
    starts_at: values.starts_at,
    repeat: values.repeat || undefined,
    timezone,
    ...Object.fromEntries(numbers),
  };
}
