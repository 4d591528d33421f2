/** Puts the right kind of board on the page, and keeps it showing the store's position. */

import { boardFor, canRotate } from "../boards/board.js";
import { turned } from "../boards/drawing.js";
import { fill, h } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";

/** @import { GameStore } from "./store.js" */

/**
 * @param {GameStore} store
 * @param {(prompt: string) => void} onPrompt
 */
export function stage(store, onPrompt) {
  const { layout, sides } = store.game;
  const element = h("div", { class: "stage" });
  const handlers = { onMove: (/** @type {string} */ move) => store.move(move), onPrompt };
  let quarters = 0;
  let board = build();

  function build() {
    const shown = turned(layout, quarters);
    const made = boardFor(shown, sides, handlers);
    element.style.setProperty("--shape", String(shown.width / shown.height || 1));
    fill(element, made.element);
    return made;
  }

  function show() {
    const { frame, canMove, scores, hint, better } = store;
    element.ariaBusy = String(store.isMoving);
    board.show({ frame, canMove, scores, advice: hint ?? better });
  }

  function rotate() {
    if (!canRotate(layout)) return;
    quarters += 1;
    board = build();
    show();
  }

  store.onChange(show);
  shortcuts({ r: rotate }, store.signal);
  return Object.assign(element, { rotate });
}
