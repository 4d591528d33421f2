/** Draws surfaces and pieces. A square is one unit wide. */

import { s } from "../ui/dom.js";
import "./paints.js";

/** @import { Layout, Square } from "../shapes.js" */

/** @type {Record<string, number>} */
const RADII = { discs: 0.42, stones: 0.47, men: 0.36, marks: 0.26, text: 0.42 };
const DOT_RADIUS = 0.1;
// A goban has dots on the fourth line from each edge, once it is this wide.
const STARRED_SIZE = 11;
const STAR_INSET = 3;
const DISC_STAR_INSET = 2;

/**
 * The layout after so many quarter turns clockwise. Its squares keep their order.
 * @param {Layout} layout
 * @param {number} quarters
 * @returns {Layout}
 */
export function turned(layout, quarters) {
  if (quarters % 4 === 0) return layout;
  const { columns, rows } = layout;
  const squares = layout.squares.map(({ name, x, y }) => ({ name, x: rows.length - 1 - y, y: x }));
  return turned({ ...layout, squares, columns: rows.toReversed(), rows: columns }, quarters - 1);
}

/**
 * An SVG whose whole coordinates are the centres of squares, with the board's lines on it.
 * @param {Layout} layout
 */
export function surface(layout) {
  const viewBox = `-0.5 -0.5 ${layout.columns.length} ${layout.rows.length}`;
  const r = layout.style === "discs" ? DOT_RADIUS / 2 : DOT_RADIUS;
  const marks = dotsOf(layout).map(({ x, y }) => s("circle", { class: "dot", cx: x, cy: y, r }));
  const lines = s("path", { class: "lines", d: linesOf(layout) });
  return s("svg", { class: "surface", viewBox, "aria-hidden": true }, lines, marks);
}

/** @param {Layout} layout */
function linesOf(layout) {
  const { style, columns, rows, links } = layout;
  if (style === "men") return links.map((link) => through(layout, link)).join("");
  // Stones stand on the lines, and other pieces between them.
  const [first, overhang] = style === "stones" ? [0, 0] : [1, style === "marks" ? 0.42 : 0.5];
  const [right, bottom] = [columns.length - 1 + overhang, rows.length - 1 + overhang];
  const upright = columns.map((_, x) => `M${x - first / 2} ${-overhang}V${bottom}`);
  const level = rows.map((_, y) => `M${-overhang} ${y - first / 2}H${right}`);
  return [...upright.slice(first), ...level.slice(first)].join("");
}

/**
 * @param {Layout} layout
 * @returns {{x: number, y: number}[]}
 */
function dotsOf({ style, columns, rows, squares }) {
  if (style === "men") return squares;
  const shortest = Math.min(columns.length, rows.length);
  /** @param {(size: number) => number[]} along */
  const crossings = (along) =>
    along(columns.length).flatMap((x) => along(rows.length).map((y) => ({ x, y })));
  if (style === "stones" && shortest >= STARRED_SIZE) {
    const middle = { x: (columns.length - 1) / 2, y: (rows.length - 1) / 2 };
    const corners = crossings((size) => [STAR_INSET, size - 1 - STAR_INSET]);
    return Object.values(middle).every(Number.isInteger) ? [...corners, middle] : corners;
  }
  if (style !== "discs" || shortest < 4 * DISC_STAR_INSET) return [];
  return crossings((size) => [DISC_STAR_INSET - 0.5, size - DISC_STAR_INSET - 0.5]);
}

/**
 * A path through the named squares.
 * @param {Layout} layout
 * @param {string[]} names
 */
export function through(layout, names) {
  const squares = names.flatMap((name) => layout.squares.filter((each) => each.name === name));
  return `M${squares.map(({ x, y }) => `${x} ${y}`).join("L")}`;
}

/**
 * The class that colours a side: black or white, or for a game on paper side0 or side1.
 * @param {Layout} layout
 * @param {number} side
 */
export function paintOf({ style, colours }, side) {
  return style === "marks" || style === "text" ? `side${side}` : colours[side];
}

/**
 * One side's piece, about the origin.
 * @param {Layout} layout
 * @param {number} side
 */
export function face(layout, side) {
  const { style } = layout;
  const r = RADII[style];
  if (style === "marks") {
    const d = `M${-r} ${-r}L${r} ${r}M${r} ${-r}L${-r} ${r}`;
    const mark = side ? s("circle", { r: r * 1.08 }) : s("path", { d });
    return s("g", { class: `face mark ${paintOf(layout, side)}` }, mark);
  }
  return s(
    "g",
    { class: `face ${paintOf(layout, side)}` },
    s("circle", { class: "shade", r: r * 1.14, cx: 0.01, cy: 0.04 }),
    s("circle", { class: "body", r }),
    style === "men" && [0.72, 0.42].map((part) => s("circle", { class: "groove", r: r * part })),
  );
}

/**
 * @param {Layout} layout
 * @param {Square} square
 * @param {number} side
 */
export function piece(layout, { x, y }, side) {
  return s("g", { class: "piece", transform: `translate(${x} ${y})` }, face(layout, side));
}

/**
 * A side's piece as a small picture beside text.
 * @param {Layout} layout
 * @param {number} side
 */
export function token(layout, side) {
  const half = layout.style === "marks" ? 0.42 : RADII[layout.style] * 1.12;
  const viewBox = `${-half} ${-half} ${2 * half} ${2 * half}`;
  return s("svg", { class: "token", viewBox, "aria-hidden": true }, face(layout, side));
}
