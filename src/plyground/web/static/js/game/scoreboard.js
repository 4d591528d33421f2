/** The two players, their scores, and whose turn it is. */

import { token } from "../boards/drawing.js";
import { h, refill } from "../ui/dom.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function scoreboard(table) {
  const element = h("div", { class: "scoreboard" });
  table.onChange(() => {
    const { turn, score, hands, outcome } = table.frame;
    refill(element, [table.game.seats, turn, score, hands, outcome], () =>
      table.game.seats.map((_, side) => player(table, side)),
    );
  });
  return element;
}

/**
 * @param {Table} table
 * @param {number} side
 */
function player({ game, frame }, side) {
  const { name, open } = game.seats[side];
  const isLit = frame.outcome ? frame.outcome.winner === side : frame.turn === side;
  const inHand = frame.hands?.[side] ? ` · ${frame.hands[side]} in hand` : "";
  return h(
    "div",
    { class: isLit ? "player lit" : "player" },
    token(game.layout, side),
    h(
      "div",
      { class: "grow" },
      h("div", { class: "name clipped", title: name }, open ? "Invited" : name),
      h("div", { class: "faint clipped" }, game.sides[side], inHand),
    ),
    frame.score && h("strong", { class: "points" }, frame.score[side]),
  );
}
