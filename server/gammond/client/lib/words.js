/** Texts in the page's language. A page in any language but English has loaded its catalogue. */

/** @typedef {Record<string, unknown>} Values */

/** @type {{formFor(count: number): number, forms: Record<string, string[]>} | undefined} */
const catalogue = /** @type {any} */ (globalThis).catalogue;
const { lang, dir } = document.documentElement;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
const PLACEHOLDER = /\{(\w+)\}/g;

/**
 * @param {string} text
 * @param {Values} [values]
 */
export function _(text, values) {
  return put(catalogue?.forms[text]?.[0] ?? text, values);
}

/**
 * @param {string} context tells apart two senses of one English text
 * @param {string} text
 * @param {Values} [values]
 */
export function pgettext(context, text, values) {
  return put(catalogue?.forms[`${context}\x04${text}`]?.[0] ?? text, values);
}

/**
 * @param {string} one
 * @param {string} other
 * @param {number} number also the value of `{number}`
 * @param {Values} [values]
 */
export function ngettext(one, other, number, values) {
  const form = catalogue?.forms[one]?.[catalogue.formFor(Math.abs(number))];
  return put(form ?? (number === 1 ? one : other), { number, ...values });
}

/**
 * A translated text as children for an element, with nodes in its remaining placeholders.
 * @param {string} text
 * @param {Record<string, Node | string>} nodes
 */
export function withNodes(text, nodes) {
  return text.split(PLACEHOLDER).map((part, i) => (i % 2 ? (nodes[part] ?? `{${part}}`) : part));
}

/**
 * With the language's decimal mark, in the digits that the board has.
 * @param {number} number
 * @param {number} digits after the mark
 */
export function decimal(number, digits) {
  const mark = (0.5).toLocaleString(`${lang}-u-nu-latn`)[1];
  return number.toFixed(digits).replace(".", mark);
}

/**
 * Where the page or the value runs right to left, the value must reorder nothing around it.
 * @param {unknown} value
 */
export function isolated(value) {
  return dir === "rtl" || RIGHT_TO_LEFT.test(`${value}`) ? `\u2068${value}\u2069` : `${value}`;
}

/**
 * Such as "3–1". The first figure is the one that is read first, in either direction. No
 * line ends inside it.
 * @param {number} own
 * @param {number} other
 */
export function scoreLine(own, other) {
  return `${dir === "rtl" ? "\u200f" : ""}${own}–\u2060${other}`;
}

/**
 * @param {string} template
 * @param {Values} values
 */
function put(template, values = {}) {
  return template.replace(PLACEHOLDER, (all, key) => (key in values ? isolated(values[key]) : all));
}
