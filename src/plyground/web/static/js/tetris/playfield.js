/** The wells, with the next piece and the figures beside them. */

import { fill, h, set } from "../ui/dom.js";
import { counted } from "../ui/wording.js";
import { Blocks, COLOURS } from "./blocks.js";
import { SKY, Well } from "./well.js";

/** @import { Cells, Drop, Options, Standing } from "./requests.js" */

const PREVIEW_COLUMNS = 4;
const PREVIEW_ROWS = 2;

/** A number under its name. */
export class Figure {
  #value = h("dd", {}, "–");

  /** @param {string} name */
  constructor(name) {
    this.element = h("div", { "data-figure": name }, h("dt", {}, name), this.#value);
  }

  /** @param {number} [value] */
  show(value) {
    this.#value.textContent = value === undefined ? "–" : Math.round(value).toLocaleString("en");
  }
}

/** One player's well, under a name. */
export class PlayerWell {
  /** @type {Standing | null} */
  standing = null;
  name = h("span", { class: "name clipped" });
  #lines = h("span", { class: "lines" });
  #verdict = h("div", { class: "verdict" });

  /**
   * @param {Options["sizes"][number]} size
   * @param {AbortSignal} signal
   */
  constructor({ width, height }, signal) {
    this.well = new Well(width, height, signal);
    set(this.well.canvas, { "aria-label": "An empty well" });
    this.element = h(
      "figure",
      { class: "seat" },
      h("figcaption", {}, this.name, this.#lines),
      h("div", { class: "frame" }, this.well.canvas, this.#verdict),
    );
  }

  /**
   * @param {Drop} drop
   * @param {number} duration
   */
  land(drop, duration) {
    this.well.land(drop, duration);
    this.standing = drop.after;
  }

  /** Brings the words up to date. At speed that is done once a frame, and not for each piece. */
  describe() {
    if (!this.standing) return;
    const { lines, over } = this.standing;
    const score = counted(lines, "line");
    this.#lines.textContent = score;
    fill(this.#verdict, over && [h("strong", {}, "Game over"), score]);
    set(this.well.canvas, {
      "aria-label": `Heights of the columns: ${this.well.heights.join(", ")}`,
    });
  }
}

/** Lays out one seat or two, and shows the first one's next piece and count. */
export class Playfield {
  /** @type {string | null} */
  #next = null;
  #pieces = new Figure("Pieces");
  #lines = new Figure("Lines");
  #preview;
  #shapes;

  /**
   * @param {PlayerWell[]} seats
   * @param {Figure[]} figures
   * @param {Options["shapes"]} shapes
   * @param {AbortSignal} signal
   */
  constructor(seats, figures, shapes, signal) {
    this.seats = seats;
    this.#shapes = shapes;
    this.#preview = new Blocks(PREVIEW_COLUMNS, PREVIEW_ROWS, () => this.#paintNext(), signal);
    set(this.#preview.canvas, { "aria-label": "No next piece" });
    const { width, height } = seats[0].well;
    const counts = [this.#lines, this.#pieces, ...figures].map((figure) => figure.element);
    this.element = h(
      "div",
      {
        class: seats.length > 1 ? "wells two" : "wells",
        style: { "--columns": String(width), "--rows": String(height + SKY) },
      },
      seats[0].element,
      h(
        "div",
        { class: "beside" },
        h("div", { class: "next" }, h("span", {}, "Next"), h("div", {}, this.#preview.canvas)),
        h("dl", {}, counts),
      ),
      seats[1]?.element,
    );
  }

  describe() {
    for (const seat of this.seats) seat.describe();
    const { standing } = this.seats[0];
    if (!standing) return;
    this.#lines.show(standing.lines);
    this.#pieces.show(standing.pieces);
    this.#next = standing.next;
    set(this.#preview.canvas, { "aria-label": `Next piece: ${standing.next ?? "none"}` });
    this.#paintNext();
  }

  #paintNext() {
    this.#preview.clear();
    if (!this.#next) return;
    const cells = this.#shapes[this.#next];
    const [width, height] = [0, 1].map((axis) => 1 + Math.max(...cells.map((cell) => cell[axis])));
    const [left, bottom] = [(PREVIEW_COLUMNS - width) / 2, (PREVIEW_ROWS - height) / 2];
    for (const [x, y] of cells) this.#preview.block(COLOURS[this.#next], left + x, bottom + y);
  }
}

/**
 * Where a piece lies, in words.
 * @param {Cells} cells
 */
export function describeCells(cells) {
  const [columns, rows] = ["column", "row"].map((noun, axis) => {
    const places = cells.map((cell) => cell[axis] + 1);
    const [least, most] = [Math.min(...places), Math.max(...places)];
    return least === most ? `${noun} ${least}` : `${noun}s ${least} to ${most}`;
  });
  return `${columns}, ${rows}`;
}

/**
 * A drop, for a screen reader.
 * @param {Drop} drop
 */
export function narration({ piece, cells, cleared, after }) {
  if (after.over)
    return `${piece} sticks out of the top. Game over, with ${counted(after.lines, "line")}.`;
  const clearing = cleared.length ? ` ${counted(cleared.length, "line")} cleared.` : "";
  return `${piece} landed in ${describeCells(cells)}.${clearing} Now ${after.piece}, then ${after.next}.`;
}
