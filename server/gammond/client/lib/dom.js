/** Building and finding elements. Strings always become text nodes, never markup. */

/** @typedef {Node | string | number | null | undefined | false} Child */
/**
 * Attributes by name. `true` sets an empty attribute, `false` and `undefined` set none, and a
 * function under `onclick` and the like becomes a listener.
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(setAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(setAttributes(element, attributes), ...children);
}

/**
 * One of the symbols of icons.svg.
 * @param {string} name
 */
export function icon(name) {
  const symbol = svg("use", { href: `/static/icons.svg#${name}` });
  return svg("svg", { class: "icon", "aria-hidden": "true" }, symbol);
}

/**
 * Replace an element's children, leaving out those that are null, undefined or false.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const present = children.filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
  return element;
}

/**
 * The element that the page is known to hold; throws if it does not.
 * @template {Element} [E=HTMLElement]
 * @overload
 * @param {string} selector
 * @param {new () => E} [type]
 * @param {ParentNode} [within]
 * @returns {E}
 */
/**
 * @param {string} selector
 * @param {new () => Element} [type]
 * @param {ParentNode} [within]
 */
export function find(selector, type = HTMLElement, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} at ${selector}`);
  return element;
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * A key as shortcuts name it, in lower case. One in another script counts by its place.
 * @param {KeyboardEvent} event
 */
export function shortcutKey({ key, code }) {
  if (key === "؟") return "?";
  const place = /[^ -~]/.test(key) && /^(?:Key|Digit|Numpad)(.)$/.exec(code);
  return (place ? place[1] : key).toLowerCase();
}
