/** The pieces on a board. It animates the difference between two positions, whatever its cause. */

import { s } from "../ui/dom.js";
import { reducedMotion } from "../ui/preferences.js";
import { face, piece } from "./drawing.js";

/** @import { Layout } from "../types.js" */
/** @import { Occupant } from "./drawing.js" */

const PLACE_MS = 160;
const SLIDE_MS = 220;
const DROP_MS = 130; // for one square, and it gathers speed
const THROW_MS = 320;
const HALF_FLIP_MS = 130;
// A flip travels outward from the new disc by this much a square, and seeds are sown as fast.
const RIPPLE_MS = 45;

export class Pieces {
  element = s("g");
  #layout;
  /** @type {(Occupant | null)[]} */
  #occupants = [];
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
   * @param {(Occupant | null)[]} occupants
   * @param {boolean} isAnimated
   * @param {number[]} [route] the squares of the last move, which a piece that slides follows
   * @returns {boolean} whether anything changed
   */
  show(occupants, isAnimated, route = []) {
    const before = this.#occupants;
    const changed = occupants.flatMap((it, index) => (isAlike(it, before[index]) ? [] : [index]));
    const old = new Map(this.#drawn);
    this.#occupants = occupants;
    for (const index of changed) this.#redraw(index);
    if (!isAnimated || reducedMotion.matches) return changed.length > 0;

    const { squares } = this.#layout;
    const left = changed.filter((index) => !occupants[index]);
    // The piece that has moved is matched first, so that it is not taken for another of its side.
    left.sort((a, b) => Number(route.includes(b)) - Number(route.includes(a)));
    const origin = squares[changed.find((index) => !before[index]) ?? -1];
    const taken = [];
    for (const index of changed) {
      const [now, was] = [occupants[index], before[index]];
      if (!now) continue;
      if (now.count !== undefined || now.kind === "die" || (was && was.side === now.side)) {
        const distance = (index - (route[0] ?? index) + squares.length) % squares.length;
        this.#change(index, old.get(index), now.kind === "die" ? 0 : distance * RIPPLE_MS);
        continue;
      }
      const source = left.findIndex((each) => before[each]?.side === now.side);
      if (source >= 0 && !squares[index].between) {
        const [from] = left.splice(source, 1);
        const [start, end] = [route.indexOf(from), route.lastIndexOf(index)];
        this.#slide(start >= 0 && end > start ? route.slice(start, end + 1) : [from, index]);
        if (was) taken.push(index);
      } else if (was) {
        const [here, { x, y }] = [squares[index], origin ?? squares[index]];
        this.#flip(index, was, Math.max(Math.abs(here.x - x), Math.abs(here.y - y)) * RIPPLE_MS);
      } else this.#place(index);
    }
    for (const index of [...left, ...taken])
      this.#fade(/** @type {SVGGElement} */ (old.get(index)));
    return changed.length > 0;
  }

  /** @param {number} index */
  #redraw(index) {
    this.#drawn.get(index)?.remove();
    this.#drawn.delete(index);
    const occupant = this.#occupants[index];
    if (!occupant) return;
    const made = piece(this.#layout, this.#layout.squares[index], occupant);
    this.#drawn.set(index, made);
    this.element.append(made);
  }

  /**
   * @param {number} index
   * @param {PropertyIndexedKeyframes} keyframes
   * @param {KeyframeAnimationOptions} timing
   */
  #animate(index, keyframes, timing) {
    this.at(index)?.firstElementChild?.animate(keyframes, { easing: "ease-out", ...timing });
  }

  /** @param {number} index */
  #place(index) {
    const fall = this.#layout.squares[index].y + 1;
    if (this.#layout.style === "rack") {
      const timing = { duration: DROP_MS * Math.sqrt(fall), easing: "ease-in" };
      this.#animate(index, { translate: [`0 ${-fall}px`, "0 0"] }, timing);
    } else this.#animate(index, { scale: [1.25, 1], opacity: [0, 1] }, { duration: PLACE_MS });
  }

  /** @param {number[]} route */
  #slide(route) {
    const stops = route.map((index) => this.#layout.squares[index]);
    const end = stops[stops.length - 1];
    const translate = stops.map(({ x, y }) => `${x - end.x}px ${y - end.y}px`);
    const duration = SLIDE_MS * (route.length - 1);
    this.#animate(route[route.length - 1], { translate }, { duration });
  }

  /**
   * A new count or kind takes the old one's place.
   * @param {number} index
   * @param {SVGGElement | undefined} old
   * @param {number} delay
   */
  #change(index, old, delay) {
    if (this.#occupants[index]?.kind === "die") {
      this.#animate(
        index,
        { rotate: ["-200deg", "0deg"], scale: [0.6, 1] },
        { duration: THROW_MS },
      );
      return;
    }
    if (old && delay) {
      this.element.append(old);
      old.animate({}, delay).addEventListener("finish", () => old.remove());
      this.#animate(index, { visibility: ["hidden", "hidden"] }, { duration: delay });
    }
    this.#animate(index, { scale: [1.18, 1] }, { duration: PLACE_MS, delay });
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
   * @param {Occupant} old
   * @param {number} delay
   */
  #flip(index, old, delay) {
    const back = face(this.#layout, old, this.#layout.squares[index]);
    const [flat, edgeOn, duration] = ["1 1", "0 1.15", HALF_FLIP_MS];
    const timing = { duration, delay: delay + duration };
    this.#animate(index, { scale: [edgeOn, flat] }, { ...timing, fill: "backwards" });
    this.at(index)?.append(back);
    const turning = back.animate(
      { scale: [flat, edgeOn] },
      { duration, delay, easing: "ease-in", fill: "forwards" },
    );
    turning.addEventListener("finish", () => back.remove());
  }
}

/**
 * @param {Occupant?} [one]
 * @param {Occupant?} [other]
 */
export function isAlike(one, other) {
  if (!one || !other) return !one && !other;
  const isSameKind = (one.kind ?? "") === (other.kind ?? "");
  return one.side === other.side && isSameKind && one.count === other.count;
}
