/** Puts the right kind of board on the page, and keeps it showing the table's position. */

import { boardFor, canRotate } from "../boards/board.js";
import { turned } from "../boards/drawing.js";
import { fill, h } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";

/** @import { Table } from "./table.js" */

/**
 * @param {Table} table
 * @param {(prompt: string) => void} onPrompt
 */
export function stage(table, onPrompt) {
  const { layout, sides } = table.game;
  const element = h("div", { class: "stage" });
  const hands = { onMove: (/** @type {string} */ move) => table.move(move), onPrompt };
  let quarters = 0;
  let board = build();

  function build() {
    const shown = turned(layout, quarters);
    const made = boardFor(shown, sides, hands);
    element.style.setProperty("--shape", String(shown.width / shown.height || 1));
    fill(element, made.element);
    return made;
  }

  function show() {
    const { frame, canMove, scores, hint, better } = table;
    element.ariaBusy = String(table.isMoving);
    board.show({ frame, canMove, scores, advice: hint ?? better });
  }

  function rotate() {
    if (!canRotate(layout)) return;
    quarters += 1;
    board = build();
    show();
  }

  table.onChange(show);
  shortcuts({ r: rotate }, table.signal);
  return Object.assign(element, { rotate });
}
