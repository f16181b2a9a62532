/** Dice, the cube and arrows. */

import { svg } from "../lib/dom.js";

/** @import { Spot } from "./geometry.js" */

export const DIE_SIZE = 92;
const CUBE_SIZE = 80;

/** Which cells of a three-by-three grid hold a pip, by the die's value; 0 is a blank die. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * @param {number} value
 * @param {Spot} spot
 * @param {string} classes
 */
export function die(value, spot, classes) {
  const pips = PIPS[value].map((cell) => {
    const [cx, cy] = [(cell % 3) - 1, Math.floor(cell / 3) - 1].map((n) => n * DIE_SIZE * 0.26);
    return svg("circle", { class: "pip", cx, cy, r: DIE_SIZE * 0.095 });
  });
  return placed(spot, svg("g", { class: `die ${classes}` }, ...block(DIE_SIZE), ...pips));
}

/**
 * @param {number} value
 * @param {Spot} spot
 * @param {boolean} offered
 */
export function cube(value, spot, offered) {
  const face = svg("g", { class: "cube" }, ...block(CUBE_SIZE), svg("text", {}, value));
  face.classList.toggle("long", value > 99);
  face.classList.toggle("offered", offered);
  if (offered) face.setAttribute("transform", "scale(1.25)");
  return placed(spot, face);
}

/**
 * @param {Spot} from
 * @param {Spot} to
 * @param {string} kind
 */
export function arrow(from, to, kind) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const tip = Math.hypot(dx, dy) - 10;
  const size = kind === "trail" || kind === "way" ? 0.62 : 1;
  const [tail, shaft, head, neck] = [5 * size, 9 * size, 25 * size, tip - 44 * size];
  return svg("path", {
    class: kind === "way" ? kind : `arrow ${kind}`,
    d: `M0 ${-tail}V${tail}L${neck} ${shaft}V${head}L${tip} 0L${neck} ${-head}V${-shaft}Z`,
    transform: `translate(${from.x} ${from.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
  });
}

/** @param {number} size */
function block(size) {
  const square = { x: -size / 2, y: -size / 2, width: size, height: size, rx: size / 5 };
  return [
    svg("rect", { class: "shade", ...square, y: square.y + 6 }),
    svg("rect", { class: "face", ...square }),
  ];
}

/**
 * @param {Spot} spot
 * @param {SVGElement} piece
 */
function placed({ x, y }, piece) {
  return svg("g", { transform: `translate(${x} ${y})` }, piece);
}
