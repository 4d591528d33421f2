/** The pictures on the first screen's cards. */

import { front, surface } from "../boards/backgrounds.js";
import { claims, occupantsOf, piece } from "../boards/drawing.js";
import { h, s } from "../ui/dom.js";

/** @import { Entry, Layout } from "../types.js" */

// X and O are pieces, a dot is an empty square, and a space is no square.
const BOARDS = {
  discs: ["........", "..XO.O..", ".OXXOO..", ".OOXXOX.", ".XXOXX..", "..OOOX..", "........"],
  marks: ["XO.", ".XO", "O.X"],
  stones: [".......", "..O..X.", "..XOX..", ".OOXO..", "..XOX..", ".O..X..", "......."],
  men: ["X  X  X", " . . . ", "  O..  ", ".O. .XO", "  .X.  ", " O O . ", ".  .  O"],
};
/** @type {Record<string, string[]>} */
const COLOURS = { men: ["white", "black"], marks: ["red", "blue"] };
const RINGS = [0, 1, 2].map((near) => [near, 6 - near]);
const MEN_LINKS = [
  ...RINGS.map(([a, b]) => [`${a}${a}`, `${b}${a}`, `${b}${b}`, `${a}${b}`, `${a}${a}`]),
  ...[
    ["30", "32"],
    ["34", "36"],
    ["03", "23"],
    ["43", "63"],
  ],
];
const WELL = [
  "...TTT...",
  "....T....",
  ".........",
  ".........",
  "L........",
  "L.......I",
  "LL....S.I",
  "OOJ...SSI",
  "OOJJJ..SI",
];

/** @type {Record<string, keyof typeof BOARDS | "well">} */
const KINDS = {
  reversi: "discs",
  tictactoe: "marks",
  gomoku: "stones",
  morris: "men",
  tetris: "well",
};

/**
 * Whether a variant looks so unlike its family's main game that it has a picture of its own.
 * @param {Entry} entry
 */
export function hasCover({ name }) {
  return Object.hasOwn(KINDS, name);
}

/** @param {Entry} entry */
export function cover(entry) {
  if (entry.cover) return declaredCover(entry.cover);
  if (!hasCover(entry)) return h("div", { class: "cover own" }, gameTree());
  const kind = KINDS[entry.name];
  return h("div", { class: `cover ${kind}` }, kind === "well" ? well() : board(kind));
}

/** @param {NonNullable<Entry["cover"]>} cover */
function declaredCover({ layout, position }) {
  const picture = surface({ ...layout, captions: [] });
  const pieces = occupantsOf(layout, position).flatMap((occupant, index) =>
    occupant ? piece(layout, layout.squares[index], occupant) : [],
  );
  picture.append(...pieces, ...front(layout), ...claims(layout, position.claimed));
  const isCloth = layout.style === "discs" || layout.style === "chequered";
  if (isCloth) picture.setAttribute("preserveAspectRatio", "xMidYMid slice");
  return h("div", { class: `cover ${layout.style}` }, picture);
}

/** @param {string[]} rows */
function marksOf(rows) {
  return rows.flatMap((row, y) => [...row].map((mark, x) => ({ name: `${x}${y}`, x, y, mark })));
}

/** @param {keyof typeof BOARDS} style */
function board(style) {
  const rows = BOARDS[style];
  const squares = marksOf(rows).filter(({ mark }) => mark !== " ");
  const colours = COLOURS[style] ?? ["black", "white"];
  /** @type {Layout} */
  const layout = {
    ...{ style, rows, columns: [...rows[0]], squares, links: MEN_LINKS, colours },
    ...{
      width: rows[0].length,
      height: rows.length,
      captions: [],
      blocks: 0,
      edges: [],
      brushes: [],
    },
  };
  const picture = surface(layout);
  // Reversi's cloth runs to the card's edges, and the other boards stand whole in the middle.
  if (style === "discs") picture.setAttribute("preserveAspectRatio", "xMidYMid slice");
  const taken = squares.filter(({ mark }) => mark !== ".");
  picture.append(
    ...taken.map((square) => piece(layout, square, { side: "XO".indexOf(square.mark) })),
  );
  return picture;
}

function well() {
  const blocks = marksOf(WELL).map(({ x, y, mark }) =>
    s("rect", { x: x + 0.05, y: y + 0.05, width: 0.9, height: 0.9, rx: 0.16, "data-piece": mark }),
  );
  return s("svg", { viewBox: `0 0 ${WELL[0].length} ${WELL.length}`, "aria-hidden": true }, blocks);
}

/** The picture for a user's game that declares no board. */
function gameTree() {
  const levels = [[4], [2, 6], [1, 3, 5, 7]];
  const edges = s("path", { d: "M1 5 2 3 4 1 6 3 7 5M3 5 2 3M5 5 6 3" });
  const nodes = levels.flatMap((row, depth) =>
    row.map((cx) =>
      s("circle", { cx, cy: 1 + 2 * depth, r: 0.55, class: depth % 2 ? "min" : null }),
    ),
  );
  return s("svg", { viewBox: "0 0 8 6", "aria-hidden": true }, edges, nodes);
}
