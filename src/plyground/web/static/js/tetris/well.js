/** The well. It knows no rules: it is told where each piece lands and which rows go. */

import { reducedMotion } from "../ui/preferences.js";
import { Blocks, COLOURS } from "./blocks.js";

/** @import { Cells, Drop } from "./requests.js" */
/** @typedef {{piece: string, cells: Cells}} Shown */
/** @typedef {{rows: string[][], fatal: Cells | null, falling?: Drop}} Contents */

/** Rows above the well, where a piece waits. */
export const SKY = 2;

const PAINT = {
  sky: "#0e1014",
  well: "#171a20",
  lane: "#ffffff0a",
  grid: "#ffffff0b",
  rim: "#ffffff38",
  fatal: "#ff6259",
  dead: "#565b66",
};
const HAIRLINE = 0.035;
// The shares of a drop's time that have gone when it lands, and when its rows have faded.
const LANDED = 0.45;
const FADED = 0.78;

export class Well {
  /** @type {string[][]} each cell's piece, from the floor up */
  #rows;
  /** @type {{drop: Drop, started: number, duration: number} | null} */
  #flight = null;
  /** @type {{held?: Shown, planned?: Shown}} */
  #ahead = {};
  /** @type {Cells | null} */
  #fatal = null;
  #frame = 0;
  #blocks;

  /**
   * @param {number} width
   * @param {number} height
   * @param {AbortSignal} signal
   */
  constructor(width, height, signal) {
    this.width = width;
    this.height = height;
    this.#rows = Array.from({ length: height }, () => this.#emptyRow());
    this.#blocks = new Blocks(width, height + SKY, () => this.#paint(), signal);
    this.canvas = this.#blocks.canvas;
  }

  /** The height of each column, once the piece that is falling has landed. */
  get heights() {
    const rows = this.#flight ? this.#rowsAfter(this.#flight.drop) : this.#rows;
    return Array.from({ length: this.width }, (_, x) => rows.findLastIndex((row) => row[x]) + 1);
  }

  /**
   * Shows a piece above where it would land, and perhaps where the next would follow.
   * @param {Shown} [held]
   * @param {Shown} [planned]
   */
  hold(held, planned) {
    this.#ahead = { held, planned };
    this.#repaint();
  }

  /**
   * @param {Drop} drop
   * @param {number} duration of its fall and of the clearing, in milliseconds
   */
  land(drop, duration) {
    this.#settle();
    this.#flight = { drop, duration, started: performance.now() };
    this.#ahead = {};
    if (!duration || reducedMotion.matches) this.#settle();
    this.#repaint();
  }

  /** All that `restore` needs. @returns {Contents} */
  get contents() {
    return { rows: this.#rows, fatal: this.#fatal, falling: this.#flight?.drop };
  }

  /** @param {Contents} contents */
  restore({ rows, fatal, falling }) {
    [this.#rows, this.#fatal] = [rows, fatal];
    if (falling) this.land(falling, 0);
  }

  #emptyRow() {
    return Array(this.width).fill("");
  }

  /** @param {Drop} drop */
  #rowsAfter({ piece, cells, cleared, after }) {
    const rows = this.#rows.map((row) => [...row]);
    if (!after.over) for (const [x, y] of cells) rows[y][x] = piece;
    const kept = rows.filter((_, y) => !cleared.includes(y));
    return [...kept, ...cleared.map(() => this.#emptyRow())];
  }

  #settle() {
    if (!this.#flight) return;
    const { drop } = this.#flight;
    [this.#flight, this.#rows] = [null, this.#rowsAfter(drop)];
    if (drop.after.over) this.#fatal = drop.cells;
  }

  #repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  }

  #paint() {
    const flight = this.#flight;
    const share = flight ? (performance.now() - flight.started) / flight.duration : 0;
    if (share >= (flight?.drop.cleared.length ? 1 : LANDED)) this.#settle();
    this.#paintBackground();
    if (this.#flight) {
      this.#paintFlight(this.#flight.drop, share);
      this.#repaint();
      return;
    }
    const blocks = this.#blocks;
    for (const [x, y, piece] of this.#stack()) {
      blocks.block(this.#fatal ? PAINT.dead : COLOURS[piece], x, y);
    }
    for (const [x, y] of this.#fatal ?? []) blocks.block(PAINT.fatal, x, y);
    const { held, planned } = this.#ahead;
    if (planned) blocks.outline(COLOURS[planned.piece], planned.cells, false);
    if (held) this.#paintHeld(held);
  }

  #paintBackground() {
    const { width, height } = this;
    const blocks = this.#blocks;
    blocks.shade(PAINT.sky, [0, height, width, SKY]);
    blocks.shade(PAINT.well, [0, 0, width, height]);
    for (let x = 1; x < width; x++)
      blocks.shade(PAINT.grid, [x - HAIRLINE / 2, 0, HAIRLINE, height]);
    for (let y = 1; y < height; y++)
      blocks.shade(PAINT.grid, [0, y - HAIRLINE / 2, width, HAIRLINE]);
    blocks.shade(PAINT.rim, [0, height, width, HAIRLINE]);
  }

  /** @returns {[number, number, string][]} */
  #stack() {
    return this.#rows.flatMap((row, y) =>
      row.flatMap((piece, x) =>
        piece ? [/** @type {[number, number, string]} */ ([x, y, piece])] : [],
      ),
    );
  }

  /**
   * How far above its landing place a piece waits.
   * @param {Cells} cells
   */
  #lift(cells) {
    return Math.max(0, this.height + SKY - 1 - Math.max(...cells.map(([, y]) => y)));
  }

  /** @param {Shown} held */
  #paintHeld({ piece, cells }) {
    const [blocks, lift] = [this.#blocks, this.#lift(cells)];
    for (const column of new Set(cells.map(([x]) => x))) {
      const above = Math.max(...cells.map(([x, y]) => (x === column ? y + 1 : 0)));
      blocks.shade(PAINT.lane, [column, above, 1, Math.max(0, this.height - above)]);
    }
    const isFatal = cells.some(([, y]) => y >= this.height);
    blocks.outline(isFatal ? PAINT.fatal : COLOURS[piece], cells, true);
    for (const [x, y] of cells) blocks.block(COLOURS[piece], x, y + lift);
  }

  /**
   * @param {Drop} drop
   * @param {number} share of its time that has gone
   */
  #paintFlight({ piece, cells, cleared }, share) {
    const blocks = this.#blocks;
    /** @type {(from: number, to: number) => number} */
    const progress = (from, to) => Math.max(0, Math.min(1, (share - from) / (to - from)));
    const [fallen, faded, sunk] = [
      progress(0, LANDED),
      progress(LANDED, FADED),
      progress(FADED, 1),
    ];
    /** @type {(x: number, y: number, piece: string, lift?: number) => void} */
    const paint = (x, y, piece, lift = 0) => {
      const gone = cleared.filter((row) => row < y).length;
      if (cleared.includes(y) && faded === 1) return;
      blocks.block(COLOURS[piece], x, y + lift - gone * sunk ** 2);
    };
    for (const [x, y, each] of this.#stack()) paint(x, y, each);
    for (const [x, y] of cells) paint(x, y, piece, this.#lift(cells) * (1 - fallen ** 2));
    // Full rows are wiped from the middle out. A flash, many times a second, could do harm.
    const wiped = faded < 1 ? faded * this.width : 0;
    for (const row of cleared) blocks.shade(PAINT.well, [(this.width - wiped) / 2, row, wiped, 1]);
  }
}
