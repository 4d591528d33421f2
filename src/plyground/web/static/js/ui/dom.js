/** Builds elements. Strings become text nodes, so nothing that a user wrote is read as markup. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/**
 * Attributes by name. `onclick` and the like add listeners, and `style` is an object of properties.
 * @typedef {Record<string, any>} Props
 */

const SVG = "http://www.w3.org/2000/svg";

/**
 * An HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  return fill(set(document.createElement(tag), props), ...children);
}

/**
 * An SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...(Child | Child[])} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function s(tag, props = {}, ...children) {
  return fill(set(document.createElementNS(SVG, tag), props), ...children);
}

/**
 * Sets attributes. False and null remove one, except that ARIA's states spell out their value.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Props} props
 */
export function set(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null) element.removeAttribute(name);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") {
      for (const [key, each] of Object.entries(value)) element.style.setProperty(key, each);
    } else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else element.setAttribute(name, value);
  }
  return element;
}

/**
 * Replaces an element's children, leaving out false and null.
 * @template {Element} E
 * @param {E} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const kept = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();
/** @type {Node?} what a mouse button or a finger is down on */
let pressedNode = null;
/** @type {Map<Element, () => void>} the refills that wait for it to be let go */
const postponed = new Map();

addEventListener("pointerdown", ({ target }) => {
  pressedNode = target instanceof Node ? target : null;
});
for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  // The click comes after the release, and has to find what was pressed.
  addEventListener(type, () =>
    setTimeout(() => {
      const refills = [...postponed.values()];
      pressedNode = null;
      postponed.clear();
      for (const run of refills) run();
    }),
  );
}

/**
 * Fills an element again only if what it shows has changed, and keeps the keyboard's place in it.
 * It waits while something in it is pressed, since a click on what has been replaced is lost.
 * @param {Element} element
 * @param {unknown} facts all that `build` depends on
 * @param {() => Child | Child[]} build
 */
export function refill(element, facts, build) {
  if (element.contains(pressedNode)) {
    postponed.set(element, () => refill(element, facts, build));
    return;
  }
  const key = JSON.stringify(facts);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const stops = () => [...element.querySelectorAll("button, a, input, select, [tabindex]")];
  const place = stops().findIndex((stop) => stop.matches(":focus"));
  fill(element, build());
  if (place < 0) return;
  const after = /** @type {HTMLElement[]} */ (stops());
  (after[place] ?? after.at(-1))?.focus({ preventScroll: true });
}

/** @param {string} id of an element in index.html */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let idsGiven = 0;

/** An id that no other element has, to tie a label to its control. */
export function freshId() {
  idsGiven += 1;
  return `id${idsGiven}`;
}

/**
 * Loads a stylesheet once.
 * @param {URL} url
 * @returns {Promise<unknown>}
 */
export async function stylesheet(url) {
  if ([...document.styleSheets].some((sheet) => sheet.href === url.href)) return;
  return new Promise((onload, onerror) => {
    document.head.append(h("link", { rel: "stylesheet", href: url, onload, onerror }));
  });
}
