/** Turns a search that the engine has traced into steps, each with a sentence. */

import { counted } from "../ui/wording.js";

/** @import { TreeNode } from "../types.js" */
/**
 * What is known of a node at some step.
 * @typedef {{value?: string, window?: string[], isCut?: boolean}} Knowledge
 *
 * @typedef {object} Step
 * @property {TreeNode[]} path from the root to where the search is
 * @property {string} text
 * @property {[TreeNode, Knowledge][]} learned
 * @property {number} visited how many nodes so far
 * @property {boolean} isCut
 */

/**
 * @param {TreeNode} root
 * @param {boolean} prunes alpha-beta, or else minimax
 * @returns {Step[]}
 */
export function stepsOf(root, prunes) {
  /** @type {Step[]} */
  const steps = [];
  let visited = 0;
  /** @param {TreeNode} node */
  const labelOf = (node) => (prunes ? node.label : node.score);

  /** @param {TreeNode[]} path */
  function visit(path) {
    const node = path[path.length - 1];
    const name = path.length > 1 ? node.move : "the root";
    /** @param {number} index */
    const windowAt = (index) => (prunes ? node.windows[index] : undefined);
    /**
     * @param {string} text
     * @param {[TreeNode, Knowledge][]} learned
     */
    const add = (text, learned, isCut = false) =>
      steps.push({ path, text, learned, visited, isCut });

    visited += 1;
    if (node.children.length === 0) {
      add(`After ${name} the search goes no deeper, and scores ${node.score}.`, [
        [node, { value: node.score }],
      ]);
      return;
    }
    add(opening(node, name, windowAt(0)), [[node, { window: windowAt(0) }]]);
    const searched = node.children.filter((child) => !(prunes && child.cut));
    searched.forEach((child, index) => {
      visit([...path, child]);
      const [before, window] = [windowAt(index), windowAt(index + 1)];
      if (before && window && String(before) !== String(window)) {
        const change =
          before[0] === window[0] ? `lowers β to ${window[1]}` : `raises α to ${window[0]}`;
        add(`${child.move} is better for ${node.kind}, which ${change}.`, [[node, { window }]]);
      }
    });
    const cut = node.children.slice(searched.length);
    if (cut.length)
      add(
        cutting(node, cut.length),
        cut.map((child) => [child, { isCut: true }]),
        true,
      );
    add(closing(node, name, labelOf(node)), [[node, { value: labelOf(node) }]]);
  }

  visit([root]);
  return steps;
}

/**
 * @param {TreeNode} node
 * @param {string} name
 * @param {string[]} [window]
 */
function opening({ kind, children }, name, window) {
  const task = kind === "CHANCE" ? "Chance has" : `${kind} chooses among`;
  const bounds = window ? `, with α = ${window[0]} and β = ${window[1]}` : "";
  return `${task} ${counted(children.length, "move")} at ${name}${bounds}.`;
}

/**
 * @param {TreeNode} node
 * @param {number} count
 */
function cutting({ kind, windows }, count) {
  const [alpha, beta] = windows[windows.length - 1];
  const other = kind === "MAX" ? "MIN" : "MAX";
  const rest = count === 1 ? "The last move is" : `The other ${count} moves are`;
  return `Cut: α ≥ β (${alpha} ≥ ${beta}), so ${other} already has a choice that is at least as good. ${rest} never searched.`;
}

/**
 * @param {TreeNode} node
 * @param {string} name
 * @param {string} value
 */
function closing({ kind }, name, value) {
  const how = { MAX: "MAX takes the highest", MIN: "MIN takes the lowest" }[String(kind)];
  return `${how ?? "Chance takes the average"}: ${name} is worth ${value}.`;
}

/**
 * All that is known once these steps have been taken.
 * @param {Step[]} steps
 */
export function knowledgeAfter(steps) {
  /** @type {Map<TreeNode, Knowledge>} */
  const known = new Map();
  for (const [node, update] of steps.flatMap((step) => step.learned)) {
    known.set(node, { ...known.get(node), ...update });
  }
  return known;
}
