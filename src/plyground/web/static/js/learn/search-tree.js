/** Draws a search tree at one step. A large tree is unfolded only along the search's path. */

import { s } from "../ui/dom.js";

/** @import { TreeNode } from "../types.js" */
/** @import { Knowledge } from "./search-steps.js" */
/** @typedef {{node: TreeNode, x: number, y: number, parent?: Placed}} Placed */

const NODE = { width: 50, height: 28 };
const WINDOW = { character: 7.5, height: 20 };
const GAP = { across: 57, down: 112 };
const MARGIN = { side: 90, top: 34, bottom: 40 };
const MOST_LEAVES_UNFOLDED = 16;
// A longer value is squeezed into its box, since to round it could hide why there is no cut.
const MOST_CHARACTERS = 7;
const SQUEEZE = "spacingAndGlyphs";

/**
 * @param {TreeNode} node
 * @returns {number}
 */
function leaves({ children }) {
  return children.reduce((sum, child) => sum + leaves(child), 0) || 1;
}

/**
 * Every node, with each parent over the middle of its leaves.
 * @param {TreeNode} root
 */
function placeAll(root) {
  /** @type {Placed[]} */
  const placed = [];
  /**
   * @param {TreeNode} node
   * @param {number} left
   * @param {Placed} [parent]
   */
  const place = (node, left, parent) => {
    const here = { node, parent, x: left + (leaves(node) - 1) / 2, y: parent ? parent.y + 1 : 0 };
    placed.push(here);
    let next = left;
    for (const child of node.children) {
      place(child, next, here);
      next += leaves(child);
    }
  };
  place(root, (1 - leaves(root)) / 2);
  return placed;
}

/**
 * The children of each node on the path, as a centred row.
 * @param {TreeNode[]} path
 */
function placeRows(path) {
  /** @type {Placed[]} */
  const placed = [{ node: path[0], x: 0, y: 0 }];
  path.forEach(({ children }, depth) => {
    const parent = placed.find(({ node }) => node === path[depth]);
    const left = (1 - children.length) / 2;
    placed.push(
      ...children.map((node, index) => ({ node, parent, x: left + index, y: depth + 1 })),
    );
  });
  return placed;
}

/**
 * @param {TreeNode[]} path
 * @param {Map<TreeNode, Knowledge>} known
 * @param {number} depth of the search, which sets the height
 */
export function drawTree(path, known, depth) {
  const isSmall = leaves(path[0]) <= MOST_LEAVES_UNFOLDED;
  const placed = (isSmall ? placeAll(path[0]) : placeRows(path)).map((it) =>
    Object.assign(it, { x: it.x * GAP.across, y: it.y * GAP.down }),
  );
  const half = Math.max(...placed.map(({ x }) => Math.abs(x))) + MARGIN.side;
  const height = depth * GAP.down + MARGIN.top + MARGIN.bottom;
  /**
   * @param {Placed} it
   * @returns {string}
   */
  const stateOf = ({ node, parent }) => {
    if (known.get(node)?.isCut || (parent && stateOf(parent) === "cut")) return "cut";
    if (path.includes(node)) return node === path.at(-1) ? "open current" : "open";
    return known.has(node) ? "done" : "waiting";
  };
  const viewBox = `${-half} ${-MARGIN.top} ${2 * half} ${height}`;
  return s(
    "svg",
    { viewBox, width: 2 * half, height, "aria-hidden": true },
    placed.map((it) => edge(it, stateOf(it))),
    placed.map((it) => box(it, stateOf(it), known.get(it.node) ?? {})),
  );
}

/**
 * @param {Placed} placed
 * @param {string} state
 */
function edge({ x, y, parent }, state) {
  if (!parent) return null;
  const [from, to] = [parent.y + NODE.height / 2, y - NODE.height - 4];
  const fork = from + WINDOW.height;
  const bend = (fork + to) / 2;
  const d = `M${parent.x} ${from}V${fork}C${parent.x} ${bend} ${x} ${bend} ${x} ${to}`;
  return s("path", { class: `edge ${state}`, d });
}

/**
 * @param {Placed} placed
 * @param {string} state
 * @param {Knowledge} knowledge
 */
function box({ node, x, y }, state, { value, window }) {
  const { width, height } = NODE;
  const rx = node.kind === "MIN" ? height / 2 : 5;
  const waiting = node.kind === "LEAF" ? "" : node.kind.replace("CHANCE", "?");
  const text = state === "cut" ? "cut" : (value ?? waiting);
  const fit = text.length > MOST_CHARACTERS && { textLength: width - 4, lengthAdjust: SQUEEZE };
  return s(
    "g",
    { class: `node ${node.kind} ${state}`, transform: `translate(${x} ${y})` },
    s("text", { class: "move", y: -height + 5 }, node.move),
    s("rect", { x: -width / 2, y: -height / 2, width, height, rx }),
    s("text", { class: value && text.length < 7 ? "value" : "value small", ...fit }, text),
    window && state.startsWith("open") && bounds(window),
  );
}

/** @param {string[]} window */
function bounds([alpha, beta]) {
  const text = `α ${alpha}   β ${beta}`;
  const [width, height] = [text.length * WINDOW.character, WINDOW.height];
  return s(
    "g",
    { class: "window", transform: `translate(0 ${(NODE.height + height) / 2})` },
    s("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
    s("text", {}, text),
  );
}
