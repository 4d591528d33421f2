/** A board of squares: its frame and coordinates, its pieces, and a cell over each square. */

import { fill, h, s, set } from "../ui/dom.js";
import { front, surface, through, turning } from "./backgrounds.js";
import { claims, slantOf } from "./drawing.js";
import { Pieces } from "./pieces.js";

/** @import { Layout, Square } from "../types.js" */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// A key leads to the nearest square that way, where a step aside counts this much more.
const ASIDE_COST = 1.2;
// The length and the thickness of what is pressed to place a wall.
const WALL_CELL = { width: 0.7, height: 0.3 };
const LINE_CELL = { width: 0.66, height: 0.66 };

export class Grid {
  #underlay = s("g", { class: "underlay" });
  #overlay = s("g", { class: "overlay" });
  #claims = s("g");

  /**
   * @param {Layout} layout
   * @param {(name: string) => void} onPress by pointer, Enter or Space
   */
  constructor(layout, onPress) {
    this.layout = layout;
    this.pieces = new Pieces(layout);
    /** One for each of the layout's squares, in its order. */
    this.cells = layout.squares.map((square) => this.#cell(square, onPress));
    const heights = [...new Set(layout.squares.map(({ y }) => y))].sort((a, b) => a - b);
    const rows = heights.map((y) => {
      const squares = layout.squares.filter((square) => square.y === y).sort((a, b) => a.x - b.x);
      const cells = squares.map(({ name }) => this.cells[this.indexOf(name)]);
      return h("div", { role: "row" }, cells);
    });
    const picture = surface(layout);
    set(this.#claims, { transform: turning(layout) });
    picture.append(this.#underlay, this.pieces.element, ...front(layout));
    picture.append(this.#claims, this.#overlay);
    const style = { "--columns": layout.width, "--rows": layout.height };
    this.element = h(
      "div",
      { class: `board ${layout.style}${layout.blocks ? " blocked" : ""}`, style },
      coordinates("files", layout.columns),
      coordinates("ranks", layout.rows),
      h(
        "div",
        { class: "field-of-play" },
        picture,
        h("div", { class: "cells", role: "grid", "aria-label": "Board" }, rows),
      ),
    );
    const middle = { x: (layout.width - 1) / 2, y: (layout.height - 1) / 2 };
    this.#nearest(middle, layout.squares)?.setAttribute("tabindex", "0");
  }

  /** @param {string?} name */
  indexOf(name) {
    return this.layout.squares.findIndex((square) => square.name === name);
  }

  /** @param {string} claimed the owner of each block */
  claim(claimed) {
    fill(this.#claims, claims(this.layout, claimed));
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
    const wall = square.between && (this.layout.style === "dots" ? LINE_CELL : WALL_CELL);
    const { width = 1, height = 1 } = wall || square;
    const rotate = wall ? `${slantOf(this.layout, square)}deg` : "";
    const cell = h("div", {
      role: "gridcell",
      tabindex: -1,
      "data-square": square.name,
      "data-wall": Boolean(wall),
      style: { "--x": square.x, "--y": square.y, "--width": width, "--height": height, rotate },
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
   * The next cell that way. Where lines join the points, it is one in the same row or column.
   * @param {Square} from
   * @param {[number, number]} direction
   */
  #neighbour(from, [right, down]) {
    const { squares, style, columns } = this.layout;
    const ahead = squares.flatMap(({ x, y }, index) => {
      const along = (x - from.x) * right + (y - from.y) * down;
      const aside = (x - from.x) * down + (y - from.y) * right;
      const isInLine = aside === 0 || style !== "men" || columns.length === 0;
      // Of two that are as near, opposite keys choose opposite ones, so that each undoes the other.
      const cost = along + ASIDE_COST * Math.abs(aside) - aside / 100;
      return along > 0.01 && isInLine ? [{ index, cost }] : [];
    });
    return this.cells[ahead.sort((a, b) => a.cost - b.cost)[0]?.index];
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
