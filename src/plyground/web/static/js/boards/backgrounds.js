/** Draws what lies under the pieces, in each style. A square is one unit wide. */

import { s } from "../ui/dom.js";
import "./paints.js";

/** @import { Layout } from "../types.js" */

const DOT_RADIUS = 0.1;
// A goban has dots on the fourth line from each edge, once it is this wide.
const STARRED_SIZE = 11;
const STAR_INSET = 3;
const DISC_STAR_INSET = 2;
const HOLE_RADIUS = 0.41;
const WELL_GAP = 0.1;
const HEXAGON_RADIUS = 1 / Math.sqrt(3);
const SIXTHS = [0, 1, 2, 3, 4, 5].map((count) => (count * Math.PI) / 3);

/** @type {Record<string, (layout: Layout) => SVGElement[]>} */
const BACKGROUNDS = {
  discs: (layout) => [rulings(layout, 0.5), ...dots(discStars(layout), DOT_RADIUS / 2)],
  marks: (layout) => [rulings(layout, 0.42)],
  stones: (layout) => [crossings(layout), ...dots(stoneStars(layout), DOT_RADIUS)],
  men: (layout) => [links(layout), ...dots(spots(layout), DOT_RADIUS)],
  dots: (layout) => dots(spots(layout), DOT_RADIUS * 0.8),
  chequered: checks,
  hexagons,
  pits: wells,
  table: wells,
  rack: (layout) => dots(spots(layout), HOLE_RADIUS),
};

/**
 * An SVG whose whole coordinates are the centres of squares, with the board's lines on it.
 * @param {Layout} layout
 */
export function surface(layout) {
  const upright = layout.upright ?? layout;
  const viewBox = `-0.5 -0.5 ${layout.width} ${layout.height}`;
  const background = s("g", { transform: turning(layout) }, BACKGROUNDS[layout.style]?.(upright));
  background.append(...gaps(upright), blockLines(upright));
  // A name beside a hollow has room only along it.
  const slant = BACKGROUNDS[layout.style] === wells && (layout.quarters ?? 0) % 2 ? 90 : 0;
  const captions = layout.captions.map(({ text, x, y }) =>
    s(
      "text",
      { class: "caption", transform: `translate(${x} ${y}) rotate(${slant}) scale(0.01)` },
      text,
    ),
  );
  return s("svg", { class: "surface", viewBox, "aria-hidden": true }, background, captions);
}

/**
 * What lies over the pieces: a rack's plate, with a hole for each place.
 * @param {Layout} layout
 */
export function front(layout) {
  if (layout.style !== "rack") return [];
  const r = HOLE_RADIUS;
  const holes = spots(layout).map(
    ({ x, y }) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  );
  const plate = `M-1 -1H${layout.width}V${layout.height}H-1Z`;
  return [
    s("path", { class: "plate", d: plate + holes.join("") }),
    s("path", { class: "bevel", d: holes.join("") }),
  ];
}

/**
 * The transform that takes a point of the upright board to where it is now shown.
 * @param {Layout} layout
 */
export function turning({ width, height, upright, quarters }) {
  if (!upright || !quarters) return null;
  const [from, to] = [upright, { width, height }].map((it) => [it.width - 1, it.height - 1]);
  const back = `translate(${-from[0] / 2} ${-from[1] / 2})`;
  return `translate(${to[0] / 2} ${to[1] / 2}) rotate(${90 * quarters}) ${back}`;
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

/** @param {Layout} layout */
function spots({ squares }) {
  return squares.filter((square) => !square.between);
}

/**
 * @param {number} count
 * @param {number} [step]
 */
function upTo(count, step = 1) {
  return Array.from({ length: Math.ceil(count / step) }, (_, index) => index * step);
}

/**
 * Lines between the squares.
 * @param {Layout} layout
 * @param {number} overhang how far they reach past the outermost centres
 * @param {number} [step]
 */
function rulings({ width, height }, overhang, step = 1) {
  const [right, bottom] = [width - 1 + overhang, height - 1 + overhang];
  const upright = upTo(width, step).map((x) => `M${x - 0.5} ${-overhang}V${bottom}`);
  const level = upTo(height, step).map((y) => `M${-overhang} ${y - 0.5}H${right}`);
  return s("path", { class: "lines", d: [...upright.slice(1), ...level.slice(1)].join("") });
}

/** @param {Layout} layout */
function blockLines(layout) {
  const step = layout.blocks || Math.max(layout.width, layout.height, 1);
  return s("g", { class: "blocks" }, rulings(layout, 0.42, step));
}

/**
 * Lines through the points.
 * @param {Layout} layout
 */
function crossings({ width, height }) {
  const upright = upTo(width).map((x) => `M${x} 0V${height - 1}`);
  const level = upTo(height).map((y) => `M0 ${y}H${width - 1}`);
  return s("path", { class: "lines", d: [...upright, ...level].join("") });
}

/** @param {Layout} layout */
function links(layout) {
  return s("path", { class: "lines", d: layout.links.map((it) => through(layout, it)).join("") });
}

/**
 * @param {{x: number, y: number}[]} points
 * @param {number} r
 */
function dots(points, r) {
  return points.map(({ x, y }) => s("circle", { class: "dot", cx: x, cy: y, r }));
}

/**
 * @param {Layout} layout
 * @param {number} inset
 */
function nearCorners({ width, height }, inset) {
  const along = (/** @type {number} */ size) => [inset, size - 1 - inset];
  return along(width).flatMap((x) => along(height).map((y) => ({ x, y })));
}

/** @param {Layout} layout */
function stoneStars(layout) {
  if (Math.min(layout.width, layout.height) < STARRED_SIZE) return [];
  const middle = { x: (layout.width - 1) / 2, y: (layout.height - 1) / 2 };
  const corners = nearCorners(layout, STAR_INSET);
  return Object.values(middle).every(Number.isInteger) ? [...corners, middle] : corners;
}

/** @param {Layout} layout */
function discStars(layout) {
  const isLarge = Math.min(layout.width, layout.height) >= 4 * DISC_STAR_INSET;
  return isLarge ? nearCorners(layout, DISC_STAR_INSET - 0.5) : [];
}

/**
 * @param {Layout} layout
 * @param {(x: number, y: number) => boolean} isChosen
 */
function tiles({ width, height }, isChosen) {
  const row = (/** @type {number} */ y) =>
    upTo(width).map((x) => (isChosen(x, y) ? `M${x - 0.5} ${y - 0.5}h1v1h-1Z` : ""));
  return upTo(height).flatMap(row).join("");
}

/**
 * The dark squares of a chequered board, of which the bottom left is one.
 * @param {Layout} layout
 */
function checks(layout) {
  const d = tiles(layout, (x, y) => (x + layout.height - y) % 2 === 1);
  return [s("path", { class: "checks", d })];
}

/**
 * The squares that a grid leaves out. A chequered board that plays on one colour keeps the other.
 * @param {Layout} layout
 */
function gaps(layout) {
  const { style, width, height } = layout;
  const taken = new Set(spots(layout).map(({ x, y }) => `${x} ${y}`));
  const isOneColour = new Set(spots(layout).map(({ x, y }) => (x + y) % 2)).size === 1;
  const isTiled = ["discs", "marks", "stones"].includes(style) || style === "chequered";
  if (!isTiled || taken.size === width * height || (style === "chequered" && isOneColour))
    return [];
  return [s("path", { class: "gaps", d: tiles(layout, (x, y) => !taken.has(`${x} ${y}`)) })];
}

/**
 * Hexagons with a point at the top, and the edges that each side has to join.
 * @param {Layout} layout
 */
function hexagons(layout) {
  const cells = spots(layout);
  const heights = cells.map(({ y }) => y);
  const [top, bottom] = [Math.min(...heights), Math.max(...heights)];
  /** @type {(cell: {x: number, y: number}, angle: number) => string} */
  const corner = ({ x, y }, angle) =>
    `${x + HEXAGON_RADIUS * Math.cos(angle)} ${y + HEXAGON_RADIUS * Math.sin(angle)}`;
  const half = Math.PI / 6;
  const outlines = cells.map(
    (cell) => `M${SIXTHS.map((it) => corner(cell, it + half)).join("L")}Z`,
  );
  const borders = ["", ""];
  for (const cell of layout.edges.length ? cells : []) {
    for (const angle of SIXTHS) {
      const [x, y] = [cell.x + Math.cos(angle), cell.y + Math.sin(angle)];
      if (cells.some((other) => Math.hypot(other.x - x, other.y - y) < 0.5)) continue;
      const which = y < top - 0.5 || y > bottom + 0.5 ? 0 : 1;
      borders[which] += `M${corner(cell, angle - half)}L${corner(cell, angle + half)}`;
    }
  }
  return [
    ...layout.edges.map((side, which) =>
      s("path", { class: `edge ${layout.colours[side ?? -1] ?? ""}`, d: borders[which] }),
    ),
    s("path", { class: "honeycomb", d: outlines.join("") }),
  ];
}

/**
 * A hollow for each place.
 * @param {Layout} layout
 */
function wells(layout) {
  return spots(layout).map(({ x, y, width = 1, height = 1 }) => {
    const [across, down] = [width - WELL_GAP, height - WELL_GAP];
    const rx = Math.min(across, down) * (layout.style === "pits" ? 0.5 : 0.2);
    const box = { x: x - across / 2, y: y - down / 2, width: across, height: down };
    return s("rect", { class: "hollow", ...box, rx });
  });
}
