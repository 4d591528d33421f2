/** What one person asks of the other. It shows whichever position is being looked at. */

import { boardFor } from "../boards/board.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { counted } from "../ui/wording.js";

/** @import { Game, Proposal, Takeback } from "../shapes.js" */
/** @import { Table } from "./table.js" */

const MOST_MOVES_NAMED = 8;

/** @param {Table} table */
export function proposalBar(table) {
  const element = h("div", { class: "proposal", role: "group", "aria-label": "Request" });
  let told = "";
  table.onChange(() => {
    const { game } = table;
    const asked = game.can_control ? (game.takeback ?? game.draw) : null;
    const text = [declining(game), asked && wish(game, asked)].filter(Boolean).join(" ");
    if (text && text !== told) announce(text);
    told = text;
    element.hidden = !text;
    refill(element, [text, asked?.number], () => [
      h("p", {}, text),
      asked && h("div", { class: "offers" }, choices(table, asked)),
    ]);
  });
  return element;
}

/**
 * @param {Table} table
 * @param {Proposal} asked
 */
function choices(table, asked) {
  if (asked.mine) return [button("Withdraw", () => answer(table, asked, false))];
  const { takeback } = table.game;
  const show = takeback?.kind === "goto" && button("Show", () => preview(table, takeback));
  return [...answers(table, asked), show];
}

/**
 * @param {Table} table
 * @param {Proposal} asked
 */
function answers(table, asked) {
  const agree = asked.kind === "draw" ? "Accept" : "Allow";
  return [
    button(agree, () => answer(table, asked, true), { kind: "primary" }),
    button("Decline", () => answer(table, asked, false)),
  ];
}

/**
 * @param {Table} table
 * @param {Proposal & {ply?: number}} asked
 * @param {boolean} accept
 */
function answer(table, { kind, number, ply }, accept) {
  return table.act(kind === "draw" ? "draw" : "takeback", { accept, number, ply });
}

/**
 * The position that would be in play. The dialog goes when the request does.
 * @param {Table} table
 * @param {Takeback} asked
 */
function preview(table, asked) {
  const { layout, sides } = table.game;
  const board = boardFor(layout, sides, { onMove() {}, onPrompt() {} });
  board.show({ frame: asked.frame, canMove: false, scores: [], advice: null });
  const body = [h("p", {}, wish(table.game, asked)), h("div", { class: "stage" }, board.element)];
  const options = { buttons: answers(table, asked), kind: "preview" };
  const { close, signal } = openDialog("If you allow it", body, options);
  table.onChange(() => signal.aborted || table.game.takeback?.number === asked.number || close());
}

/**
 * All that would follow from a request.
 * @param {Game} game
 * @param {Proposal} asked
 */
function wish({ seats, result, takeback, ply }, { kind, mine, side }) {
  const name = side === null ? "The game's maker" : seats[side].name;
  if (!takeback) return mine ? "You offered a draw." : `${name} offers a draw.`;
  const asks = mine ? "You asked to" : `${name} asks to`;
  if (kind === "reopen") return `${asks} take back the result, and play on.`;
  if (kind === "reset") {
    return `${asks} start again.${result ? " This game stays in My games with its result." : ""}`;
  }
  const { moves, frame } = takeback;
  const shared = takeback.ply - moves.length;
  const named = moves.slice(0, MOST_MOVES_NAMED).join(" ");
  const steps = [
    shared < ply && `take back ${counted(ply - shared, "move")}`,
    moves.length > 0 && `play ${named}${moves.length > MOST_MOVES_NAMED ? " and more" : ""}`,
  ];
  const ending = frame.outcome && `That ends the game: ${frame.outcome.text}`;
  const sequel = result ? "The game's result stands." : ending || "";
  return `${asks} ${steps.filter(Boolean).join(" and ") || "play on"}. ${sequel}`.trim();
}

/** @param {Game} game */
function declining({ declined, seats }) {
  if (!declined?.mine) return "";
  const other = seats.find((seat) => seat.human && !seat.mine)?.name;
  return `${other} declined your ${declined.kind === "draw" ? "offer of a draw" : "request"}.`;
}
