/** Draws pieces: discs and marks, their kinds, seeds, dice and walls. A square is one unit wide. */

import { s } from "../ui/dom.js";
import "./paints.js";

/** @import { Layout, Placement, Square } from "../types.js" */
/** @typedef {{side: number?, kind?: string, count?: number}} Occupant what stands on a square */

export const EMPTY = ".";
export const NOBODYS = "*";

const USUAL_RADIUS = 0.42;
/** @type {Record<string, number>} */
const RADII = { stones: 0.47, men: 0.36, marks: 0.26, chequered: 0.39, rack: 0.43, table: 0.34 };
const GROOVED_STYLES = ["men", "chequered", "rack"];
/** @type {Record<string, string>} U+FE0E asks for the glyph, and not for a picture. */
const CHESSMEN = { queen: "♛", rook: "♜", bishop: "♝", knight: "♞", pawn: "♟\ufe0e" };
const CROWN = "M-.5 .3-.6-.28-.27-.02 0-.46 .27-.02 .6-.28 .5 .3ZM-.5 .38h1v.13h-1Z";
// For each face of a die, its pips on a grid of nine.
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
const SEED_RADIUS = 0.092;
const SEEDS_TO_A_SQUARE = 13;
const SEED_PAINTS = ["white", "red", "blue", "yellow", "green"];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * The layout after so many quarter turns clockwise. Its squares keep their order.
 * @param {Layout} layout
 * @param {number} quarters
 * @returns {Layout}
 */
export function turned(layout, quarters) {
  if (quarters % 4 === 0) return layout;
  const { width, height, columns, rows } = layout;
  /** @type {<T extends {x: number, y: number}>(point: T) => T} */
  const turn = (point) => ({ ...point, x: height - 1 - point.y, y: point.x });
  const once = {
    ...layout,
    ...{ width: height, height: width, columns: rows.toReversed(), rows: columns },
    squares: layout.squares.map((it) => ({ ...turn(it), width: it.height, height: it.width })),
    captions: layout.captions.map(turn),
    upright: layout.upright ?? layout,
    quarters: (layout.quarters ?? 0) + 1,
  };
  return turned(once, quarters - 1);
}

/**
 * The custom properties that colour a graph of the two sides' chances.
 * @param {Layout} layout
 */
export function tints({ colours }) {
  return { "--first": `var(--${colours[0]}-tint)`, "--second": `var(--${colours[1]}-tint)` };
}

/**
 * What stands on each square.
 * @param {Layout} layout
 * @param {Placement} placement
 * @returns {(Occupant | null)[]}
 */
export function occupantsOf({ squares }, { owners, kinds, counts, throw: pips }) {
  return squares.map(({ name }, index) => {
    if (owners[index] === EMPTY) return null;
    const kind = Object.hasOwn(kinds, name) ? kinds[name] : undefined;
    const thrown = kind === "die" ? (pips ?? undefined) : undefined;
    return {
      side: owners[index] === NOBODYS ? null : Number(owners[index]),
      kind,
      count: Object.hasOwn(counts, name) ? counts[name] : thrown,
    };
  });
}

/**
 * What a square holds, as far as its marks have to keep clear of it.
 * @param {Occupant?} occupant
 */
export function holding(occupant) {
  return occupant && (occupant.kind || occupant.count !== undefined ? "emblem" : "piece");
}

/**
 * A square's contents in words, such as "Black king" or "4".
 * @param {Square} square
 * @param {Occupant?} occupant
 * @param {string[]} sides
 */
export function inWords(square, occupant, sides) {
  if (!occupant) return square.between ? "no wall" : "empty";
  const words = [
    sides[occupant.side ?? -1],
    square.between && "wall",
    occupant.kind,
    occupant.count,
  ];
  return words.filter((word) => word || word === 0).join(" ") || "blocked";
}

/**
 * How far a wall's place is turned, in degrees, so that the wall runs along its x axis.
 * @param {Layout} layout
 * @param {Square} wall
 */
export function slantOf({ squares, style }, wall) {
  const { x, y } = squares.find(({ name }) => name === wall.between?.[0]) ?? wall;
  return (Math.atan2(wall.y - y, wall.x - x) * 180) / Math.PI + (style === "dots" ? 0 : 90);
}

/**
 * A piece, about the origin.
 * @param {Layout} layout
 * @param {Occupant} occupant
 * @param {Square} [square] where it stands, unless it is shown beside text
 */
export function face(layout, { side, kind, count }, square) {
  const { style } = layout;
  const paint = side === null ? "neutral" : layout.colours[side];
  const r = RADII[style] ?? USUAL_RADIUS;
  if (square?.between) {
    const transform = `rotate(${slantOf(layout, square)})`;
    return s("g", { class: `face wall ${paint}` }, s("path", { d: "M-.43 0H.43", transform }));
  }
  if (kind === "die") return die(count ?? 0);
  if (style === "pits" && square && count !== undefined) return seeds(square, count);
  if (style === "marks" && side !== null && !kind && count === undefined) {
    const d = `M${-r} ${-r}L${r} ${r}M${r} ${-r}L${-r} ${r}`;
    const mark = side ? s("circle", { r: r * 1.08 }) : s("path", { d });
    return s("g", { class: `face mark ${paint}` }, mark);
  }
  const size = style === "marks" ? USUAL_RADIUS : r;
  const grooves = kind || count !== undefined ? [0.82] : [0.72, 0.42];
  return s(
    "g",
    { class: `face ${paint}` },
    s("circle", { class: "shade", r: size * 1.14, cx: 0.01, cy: 0.04 }),
    s("circle", { class: "body", r: size }),
    (GROOVED_STYLES.includes(style) || count !== undefined) &&
      grooves.map((part) => s("circle", { class: "groove", r: size * part })),
    emblem(size, kind, count),
  );
}

/**
 * @param {number} r of the piece
 * @param {string} [kind]
 * @param {number} [count]
 */
function emblem(r, kind = "", count = undefined) {
  if (kind === "king" && count === undefined) {
    return s("path", { class: "crown", d: CROWN, transform: `scale(${r * 0.9})` });
  }
  const letter = Object.hasOwn(CHESSMEN, kind) ? CHESSMEN[kind] : [...kind][0]?.toUpperCase();
  const text = `${letter ?? ""}${count ?? ""}`;
  const size = r * Math.min(Object.hasOwn(CHESSMEN, kind) ? 1.45 : 1, 2.1 / text.length);
  return text && lettering(text, size, 0);
}

/**
 * Text on a piece. Browsers have a least size for text, so it is set large and scaled down.
 * @param {string} text
 * @param {number} size
 * @param {number} y
 */
function lettering(text, size, y) {
  return s("text", { transform: `translate(0 ${y}) scale(${size / 100})` }, text);
}

/** @param {number} pips 0 for a die that has not been thrown */
function die(pips) {
  const half = 0.31;
  const box = { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 0.11 };
  const spots = [...(PIPS[pips] ?? "")].map(Number).map((at) => {
    const [cx, cy] = [(at % 3) - 1, Math.floor(at / 3) - 1].map((step) => step * 0.165);
    return s("circle", { class: "pip", cx, cy, r: 0.054 });
  });
  return s(
    "g",
    { class: "face die white" },
    s("rect", { class: "side", ...box, y: 0.035 - half }),
    s("rect", { class: "body", ...box }),
    spots.length ? spots : lettering(pips ? String(pips) : "?", 0.34, 0),
  );
}

/**
 * Seeds in a spiral from the middle of their pit, and their number.
 * @param {Square} square
 * @param {number} count
 */
function seeds({ x, y, width = 1, height = 1 }, count) {
  const room = Math.round(SEEDS_TO_A_SQUARE * width * height);
  const stretch = Math.sqrt(height / width) ** 1.25;
  const start = Math.round(3 * x + 7 * y + SEED_PAINTS.length);
  const drawn = Array.from({ length: Math.max(0, Math.min(count, room)) }, (_, index) => {
    const reach = SEED_RADIUS * 1.16 * Math.sqrt(index + 0.45) * (count > room * 0.45 ? 0.8 : 1);
    const angle = start + index * GOLDEN_ANGLE;
    const [cx, cy] = [(reach * Math.cos(angle)) / stretch, reach * Math.sin(angle) * stretch];
    return s(
      "g",
      { class: SEED_PAINTS.at((start + index) % SEED_PAINTS.length) },
      s("circle", { class: "shade", r: SEED_RADIUS * 1.25, cx, cy: cy - 0.07 }),
      s("circle", { class: "body", r: SEED_RADIUS, cx, cy: cy - 0.09 }),
    );
  });
  const number = lettering(String(count), 0.27, height / 2 - 0.24);
  return s("g", { class: count ? "face seeds" : "face seeds none" }, drawn, number);
}

/**
 * @param {Layout} layout
 * @param {Square} square
 * @param {Occupant} occupant
 */
export function piece(layout, square, occupant) {
  const transform = `translate(${square.x} ${square.y})`;
  return s("g", { class: "piece", transform }, face(layout, occupant, square));
}

/**
 * A piece as a small picture beside text.
 * @param {Layout} layout
 * @param {number | Occupant} what a side, for its plain piece
 */
export function token(layout, what) {
  const occupant = typeof what === "number" ? { side: what } : what;
  const isUsual = layout.style === "marks" || occupant.kind === "die";
  const half = isUsual ? USUAL_RADIUS : (RADII[layout.style] ?? USUAL_RADIUS) * 1.12;
  const viewBox = `${-half} ${-half} ${2 * half} ${2 * half}`;
  return s("svg", { class: "token", viewBox, "aria-hidden": true }, face(layout, occupant));
}

/**
 * The number of the block that holds a square.
 * @param {Layout} layout
 * @param {number} index
 */
export function blockOf(layout, index) {
  const { blocks, width, squares } = layout.upright ?? layout;
  const { x, y } = squares[index];
  return Math.floor(y / blocks) * (width / blocks) + Math.floor(x / blocks);
}

/**
 * A large piece over each block that a side has won, in the upright board's coordinates.
 * @param {Layout} layout
 * @param {string} claimed
 */
export function claims(layout, claimed) {
  const { blocks, width } = layout.upright ?? layout;
  return [...claimed].flatMap((owner, index) => {
    if (owner === EMPTY) return [];
    const across = width / blocks;
    const [x, y] = [index % across, Math.floor(index / across)].map((at) => (at + 0.5) * blocks);
    return s(
      "g",
      { class: "claim", transform: `translate(${x - 0.5} ${y - 0.5}) scale(${blocks})` },
      s("rect", { x: -0.48, y: -0.48, width: 0.96, height: 0.96 }),
      face(layout, { side: Number(owner) }),
    );
  });
}
