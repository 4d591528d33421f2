/** The board of a game that draws itself as text, with a button for each legal move. */

import { fill, h, refill } from "../ui/dom.js";

/** @import { Handlers, Scene } from "./square-board.js" */

// An X or an O that stands alone is coloured as a piece.
const LONE_MARK = /(?<![\p{L}\p{N}])([XO])(?![\p{L}\p{N}])/u;

export class TextBoard {
  #drawing = h("pre", { tabindex: 0, role: "group", "aria-label": "Board" });
  #buttons = h("div", { class: "move-buttons", role: "group", "aria-label": "Legal moves" });
  element = h("div", { class: "text-board card" }, h("div", {}, this.#drawing), this.#buttons);
  #handlers;

  /** @param {Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /** @param {Scene} scene */
  show({ frame, canMove, scores, advice }) {
    const text = frame.text ?? "";
    const lines = text.split("\n");
    this.#drawing.style.setProperty("--rows", String(lines.length));
    this.#drawing.style.setProperty("--columns", String(Math.max(...lines.map((it) => it.length))));
    const parts = text.split(LONE_MARK).map((part, index) => {
      return index % 2 ? h("b", { class: `side${"XO".indexOf(part)}` }, part) : part;
    });
    fill(this.#drawing, parts);
    const shorts = new Map(scores.map(({ move, short }) => [move, short]));
    refill(this.#buttons, [frame.legal, canMove, [...shorts], advice], () =>
      frame.legal.map(({ move }) => {
        const props = {
          class: move === advice ? "button advised" : "button",
          "data-move": move,
          "aria-disabled": canMove ? null : true,
          onclick: () => canMove && this.#handlers.onMove(move),
        };
        return h("button", props, move, shorts.has(move) && h("small", {}, shorts.get(move)));
      }),
    );
  }
}
