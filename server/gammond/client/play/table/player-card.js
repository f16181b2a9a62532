/** A player's name, score, pips and clock. */

import { fill, html } from "../../lib/dom.js";
import { timeSpan } from "../../lib/from-now.js";
import { _, ngettext } from "../../lib/words.js";
import { rating } from "../lobby/listing.js";
import { playerLink } from "../names.js";

/** @import { Clock, Player, State } from "../protocol.js" */

const LOW_MS = 20_000;
const TICK_MS = 200;
const SLOW_TICK_MS = 1000;
const SLOW_LOW_MS = 3_600_000;

export class PlayerCard {
  #element;
  #about = html("div", { class: "about" });
  #time = html("span");
  #delay = html("small");
  #face = html("div", { class: "clock", role: "timer" }, this.#time, this.#delay);
  /** @type {number | undefined} */
  #ticker;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = fill(element, this.#about, this.#face);
  }

  /**
   * @param {State} state
   * @param {number} seat
   * @param {{player?: Player, light: boolean, pips: number | null, lastPlay: string}} details
   */
  show(state, seat, { player, light, pips, lastPlay }) {
    const name = state.players[seat];
    const length = state.length > 0 && html("small", {}, `/${state.length}`);
    const absent = state.disconnected[seat] && html("span", { class: "error" }, _("offline"));
    this.#element.ariaLabel = name;
    this.#element.classList.toggle("awaited", isAwaited(state, seat));
    const hadFocus = this.#about.matches(":focus-within");
    fill(
      this.#about,
      html("span", { class: light ? "token light" : "token" }),
      html(
        "span",
        { class: "name" },
        playerLink(name),
        player && !player.guest && rating(player.rating, player.provisional),
      ),
      html(
        "span",
        { class: "facts" },
        absent || (pips !== null && ngettext("{number} pip", "{number} pips", pips)),
      ),
      html("span", { class: "score" }, state.score[seat], length),
      html("span", { class: "last-play", "aria-hidden": "true" }, lastPlay),
    );
    if (hadFocus) this.#about.querySelector("a")?.focus();
  }

  /**
   * Count down from what the server has just said.
   * @param {Clock | undefined} clock
   * @param {boolean} absent whether the allowance for absences is being spent
   */
  setClock(clock, absent) {
    this.stopClock();
    this.#face.hidden = !clock;
    if (!clock) return;
    const since = Date.now();
    const grace = clock.delay_ms + (absent ? clock.allowance_ms : 0);
    const tick = () => {
      const spent = Date.now() - since;
      const reserve = Math.max(0, clock.reserve_ms - Math.max(0, spent - grace));
      const delay = clock.running ? Math.ceil((grace - spent) / 1000) : 0;
      this.#time.textContent = minutesAndSeconds(reserve);
      this.#delay.textContent = delay > 0 ? `+${delay}` : "";
      this.#face.classList.toggle("low", reserve < LOW_MS && delay <= 0);
    };
    tick();
    this.#face.classList.toggle("running", clock.running);
    if (clock.running) this.#ticker = setInterval(tick, TICK_MS);
  }

  /**
   * A correspondence clock shows all the time that is left for this decision, or the next.
   * @param {Clock} clock
   * @param {boolean} onHoliday
   */
  setSlowClock(clock, onHoliday) {
    this.stopClock();
    this.#face.hidden = false;
    const since = Date.now();
    const tick = () => {
      const left = Math.max(0, clock.reserve_ms + clock.delay_ms - (Date.now() - since));
      // Persian has no narrow word for an hour.
      const span = timeSpan(Math.ceil(left / 1000), document.dir === "rtl" ? "long" : "narrow");
      fill(this.#time, !onHoliday && html("bdi", {}, span));
      this.#delay.textContent = onHoliday ? _("On holiday") : "";
      this.#face.classList.toggle("low", left < SLOW_LOW_MS);
    };
    tick();
    if (!clock.running || onHoliday) return;
    this.#face.classList.add("running");
    this.#ticker = setInterval(tick, SLOW_TICK_MS);
  }

  stopClock() {
    clearInterval(this.#ticker);
    this.#face.classList.remove("running");
  }
}

/**
 * Whether the match waits for this seat. Anyone may resign or add a nonce meanwhile.
 * @param {State} state
 * @param {number} seat
 */
export function isAwaited(state, seat) {
  return state.allowed[seat].some((command) => command !== "resign" && command !== "nonce");
}

/** @param {number} milliseconds */
function minutesAndSeconds(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}
