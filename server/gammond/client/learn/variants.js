/** The positions that illustrate the rules of the variants. */

import { startOf } from "../board/position.js";
import { arrows, draw, position, turn } from "./drawing.js";

draw({
  "portes-start": { ...startOf("portes"), ...turn([6, 6], "24/18 24/18 13/7 13/7") },
  "plakoto-start": { ...startOf("plakoto"), arrows: arrows("24/14 14/11 11/2") },
  "plakoto-pin": {
    variant: "plakoto",
    ...position({ 24: 7, 20: 2, 19: 3, 17: 1, 9: 2 }, { 24: 8, 21: 2, 19: 3, 16: 1, 8: 1 }),
    pinned: [[17], [16]],
  },
  "plakoto-mother": {
    variant: "plakoto",
    ...position(
      { 21: 3, 20: 3, 19: 3, 14: 3, 11: 2, 1: 1 },
      { 24: 1, 21: 4, 20: 3, 19: 3, 15: 2, 12: 2 },
    ),
    pinned: [[], [24]],
  },
  "fevga-start": startOf("fevga"),
  "fevga-first": {
    variant: "fevga",
    ...position({ 24: 14, 15: 1 }, { 24: 14, 16: 1 }),
    ...turn([5, 3], "15/10 24/21"),
  },
  "takhteh-hit": {
    variant: "takhteh",
    ...position({ 13: 4, 9: 1, 8: 3, 7: 1, 6: 4, 3: 2 }, { 24: 1, 20: 1, 13: 5, 8: 3, 6: 5 }),
    ...turn([4, 2], "9/5 7/5"),
  },
  "nardy-head": { ...startOf("nardy"), ...turn([6, 6], "24/18 24/18") },
  "nardy-block": {
    variant: "nardy",
    ...position(
      { 24: 6, 20: 1, 19: 2, 18: 2, 17: 2, 16: 1, 15: 1 },
      { 24: 7, 22: 2, 20: 2, 19: 2, 14: 1, 2: 1 },
    ),
  },
  "acey-entering": {
    variant: "acey_deucey",
    ...position({ 25: 9, 22: 2, 20: 2, 14: 2 }, { 25: 8, 21: 2, 19: 3, 12: 1, 8: 1 }),
    hit: [1, 0],
    ...turn([2, 1], "25/23 25/24"),
  },
  "nackgammon-start": startOf("nackgammon"),
  "hypergammon-start": startOf("hypergammon"),
});
