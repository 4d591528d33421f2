/** Chooses the kind of board that a layout needs. */

import { SquareBoard } from "./square-board.js";
import { TextBoard } from "./text-board.js";

/** @import { Layout } from "../types.js" */
/** @import { Handlers } from "./square-board.js" */

/**
 * @param {Layout} layout
 * @param {string[]} sides
 * @param {Handlers} handlers
 */
export function boardFor(layout, sides, handlers) {
  return layout.style === "text"
    ? new TextBoard(handlers)
    : new SquareBoard(layout, sides, handlers);
}

/**
 * Whether the board can be turned. Text has no sides, and a rack's pieces would fall out.
 * @param {Layout} layout
 */
export function canRotate({ style }) {
  return style !== "text" && style !== "rack";
}
