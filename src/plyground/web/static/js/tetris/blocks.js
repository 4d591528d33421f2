/** A canvas that is painted in cells, sharp at any size. */

import { h } from "../ui/dom.js";

/** @import { Cells } from "./requests.js" */

/** @type {Record<string, string>} */
export const COLOURS = {
  I: "#35c4dc",
  O: "#f0c93b",
  T: "#b070e0",
  S: "#62c554",
  Z: "#ec5560",
  J: "#5080ec",
  L: "#f0923b",
};

// In cells.
const GAP = 0.04;
const CORNER = 0.16;
const INSET = 0.2;
const STROKE = 0.07;

export class Blocks {
  /** @type {Map<string, HTMLCanvasElement>} one block of each colour, at the present size */
  #sprites = new Map();

  /**
   * @param {number} columns
   * @param {number} rows
   * @param {() => void} onResize which has to paint again
   * @param {AbortSignal} signal
   */
  constructor(columns, rows, onResize, signal) {
    this.canvas = h("canvas", { role: "img", style: { "aspect-ratio": `${columns} / ${rows}` } });
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.columns = columns;
    this.rows = rows;
    this.cell = 1;
    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.cell = Math.max(1, Math.round((contentRect.width * devicePixelRatio) / columns));
      this.canvas.width = columns * this.cell;
      this.canvas.height = rows * this.cell;
      this.#sprites.clear();
      onResize();
    });
    observer.observe(this.canvas);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  clear() {
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
  }

  /**
   * A rectangle, from its lower left corner.
   * @param {string} colour
   * @param {[x: number, y: number, width: number, height: number]} box
   */
  shade(colour, [x, y, width, height]) {
    const { pen, cell } = this;
    pen.fillStyle = colour;
    pen.fillRect(x * cell, (this.rows - y - height) * cell, width * cell, height * cell);
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   */
  block(colour, x, y) {
    this.pen.drawImage(this.#sprite(colour), x * this.cell, (this.rows - 1 - y) * this.cell);
  }

  /**
   * @param {string} colour
   * @param {Cells} cells
   * @param {boolean} isSure solid and tinted, or else dashed
   */
  outline(colour, cells, isSure) {
    const { pen, cell } = this;
    const [edge, side] = [GAP + STROKE / 2, (1 - 2 * GAP - STROKE) * cell];
    pen.save();
    pen.beginPath();
    for (const [x, y] of cells) {
      pen.roundRect(
        (x + edge) * cell,
        (this.rows - 1 - y + edge) * cell,
        side,
        side,
        CORNER * cell,
      );
    }
    [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [colour, `${colour}38`, STROKE * cell];
    if (isSure) pen.fill();
    else pen.setLineDash([side / 8, side / 8]);
    pen.stroke();
    pen.restore();
  }

  /** @param {string} colour */
  #sprite(colour) {
    const known = this.#sprites.get(colour);
    if (known) return known;
    const sprite = h("canvas", { width: this.cell, height: this.cell });
    const pen = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
    pen.scale(this.cell, this.cell);
    const light = pen.createLinearGradient(0, 0, 0, 1);
    light.addColorStop(0, "#fff5");
    light.addColorStop(0.4, "#fff0");
    light.addColorStop(1, "#0003");
    /** @type {[string | CanvasGradient, number][]} */
    const coats = [
      [colour, GAP],
      [light, GAP],
      ["#ffffff1c", INSET],
    ];
    for (const [paint, margin] of coats) {
      pen.fillStyle = paint;
      pen.beginPath();
      pen.roundRect(margin, margin, 1 - 2 * margin, 1 - 2 * margin, CORNER - margin / 3);
      pen.fill();
    }
    this.#sprites.set(colour, sprite);
    return sprite;
  }
}
