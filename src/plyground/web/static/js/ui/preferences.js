/** Small choices that this browser remembers. Where storage is refused they last for the visit. */

const PREFIX = "plyground.";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Map<string, any>} */
const unsaved = new Map();

/**
 * The stored preference, or else the usual value.
 * @template T
 * @param {string} name
 * @param {T} usual
 * @returns {T}
 */
export function loadPreference(name, usual) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? usual;
  } catch {
    return usual;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function savePreference(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}
