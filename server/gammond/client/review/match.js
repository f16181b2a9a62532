/** The page of one match. */

import { find } from "../lib/dom.js";
import { offerAnalysis } from "./analysis.js";
import { offerDiceCheck } from "./dice-report.js";
import { Review } from "./review.js";
import { Steps } from "./steps.js";

const match = Number(find(".review").dataset.match);
const steps = new Steps(find("#moves"));
const review = new Review(steps);

if (document.querySelector("#analysis-offer")) {
  offerAnalysis(find("#analysis-offer"), match, (report) => review.addAnalysis(report));
}
if (document.querySelector("#verify")) offerDiceCheck(find("#dice"), match, steps.all);
