/** One line that says how the game stands, with a button for what is likely wanted next. */

import { request } from "../api.js";
import { button } from "../ui/controls.js";
import { h, refill } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { signed } from "../ui/wording.js";
import { copyInvitation } from "./sharing.js";
import { openRules } from "./tools.js";

/** @import { Game } from "../shapes.js" */
/** @import { Table } from "./table.js" */

const UNSTRESSED = ["Withdraw", "How to play"];

/**
 * @param {Table} table
 * @param {() => unknown} showReview
 */
export function statusLine(table, showReview) {
  const [words, offers] = [h("div", { class: "words" }), h("div", { class: "offers" })];
  const element = h("div", { class: "status" }, words, offers);
  let prompt = "";

  const BUTTONS = {
    "Copy the invitation": () => copyInvitation(table.game),
    "Play from here": () => table.act("goto", { ply: table.frame.ply }),
    "Back to the game": () => table.look(table.game.ply),
    Resume: () => table.configure({ paused: false }),
    Rematch: () => rematch(table),
    "Go to the rematch": () => rematch(table),
    Review: showReview,
    "How to play": () => openRules(table),
    Allow: () => answer(table, true),
    Decline: () => answer(table, false),
    Withdraw: () => answer(table, false),
  };

  /** @returns {(keyof typeof BUTTONS)[]} */
  function offered() {
    const { game, frame } = table;
    if (!table.isLive) {
      const canBranch = game.can_control && !frame.outcome;
      return canBranch ? ["Play from here", "Back to the game"] : ["Back to the game"];
    }
    if (game.takeback && game.can_control) {
      return game.takeback.mine ? ["Withdraw"] : ["Allow", "Decline"];
    }
    if (game.invite) return ["Copy the invitation"];
    if (frame.outcome && game.rematch) return ["Go to the rematch", "Review"];
    if (frame.outcome) return game.can_control ? ["Rematch", "Review"] : ["Review"];
    const waitsForAi = game.paused && frame.turn !== null && !game.seats[frame.turn].human;
    if (!game.seats.some((seat) => seat.human && seat.mine)) return [];
    if (waitsForAi) return ["Resume"];
    const hasPlayed = game.moves.some(
      ({ side }) => side !== null && game.seats[side].human && game.seats[side].mine,
    );
    return hasPlayed || !table.details.rules ? [] : ["How to play"];
  }

  function show() {
    const [text, note] = [prompt || standing(table), aside(table)];
    const isBusy = table.isLive && table.game.thinking && !table.game.paused;
    refill(words, [text, note, isBusy], () => [
      h("p", { id: "status", class: isBusy ? "busy" : null }, text),
      note && h("p", { class: note === table.game.preparing ? "faint late" : "faint" }, note),
    ]);
    element.classList.toggle("over", table.frame.outcome !== null);
    const labels = prompt ? [] : offered();
    // With no room for both, the line keeps its height, so that the timeline stays under a finger.
    words.classList.toggle("sr-only", labels.includes("Play from here"));
    refill(offers, labels, () =>
      labels.map((label, index) => {
        const isFirst = index === 0 && table.isLive && !UNSTRESSED.includes(label);
        return button(label, BUTTONS[label], { kind: isFirst ? "primary" : "" });
      }),
    );
  }

  table.onChange(show);
  return Object.assign(element, {
    /** @param {string} text what a half-made move still needs, or nothing */
    prompt(text) {
      if (text && text !== prompt) announce(text);
      prompt = text;
      show();
    },
  });
}

/**
 * How the position shown stands.
 * @param {Table} table
 */
export function standing({ game, frame, isLive }) {
  if (isLive && game.takeback && game.can_control) return takeback(game, game.takeback);
  if (frame.outcome) return frame.outcome.text;
  if (frame.turn === null) return "Chance moves";
  const [seat, side] = [game.seats[frame.turn], game.sides[frame.turn]];
  if (!isLive) return `${side} to move`;
  if (seat.open) return "Waiting for a friend";
  if (!seat.human) return game.paused ? `Paused, with ${side} to move` : `${side} is thinking`;
  const isOnlyMine = seat.mine && game.seats.filter((each) => each.human && each.mine).length === 1;
  return isOnlyMine ? "Your turn" : `${side} to move`;
}

/**
 * @param {Game} game
 * @param {NonNullable<Game["takeback"]>} asked
 */
function takeback({ seats }, { ply, side, mine }) {
  const wish = ply === 0 ? "start again" : `play on from move ${ply}`;
  return `${mine ? "You asked" : `${seats[side].name} asks`} to ${wish}`;
}

/**
 * @param {Table} table
 * @param {boolean} accept
 */
function answer(table, accept) {
  return table.act("takeback", { accept, ply: table.game.takeback?.ply });
}

/** @param {Table} table */
function aside({ game, frame, isLive, hint }) {
  const { last, outcome } = frame;
  if (hint) return `Hint: ${hint}`;
  if (isLive && game.problem) return game.problem;
  if (isLive && outcome && game.rating) {
    const [before, after] = [game.rating.before, game.rating.after].map(Math.round);
    return `Your rating: ${after} (${signed(after - before)})`;
  }
  if (last?.pass && last.side !== null) return `${game.sides[last.side]} had no move, and passed`;
  if (isLive && game.preparing && !outcome) return game.preparing;
  if (game.invite) return "The other seat is open";
  return game.can_control ? "" : "You are watching";
}

/** @param {Table} table */
async function rematch(table) {
  const { id } = await request("POST", table.path("rematch"));
  location.hash = `#/game/${id}`;
}
