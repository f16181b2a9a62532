/** A button that gives way to something else must not pass a double click's second half on. */

const DOUBLE_CLICK = { milliseconds: 500, pixels: 24 };

/** @param {HTMLElement} area */
export function absorbDoubleClicks(area) {
  /** @type {{label: string | null, x: number, y: number, time: number} | null} */
  let first = null;
  let absorbing = false;

  /** @param {PointerEvent} event */
  function pressed(event) {
    const { clientX: x, clientY: y, timeStamp: time, target } = event;
    const label = (target instanceof Element && target.closest("button, a")?.textContent) || null;
    absorbing =
      !!first?.label &&
      label !== first.label &&
      time - first.time < DOUBLE_CLICK.milliseconds &&
      Math.hypot(x - first.x, y - first.y) < DOUBLE_CLICK.pixels;
    if (absorbing) event.stopPropagation();
    else first = { label, x, y, time };
  }

  /** @param {MouseEvent} event one that a key makes has no `detail` */
  function clicked(event) {
    if (!absorbing || !event.detail) return;
    event.stopPropagation();
    event.preventDefault();
  }

  area.addEventListener("pointerdown", pressed, true);
  area.addEventListener("click", clicked, true);
}
