/** The parts of the board that never move. */

import { svg } from "../lib/dom.js";
import { arrow } from "./pieces.js";
import { facing } from "./variants.js";

/** @import { Geometry } from "./geometry.js" */

const POINTS = Array.from({ length: 24 }, (_, index) => index + 1);
const GRADIENTS = {
  gloss: {
    cx: 0.35,
    cy: 0.25,
    r: 0.85,
    stops: [
      [0, "#ffffff2e"],
      [0.5, "#ffffff00"],
      [0.55, "#00000000"],
      [1, "#2b1a0033"],
    ],
  },
  lighting: {
    r: 0.8,
    stops: [
      [0, "#ffffff14"],
      [0.45, "#ffffff00"],
      [0.5, "#00000000"],
      [1, "#1a0f0047"],
    ],
  },
};

/**
 * @param {Geometry} geometry
 * @param {boolean} nearNumbers whether the points carry the near player's numbers
 * @param {boolean} nearIsLight
 */
export function scenery(geometry, nearNumbers, nearIsLight) {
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
        { class: "point-number", "font-size": geometry.numbers.size, ...geometry.number(point) },
        nearNumbers ? point : facing(point, geometry.sameWay),
      ),
    ]),
    ...[true, false].map((home) =>
      svg("rect", { class: "lighting", rx: 6, ...geometry.half(home) }),
    ),
    ...(geometry.sameWay ? signposts(geometry, nearIsLight) : []),
  ];
}

/**
 * Which way both players go, and whose home and tray is whose.
 * @param {Geometry} geometry
 * @param {boolean} nearIsLight
 */
function signposts(geometry, nearIsLight) {
  const ways = [24, 18, 12, 6].map((first) => geometry.way(first));
  const homes = [true, false].flatMap((near) => {
    const colour = near === nearIsLight ? "light" : "dark";
    return [
      svg("rect", { class: `home ${colour}`, ...geometry.homeEdge(near) }),
      svg("rect", { class: `own-tray ${colour}`, rx: 8, ...geometry.tray(near) }),
    ];
  });
  return [...ways.map(({ from, to }) => arrow(from, to, "way")), ...homes];
}

let boards = 0;

/**
 * The gradients that give a board depth. Each board has its own, since those of a hidden one
 * would not paint; the style sheet finds them through custom properties.
 * @param {SVGSVGElement} board
 */
export function addLighting(board) {
  boards += 1;
  for (const [name, { stops, ...shape }] of Object.entries(GRADIENTS)) {
    const id = `${name}-${boards}`;
    const colours = stops.map(([offset, colour]) => svg("stop", { offset, "stop-color": colour }));
    board.append(svg("radialGradient", { id, ...shape }, ...colours));
    board.style.setProperty(`--${name}`, `url(#${id})`);
  }
}
