/** Stopping one's correspondence clocks, and starting them again. */

import { dayOf } from "../../lib/day-and-time.js";
import { html } from "../../lib/dom.js";
import { timeSpan } from "../../lib/from-now.js";
import { _ } from "../../lib/words.js";
import { field, form, openDialog } from "../dialogs.js";
import { request } from "../socket.js";

const DAY = 86_400;
const USUAL_DAYS = 7;

export async function openHoliday() {
  const { until, seconds_left } = await request("holiday");
  const left = html(
    "p",
    {},
    _("You have {time} left this year.", { time: timeSpan(seconds_left, "long") }),
  );
  if (until) {
    const state = html(
      "p",
      {},
      _("Your correspondence clocks stand until {day}.", { day: dayOf(until) }),
    );
    const end = () => request("holiday", { days: 0 });
    return openDialog(_("Holiday"), form(_("End the holiday now"), end, state, left));
  }
  if (!seconds_left)
    return openDialog(_("Holiday"), html("p", {}, _("You have none left this year.")));
  const most = Math.ceil(seconds_left / DAY);
  const value = Math.min(USUAL_DAYS, most);
  return openDialog(
    _("Holiday"),
    form(
      _("Stop my clocks"),
      ({ days }) => request("holiday", { days: Number(days) }),
      html(
        "p",
        {},
        _(
          "All your correspondence clocks stand, and your opponents see until when. Come back early, and you keep the rest.",
        ),
      ),
      left,
      field(_("Days"), { type: "number", name: "days", value, min: 1, max: most, required: true }),
    ),
  );
}
