/** A board of squares: its frame and coordinates, its pieces, and a cell over each square. */

import { fill, h, s, set } from "../ui/dom.js";
import { surface, through } from "./drawing.js";
import { Pieces } from "./pieces.js";

/** @import { Layout, Square } from "../shapes.js" */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Grid {
  #underlay = s("g", { class: "underlay" });
  #overlay = s("g", { class: "overlay" });

  /**
   * @param {Layout} layout
   * @param {(name: string) => void} onPress by pointer, Enter or Space
   */
  constructor(layout, onPress) {
    this.layout = layout;
    this.pieces = new Pieces(layout);
    /** One for each of the layout's squares, in its order. */
    this.cells = layout.squares.map((square) => this.#cell(square, onPress));
    const rows = layout.rows.map((_, y) => {
      const squares = layout.squares.filter((square) => square.y === y).sort((a, b) => a.x - b.x);
      const cells = squares.map(({ name }) => this.cells[this.indexOf(name)]);
      return h("div", { role: "row" }, cells);
    });
    const picture = surface(layout);
    picture.append(this.#underlay, this.pieces.element, this.#overlay);
    const style = { "--columns": layout.columns.length, "--rows": layout.rows.length };
    this.element = h(
      "div",
      { class: `board ${layout.style}`, style },
      coordinates("files", layout.columns),
      coordinates("ranks", layout.rows),
      h(
        "div",
        { class: "field-of-play" },
        picture,
        h("div", { class: "cells", role: "grid", "aria-label": "Board" }, rows),
      ),
    );
    const middle = { x: (layout.columns.length - 1) / 2, y: (layout.rows.length - 1) / 2 };
    this.#nearest(middle, layout.squares)?.setAttribute("tabindex", "0");
  }

  /** @param {string?} name */
  indexOf(name) {
    return this.layout.squares.findIndex((square) => square.name === name);
  }

  /** @param {string[][]} lines mills, or the line that won */
  highlight(lines) {
    const paths = lines.map((line) => s("path", { d: through(this.layout, line) }));
    fill(this.layout.style === "men" ? this.#underlay : this.#overlay, paths);
  }

  /**
   * @param {Square} square
   * @param {(name: string) => void} onPress
   */
  #cell(square, onPress) {
    const cell = h("div", {
      role: "gridcell",
      tabindex: -1,
      "data-square": square.name,
      style: { "grid-area": `${square.y + 1} / ${square.x + 1}` },
    });
    cell.addEventListener("click", () => onPress(square.name));
    cell.addEventListener("focus", () => {
      for (const each of this.cells) set(each, { tabindex: each === cell ? 0 : -1 });
    });
    cell.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "Enter" || event.key === " ") onPress(square.name);
      else if (event.key in DIRECTIONS) this.#neighbour(square, DIRECTIONS[event.key])?.focus();
      else return;
      event.preventDefault();
    });
    return cell;
  }

  /**
   * The next cell that way in the same row or column.
   * @param {Square} from
   * @param {[number, number]} direction
   */
  #neighbour(from, [right, down]) {
    const ahead = this.layout.squares.filter(
      ({ x, y }) => Math.sign(x - from.x) === right && Math.sign(y - from.y) === down,
    );
    return this.#nearest(from, ahead);
  }

  /**
   * @param {{x: number, y: number}} point
   * @param {Square[]} squares
   * @returns {HTMLElement | undefined}
   */
  #nearest(point, squares) {
    const distances = squares.map(({ x, y }) => Math.hypot(x - point.x, y - point.y));
    return this.cells[this.indexOf(squares[distances.indexOf(Math.min(...distances))]?.name)];
  }
}

/**
 * @param {string} kind
 * @param {string[]} labels
 */
function coordinates(kind, labels) {
  const spans = labels.map((label) => h("span", {}, label));
  return h("div", { class: kind, "aria-hidden": true }, spans);
}
