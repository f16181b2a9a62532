/** A match's terms: in words, and as the fields of a form. */

import { variantWords } from "../board/variant-names.js";
import { traitsOf } from "../board/variants.js";
import { html } from "../lib/dom.js";
import { timeSpan } from "../lib/from-now.js";
import { _, ngettext, pgettext } from "../lib/words.js";
import { checkbox, field, segments, valuesOf } from "./dialogs.js";
import { variantField } from "./variant-field.js";

/** @import { Values } from "./dialogs.js" */
/** @import { Terms } from "./protocol.js" */

const REDOUBLES = [_("beavers"), _("raccoons"), _("otters")];
const LONGEST_RATED = 25;
const DAY = 86_400;
/** By days a move, the pool of a correspondence clock in days a point. */
const POOLS = new Map([
  ["1", 0.5],
  ["3", 1],
  ["7", 2],
]);

/** @param {number} length */
export function lengthWords(length) {
  return length
    ? ngettext("{number}-point match", "{number}-point match", length)
    : _("Unlimited session");
}

/**
 * Every term but the game and the length, leaving out those that go without saying.
 * @param {Terms} terms
 */
export function detailWords(terms) {
  const { clock, redoubles } = terms;
  return [
    terms.rated ? _("rated") : _("unrated"),
    clock &&
      !terms.correspondence &&
      _("clock {times}", { times: `${clock.reserve}+${clock.delay}` }),
    clock && terms.correspondence && _("{time} a move", { time: timeSpan(clock.delay, "long") }),
    !terms.cube && traitsOf(terms.variant).cube && _("no cube"),
    terms.cube && terms.length > 1 && !terms.crawford && _("no Crawford rule"),
    terms.jacoby && _("Jacoby rule"),
    redoubles &&
      (REDOUBLES[redoubles - 1] ??
        ngettext("up to {number} redouble", "up to {number} redoubles", redoubles)),
    terms.auto_doubles && _("automatic doubles (up to {most})", { most: terms.auto_doubles }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Terms} terms */
export function termsWords(terms) {
  const parts = [variantWords(terms.variant), lengthWords(terms.length), detailWords(terms)];
  return parts.filter(Boolean).join(" · ");
}

/**
 * Fields that `termsOf` reads. Each shows only while the other choices give it a meaning.
 * @param {object} options
 * @param {string} options.length the one chosen at first
 * @param {boolean | null} options.rated whether it is at first; null if it cannot be
 * @param {boolean} [options.live] whether the opponent could sit down now
 * @param {string} [options.variant] the one chosen at first
 * @param {(variant: string) => boolean} [options.isPlayed] by the opponent
 */
export function termsFields({ length, rated, live = true, variant, isPlayed }) {
  /** @type {Map<HTMLFieldSetElement, (values: Values) => unknown>} */
  const conditions = new Map();
  /**
   * @param {(values: Values) => unknown} condition
   * @param {Node[]} fields
   */
  const when = (condition, ...fields) => {
    const group = html("fieldset", { class: fields.length > 1 && "pair" }, ...fields);
    conditions.set(group, condition);
    return group;
  };
  /** @param {[string, string]} choice */
  const ifLive = (choice) => (live ? [choice] : []);
  const fields = html(
    "div",
    { class: "stack" },
    variantField(variant, isPlayed),
    segments(pgettext("match length", "Points"), "length", length, [
      ...["1", "3", "5", "7"].map((n) => /** @type {[string, string]} */ ([n, n])),
      ["other", _("Other")],
      ...ifLive(["0", _("Unlimited")]),
    ]),
    when((values) => values.length === "other", number(_("Points to win"), "points", 11, 1, 99)),
    when(
      lengthOf,
      segments(_("Pace"), "days", live ? "" : "3", [
        ...ifLive(["", _("Live")]),
        ["1", dayWords(1), _("a move")],
        ["3", dayWords(3), _("a move")],
        ["7", dayWords(7), _("a move")],
      ]),
    ),
    when(
      (values) => lengthOf(values) && !values.days,
      segments(_("Clock (seconds a point + delay)"), "clock", "", [
        ["", pgettext("clock", "None")],
        ["120+12", _("Normal"), "120+12"],
        ["60+10", _("Fast"), "60+10"],
        ["20+8", _("Blitz"), "20+8"],
        ["custom", _("Other")],
      ]),
    ),
    when(
      (values) => lengthOf(values) && values.clock === "custom",
      number(_("Seconds a point"), "reserve", 90, 10, 3600),
      number(_("Seconds of delay"), "delay", 10, 5, 120),
    ),
    html(
      "div",
      { class: "pair" },
      when(
        (values) => rated !== null && lengthOf(values) && lengthOf(values) <= LONGEST_RATED,
        checkbox(_("Rated"), { name: "rated", checked: !!rated }),
      ),
      when(
        (values) => lengthOf(values) !== 1 && traitsOf(values.variant).cube,
        checkbox(_("Doubling cube"), { name: "cube", checked: true }),
      ),
      when(
        (values) => lengthOf(values) > 1 && values.cube,
        checkbox(_("Crawford rule"), { name: "crawford", checked: true }),
      ),
      when(isForMoney, checkbox(_("Jacoby rule"), { name: "jacoby" })),
    ),
    when(
      isForMoney,
      number(_("Redoubles (1: beavers)"), "redoubles", 0, 0, 99),
      number(_("Automatic doubles"), "auto_doubles", 0, 0, 12),
    ),
  );
  // In order, since a field that comes back may decide about a later one.
  const refresh = () => {
    for (const [group, condition] of conditions) {
      group.hidden = group.disabled = !(group.form && condition(valuesOf(group.form)));
    }
  };
  fields.addEventListener("input", refresh);
  queueMicrotask(refresh);
  return fields;
}

/**
 * @param {Values} values
 * @returns {Terms}
 */
export function termsOf(values) {
  const length = lengthOf(values);
  const { variant } = values;
  const cube = traitsOf(variant).cube && (length === 1 || "cube" in values);
  return {
    variant,
    length,
    cube,
    rated: "rated" in values,
    crawford: length <= 1 || !cube || "crawford" in values,
    jacoby: "jacoby" in values,
    redoubles: Number(values.redoubles ?? 0),
    auto_doubles: Number(values.auto_doubles ?? 0),
    clock: clockOf(values),
    correspondence: !!values.days,
  };
}

/** @param {Values} values */
function clockOf({ days, clock, reserve, delay }) {
  if (days) return { reserve: (POOLS.get(days) ?? 0) * DAY, delay: Number(days) * DAY };
  if (!clock) return null;
  const times = clock === "custom" ? [reserve, delay] : clock.split("+");
  return { reserve: Number(times[0]), delay: Number(times[1]) };
}

/** @param {Values} values */
function lengthOf(values) {
  return Number(values.length === "other" ? (values.points ?? 1) : values.length);
}

/** @param {number} count */
function dayWords(count) {
  return ngettext("{number} day", "{number} days", count);
}

/** @param {Values} values */
function isForMoney(values) {
  return lengthOf(values) === 0 && values.cube;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
function number(label, name, value, min, max) {
  return field(label, { type: "number", name, value, min, max, required: true });
}
