/** The positions that illustrate the Learn page. Light is seat 0. */

import { STARTING_SIDES } from "../board/position.js";
import { arrows, draw, position, turn } from "./drawing.js";

draw({
  start: { sides: STARTING_SIDES, arrows: arrows("24/14 14/11 11/2") },
  moving: { sides: STARTING_SIDES, ...turn([3, 1], "8/5 6/5") },
  hitting: {
    ...position({ 25: 1, 24: 1, 13: 5, 8: 3, 6: 5 }, { 24: 2, 13: 4, 10: 1, 8: 3, 6: 5 }),
    ...turn([6, 4], "25/21 21/15"),
  },
  "bearing-off": {
    ...position({ 5: 3, 4: 3, 3: 3, 2: 2, 1: 1 }, { 6: 4, 5: 4, 4: 3, 3: 2, 2: 1 }),
    ...turn([6, 3], "5/0 3/0"),
  },
  doubling: {
    ...position({ 6: 5, 5: 4, 4: 3, 3: 2, 2: 1 }, { 8: 1, 7: 1, 6: 4, 5: 4, 4: 4, 3: 1 }),
    cube: { value: 2, owner: null, offeredTo: 1 },
  },
  race: {
    ...position({ 24: 1, 13: 4, 8: 3, 6: 5, 5: 2 }, { 24: 2, 13: 5, 8: 2, 6: 4, 4: 2 }),
    ...turn([6, 5], "24/18 18/13"),
  },
  prime: position(
    { 13: 2, 9: 2, 8: 2, 7: 2, 6: 3, 5: 2, 4: 2 },
    { 22: 1, 8: 2, 6: 4, 5: 3, 4: 3, 3: 2 },
  ),
  blitz: {
    ...position(
      { 24: 2, 13: 1, 8: 2, 6: 4, 5: 2, 4: 2, 1: 2 },
      { 25: 1, 22: 1, 13: 5, 8: 3, 6: 5 },
    ),
    ...turn([5, 3], "8/3 6/3"),
  },
  anchor: {
    ...position({ 20: 2, 13: 2, 8: 2, 6: 3, 5: 2, 4: 2, 3: 2 }, { 13: 2, 8: 4, 6: 5, 4: 2, 3: 2 }),
    marks: [{ seat: 0, point: 20, kind: "source" }],
  },
});
