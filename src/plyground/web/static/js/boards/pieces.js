/** The pieces on a board. It animates the difference between two positions, whatever its cause. */

import { s } from "../ui/dom.js";
import { face, piece } from "./drawing.js";

/** @import { Layout, Square } from "../shapes.js" */

export const EMPTY = ".";

const PLACE_MS = 160;
const SLIDE_MS = 220;
const HALF_FLIP_MS = 130;
// A flip travels outward from the new disc by this much a square.
const RIPPLE_MS = 45;

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Pieces {
  element = s("g");
  #layout;
  #owners = "";
  /** @type {Map<number, SVGGElement>} by the index of the square */
  #drawn = new Map();

  /** @param {Layout} layout */
  constructor(layout) {
    this.#layout = layout;
  }

  /** @param {number} index */
  at(index) {
    return this.#drawn.get(index);
  }

  /**
   * @param {string} owners
   * @param {boolean} isAnimated
   * @returns {boolean} whether anything changed
   */
  show(owners, isAnimated) {
    const before = this.#owners || EMPTY.repeat(owners.length);
    const changed = [...owners].flatMap((owner, index) => (owner === before[index] ? [] : [index]));
    const old = new Map(this.#drawn);
    this.#owners = owners;
    for (const index of changed) this.#redraw(index);
    if (!isAnimated || stillness.matches) return changed.length > 0;

    const { squares } = this.#layout;
    const arrived = changed.filter((index) => before[index] === EMPTY);
    const left = changed.filter((index) => owners[index] === EMPTY);
    const flipped = changed.filter((index) => before[index] !== EMPTY && owners[index] !== EMPTY);
    for (const index of arrived) {
      const source = left.findIndex((each) => before[each] === owners[index]);
      const [from] = source < 0 ? [] : left.splice(source, 1);
      this.#arrive(index, squares[from]);
    }
    for (const index of left) this.#fade(/** @type {SVGGElement} */ (old.get(index)));
    for (const index of flipped) {
      const [here, origin] = [squares[index], squares[arrived[0] ?? index]];
      const distance = Math.max(Math.abs(here.x - origin.x), Math.abs(here.y - origin.y));
      this.#flip(index, Number(before[index]), distance * RIPPLE_MS);
    }
    return changed.length > 0;
  }

  /** @param {number} index */
  #redraw(index) {
    this.#drawn.get(index)?.remove();
    this.#drawn.delete(index);
    if (this.#owners[index] === EMPTY) return;
    const made = piece(this.#layout, this.#layout.squares[index], Number(this.#owners[index]));
    this.#drawn.set(index, made);
    this.element.append(made);
  }

  /**
   * @param {number} index
   * @param {Square} [from]
   */
  #arrive(index, from) {
    const { x, y } = this.#layout.squares[index];
    const keyframes = from
      ? { translate: [`${from.x - x}px ${from.y - y}px`, "0 0"] }
      : { scale: [1.25, 1], opacity: [0, 1] };
    const timing = { duration: from ? SLIDE_MS : PLACE_MS, easing: "ease-out" };
    this.at(index)?.firstElementChild?.animate(keyframes, timing);
  }

  /** @param {SVGGElement} gone */
  #fade(gone) {
    this.element.prepend(gone);
    const timing = { duration: SLIDE_MS, delay: PLACE_MS };
    const fading = gone.firstElementChild?.animate({ scale: 0.5, opacity: 0 }, timing);
    fading?.addEventListener("finish", () => gone.remove());
  }

  /**
   * @param {number} index
   * @param {number} oldSide
   * @param {number} delay
   */
  #flip(index, oldSide, delay) {
    const [front, back] = [this.at(index)?.firstElementChild, face(this.#layout, oldSide)];
    const [flat, edgeOn, duration] = ["1 1", "0 1.15", HALF_FLIP_MS];
    this.at(index)?.append(back);
    const turning = back.animate(
      { scale: [flat, edgeOn] },
      { duration, delay, easing: "ease-in", fill: "forwards" },
    );
    turning.addEventListener("finish", () => back.remove());
    front?.animate(
      { scale: [edgeOn, flat] },
      { duration, delay: delay + duration, easing: "ease-out", fill: "backwards" },
    );
  }
}
