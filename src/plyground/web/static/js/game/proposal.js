/** The bar for a takeback request or a draw offer. It shows in every position. */

import { boardFor } from "../boards/board.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { counted } from "../ui/wording.js";

/** @import { Game, Proposal, Takeback } from "../types.js" */
/** @import { GameStore } from "./store.js" */

const MOST_MOVES_NAMED = 8;

/** @param {GameStore} store */
export function proposalBar(store) {
  const element = h("div", { class: "proposal", role: "group", "aria-label": "Request" });
  let told = "";
  store.onChange(() => {
    const { game } = store;
    const asked = game.can_control ? (game.takeback ?? game.draw) : null;
    const text = [describeDecline(game), asked && describeProposal(game, asked)]
      .filter(Boolean)
      .join(" ");
    if (text && text !== told) announce(text);
    told = text;
    element.hidden = !text;
    refill(element, [text, asked?.number], () => [
      h("p", {}, text),
      asked && h("div", { class: "offers" }, choices(store, asked)),
    ]);
  });
  return element;
}

/**
 * @param {GameStore} store
 * @param {Proposal} asked
 */
function choices(store, asked) {
  if (asked.mine) return [button("Withdraw", () => answer(store, asked, false))];
  const { takeback } = store.game;
  const show = takeback?.kind === "goto" && button("Show", () => preview(store, takeback));
  return [...answers(store, asked), show];
}

/**
 * @param {GameStore} store
 * @param {Proposal} asked
 */
function answers(store, asked) {
  const agree = asked.kind === "draw" ? "Accept" : "Allow";
  return [
    button(agree, () => answer(store, asked, true), { kind: "primary" }),
    button("Decline", () => answer(store, asked, false)),
  ];
}

/**
 * @param {GameStore} store
 * @param {Proposal & {ply?: number}} asked
 * @param {boolean} accept
 */
function answer(store, { kind, number, ply }, accept) {
  return store.act(kind === "draw" ? "draw" : "takeback", { accept, number, ply });
}

/**
 * Opens a dialog with the position that would be in play. It closes when the request goes.
 * @param {GameStore} store
 * @param {Takeback} asked
 */
function preview(store, asked) {
  const { layout, sides } = store.game;
  const board = boardFor(layout, sides, { onMove() {}, onPrompt() {} });
  board.show({ frame: asked.frame, canMove: false, scores: [], advice: null });
  const body = [
    h("p", {}, describeProposal(store.game, asked)),
    h("div", { class: "stage" }, board.element),
  ];
  const options = { buttons: answers(store, asked), kind: "preview" };
  const { close, signal } = openDialog("If you allow it", body, options);
  store.onChange(() => signal.aborted || store.game.takeback?.number === asked.number || close());
}

/**
 * A request in words, with all that would follow from it.
 * @param {Game} game
 * @param {Proposal} asked
 */
function describeProposal({ seats, result, takeback, ply }, { kind, mine, side }) {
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
function describeDecline({ declined, seats }) {
  if (!declined?.mine) return "";
  const other = seats.find((seat) => seat.human && !seat.mine)?.name;
  return `${other} declined your ${declined.kind === "draw" ? "offer of a draw" : "request"}.`;
}
