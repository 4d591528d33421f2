/** Steering by finger or mouse: drag to shift, tap to turn, and flick down to drop. */

// In cells.
const TAP = 0.4;
const FLICK = 2.5;

/**
 * @param {HTMLElement} surface
 * @param {number} columns
 * @param {(command: "left" | "right" | "turn" | "drop") => void} give
 */
export function listenForGestures(surface, columns, give) {
  /** @type {{pointer: number, x: number, y: number, shifted: number, isTap: boolean} | null} */
  let touch = null;
  surface.classList.add("steerable");
  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || touch) return;
    surface.setPointerCapture(event.pointerId);
    touch = {
      pointer: event.pointerId,
      x: event.clientX,
      y: event.clientY,
      shifted: 0,
      isTap: true,
    };
  });
  surface.addEventListener("pointermove", (event) => {
    if (touch?.pointer !== event.pointerId) return;
    const [across, down] = travel(event, touch);
    touch.isTap &&= Math.hypot(across, down) < TAP;
    // A flick is never quite straight, and must not move the piece on its way.
    if (down > Math.abs(across - touch.shifted)) return;
    for (; touch.shifted < Math.round(across); touch.shifted++) give("right");
    for (; touch.shifted > Math.round(across); touch.shifted--) give("left");
  });
  surface.addEventListener("pointerup", (event) => {
    if (touch?.pointer !== event.pointerId) return;
    if (touch.isTap) give("turn");
    else if (travel(event, touch)[1] > FLICK) give("drop");
  });
  surface.addEventListener("lostpointercapture", () => {
    touch = null;
  });

  /**
   * @param {PointerEvent} event
   * @param {{x: number, y: number}} from
   */
  function travel(event, { x, y }) {
    const cell = surface.clientWidth / columns;
    return [(event.clientX - x) / cell, (event.clientY - y) / cell];
  }
}
