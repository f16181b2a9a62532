/** The parts of the board that never move. */

import { svg } from "../lib/dom.js";
import { BAR } from "./position.js";

/** @import { Geometry } from "./geometry.js" */

const POINTS = Array.from({ length: 24 }, (_, index) => index + 1);

/**
 * @param {Geometry} geometry
 * @param {boolean} nearNumbers whether the points carry the near player's numbers
 */
export function scenery(geometry, nearNumbers) {
  return [
    svg("rect", { class: "frame", rx: 22, ...geometry.outline }),
    ...[true, false].flatMap((which) => [
      svg("rect", { class: "felt", rx: 6, ...geometry.half(which) }),
      svg("rect", { class: "tray", rx: 8, ...geometry.tray(which) }),
    ]),
    ...POINTS.flatMap((point) => [
      svg("polygon", {
        class: point % 2 ? "point odd" : "point",
        points: geometry
          .triangle(point)
          .map(({ x, y }) => `${x},${y}`)
          .join(" "),
      }),
      svg(
        "text",
        { class: "point-number", ...geometry.number(point) },
        nearNumbers ? point : BAR - point,
      ),
    ]),
  ];
}
