/** Picks the most pressing problem, for the page's one status notice. */

/** @import { Status } from "../types.js" */

/** @type {Record<"engine" | "storage" | "copy", Status | null>} the most pressing first */
const problems = { engine: null, storage: null, copy: null };
/** @type {Set<(status: Status) => void>} */
const listeners = new Set();

/** @returns {Status} */
function current() {
  return Object.values(problems).find(Boolean) ?? { state: "ready" };
}

/** @param {(status: Status) => void} listener */
export function onStatus(listener) {
  listeners.add(listener);
  listener(current());
}

/** @param {keyof typeof problems} subject @param {Status | null} status */
export function report(subject, status) {
  const before = current();
  problems[subject] = status;
  if (JSON.stringify(before) === JSON.stringify(current())) return;
  for (const listener of listeners) listener(current());
}

/** @param {keyof typeof problems} subject */
export function hasProblem(subject) {
  return problems[subject] !== null;
}

/** @param {string} message @returns {Status} */
export function warning(message) {
  return { state: "offline", message };
}
