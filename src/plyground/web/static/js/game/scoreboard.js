/** The two players, their scores, and whose turn it is. */

import { token } from "../boards/drawing.js";
import { h, refill } from "../ui/dom.js";
import { clockFace } from "./clocks.js";

/** @import { GameStore } from "./store.js" */

/** @param {GameStore} store */
export function scoreboard(store) {
  const element = h("div", { class: "scoreboard" });
  const clocks = store.game.seats.map((_, side) => clockFace(store, side));
  store.onChange(() => {
    const { turn, score, hands, outcome } = store.frame;
    refill(element, [store.game.seats, turn, score, hands, outcome], () =>
      store.game.seats.map((_, side) => player(store, side, clocks[side])),
    );
  });
  return element;
}

/**
 * @param {GameStore} store
 * @param {number} side
 * @param {HTMLElement} clock
 */
function player({ game, frame }, side, clock) {
  const { name } = game.seats[side];
  const isLit = frame.outcome ? frame.outcome.winner === side : frame.turn === side;
  const hand = frame.hands?.[side];
  const facts = [name !== game.sides[side] && game.sides[side], hand && `${hand} in hand`];
  return h(
    "div",
    { class: isLit ? "player lit" : "player" },
    token(game.layout, side),
    h(
      "div",
      { class: "grow" },
      h("div", { class: "name clipped", title: name }, name),
      h("div", { class: "faint clipped" }, facts.filter(Boolean).join(" · ")),
    ),
    clock,
    frame.score && h("strong", { class: "points" }, frame.score[side]),
  );
}
