/** Chooses the kind of board that a layout needs. */

import { SquareBoard } from "./square-board.js";
import { TextBoard } from "./text-board.js";

/** @import { Layout } from "../shapes.js" */
/** @import { Hands } from "./square-board.js" */

/**
 * @param {Layout} layout
 * @param {string[]} sides
 * @param {Hands} hands
 */
export function boardFor(layout, sides, hands) {
  return layout.style === "text" ? new TextBoard(hands) : new SquareBoard(layout, sides, hands);
}

/**
 * Text has no sides, and a rack's pieces would fall out.
 * @param {Layout} layout
 */
export function canRotate({ style }) {
  return style !== "text" && style !== "rack";
}
