/** The page has one notice for the state of things. This picks what matters most. */

/** @import { Status } from "../shapes.js" */

/** @type {Record<"engine" | "storage" | "copy", Status | null>} the most pressing first */
const concerns = { engine: null, storage: null, copy: null };
/** @type {Set<(status: Status) => void>} */
const listeners = new Set();

/** @returns {Status} */
function current() {
  return Object.values(concerns).find(Boolean) ?? { state: "ready" };
}

/** @param {(status: Status) => void} listener */
export function onStatus(listener) {
  listeners.add(listener);
  listener(current());
}

/** @param {keyof typeof concerns} subject @param {Status | null} status */
export function report(subject, status) {
  const before = current();
  concerns[subject] = status;
  if (JSON.stringify(before) === JSON.stringify(current())) return;
  for (const listener of listeners) listener(current());
}

/** @param {keyof typeof concerns} subject */
export function isTroubled(subject) {
  return concerns[subject] !== null;
}

/** @param {string} message @returns {Status} */
export function warning(message) {
  return { state: "offline", message };
}
