/** A side's clock. The server holds the time, and this only counts down from its last word. */

import { h } from "../ui/dom.js";

/** @import { GameStore } from "./store.js" */

const TICK_MS = 100;
const LOW_SECONDS = 10;
const MINUTE = 60;
const HOUR = 3600;

/**
 * @param {GameStore} store
 * @param {number} side
 */
export function clockFace(store, side) {
  const label = `${store.game.sides[side]}'s clock`;
  const element = h("span", { class: "clock", role: "timer", "aria-label": label });
  function show() {
    const { clock, receivedAt = 0 } = store.game;
    element.hidden = !clock;
    if (!clock) return;
    const isRunning = clock.running === side;
    const passed = isRunning ? (performance.now() - receivedAt) / 1000 : 0;
    const seconds = Math.max(0, clock.remaining[side] - passed);
    if (element.textContent !== reading(seconds)) element.textContent = reading(seconds);
    element.classList.toggle("running", isRunning);
    element.classList.toggle("low", seconds < LOW_SECONDS);
  }
  store.onChange(show);
  if (store.game.clock) {
    const timer = setInterval(show, TICK_MS);
    store.signal.addEventListener("abort", () => clearInterval(timer));
  }
  return element;
}

/**
 * Such as "1:05:00", "4:07" or "0:09.3".
 * @param {number} seconds
 */
function reading(seconds) {
  if (seconds < LOW_SECONDS) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  const [hours, ...rest] = [seconds / HOUR, (seconds % HOUR) / MINUTE, seconds % MINUTE].map(
    Math.floor,
  );
  const padded = rest.map((part) => String(part).padStart(2, "0"));
  return hours ? [hours, ...padded].join(":") : `${rest[0]}:${padded[1]}`;
}
