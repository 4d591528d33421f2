/** One line that says how the game stands, with a button for what is likely wanted next. */

import { request } from "../api.js";
import { button } from "../ui/controls.js";
import { h, refill } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { signed } from "../ui/wording.js";
import { copyInvitation } from "./sharing.js";
import { openRules } from "./tools.js";

/** @import { Game } from "../types.js" */
/** @import { GameStore } from "./store.js" */

const UNSTRESSED = ["How to play", "Back to the result"];

/**
 * @param {GameStore} store
 * @param {() => unknown} showReview
 */
export function statusLine(store, showReview) {
  const [words, offers] = [h("div", { class: "words" }), h("div", { class: "offers" })];
  const element = h("div", { class: "status" }, words, offers);
  let prompt = "";

  const BUTTONS = {
    "Copy the invitation": () => copyInvitation(store.game),
    "Play from here": () => store.act("goto", { ply: store.frame.ply }),
    "Back to the game": () => store.look(store.game.ply),
    Resume: () => store.configure({ paused: false }),
    Rematch: () => rematch(store),
    "Go to the rematch": () => rematch(store),
    Review: showReview,
    "How to play": () => openRules(store),
    "Back to the result": () => {
      const { line, ply } = store.game.result ?? {};
      return store.act("goto", { line, ply });
    },
  };

  /** @returns {(keyof typeof BUTTONS)[]} */
  function offered() {
    const { game, frame } = store;
    if (!store.isLive) {
      const canBranch = game.can_control && !frame.outcome && !store.isSealed;
      return canBranch ? ["Play from here", "Back to the game"] : ["Back to the game"];
    }
    const waitsForAi = game.paused && frame.turn !== null && !game.seats[frame.turn].human;
    const isSeated = game.seats.some((seat) => seat.human && seat.mine);
    if (isPastResult(game) && game.can_control && !(isSeated && waitsForAi)) {
      return store.isSealed ? [] : ["Back to the result"];
    }
    if (game.invite) return ["Copy the invitation"];
    if (frame.outcome && game.rematch) return ["Go to the rematch", "Review"];
    if (frame.outcome) return game.can_control ? ["Rematch", "Review"] : ["Review"];
    if (!isSeated) return [];
    if (waitsForAi) return ["Resume"];
    const hasPlayed = game.moves.some(
      ({ side }) => side !== null && game.seats[side].human && game.seats[side].mine,
    );
    return hasPlayed || !store.details.rules ? [] : ["How to play"];
  }

  function show() {
    const [text, note] = [prompt || statusText(store), statusNote(store)];
    const isBusy = store.isLive && store.game.thinking;
    refill(words, [text, note, isBusy], () => [
      h("p", { id: "status", class: isBusy ? "busy" : null }, text),
      note && h("p", { class: note === store.game.preparing ? "faint late" : "faint" }, note),
    ]);
    element.classList.toggle("over", store.frame.outcome !== null);
    const labels = prompt ? [] : offered();
    // With no room for both, the line keeps its height, so that the timeline stays under a finger.
    words.classList.toggle("sr-only", labels.includes("Play from here"));
    refill(offers, labels, () =>
      labels.map((label, index) => {
        const isFirst = index === 0 && store.isLive && !UNSTRESSED.includes(label);
        return button(label, BUTTONS[label], { kind: isFirst ? "primary" : "" });
      }),
    );
  }

  store.onChange(show);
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
 * The status of the position shown, such as whose turn it is.
 * @param {GameStore} store
 */
export function statusText({ game, frame, isLive }) {
  if (frame.outcome) return frame.outcome.text;
  if (frame.turn === null) return "Chance moves";
  const [seat, side] = [game.seats[frame.turn], game.sides[frame.turn]];
  if (!isLive) return `${side} to move`;
  if (seat.open) return "Waiting for a friend";
  if (!seat.human) return game.thinking ? `${side} is thinking` : `Paused, with ${side} to move`;
  const isOnlyMine = seat.mine && game.seats.filter((each) => each.human && each.mine).length === 1;
  return isOnlyMine ? "Your turn" : `${side} to move`;
}

/**
 * Whether play has gone back into a game that has its result.
 * @param {Game} game
 */
function isPastResult({ result, ply }) {
  return result !== null && (result.line !== null || result.ply !== ply);
}

/** @param {GameStore} store */
function statusNote({ game, frame, isLive, hint }) {
  if (hint) return `Hint: ${hint}`;
  if (game.problem && (isLive || !game.can_control)) return game.problem;
  const passed = frame.outcome ? "" : passing(game, frame.ply);
  if (passed) return passed;
  if (isLive && isPastResult(game)) return `The result stands: ${game.result?.text}`;
  if (isLive && frame.outcome && game.rating) {
    const [before, after] = [game.rating.before, game.rating.after].map(Math.round);
    const change = after === 0 && before === 0 ? "the lowest" : signed(after - before);
    return `Your rating: ${after} (${change})`;
  }
  if (isLive && game.preparing && !frame.outcome) return game.preparing;
  if (game.invite) return "The other seat is open";
  const gone = game.seats.find((seat) => seat.left && !seat.mine);
  if (gone && game.can_control) return `${gone.name} has left this game`;
  return game.can_control ? "" : "You are watching";
}

/**
 * Tells of a pass that has just been played. My own is still told after the AI's next move.
 * @param {Game} game
 * @param {number} ply
 */
function passing({ moves, seats, sides }, ply) {
  const [before, last] = [moves[ply - 2], moves[ply - 1]];
  const mine = seats.flatMap((seat, side) => (seat.human && seat.mine ? [side] : []));
  /** @param {Game["moves"][number] | undefined} played */
  const isMine = (played) => mine.length === 1 && played?.side === mine[0];
  if ([before, last].some((played) => played?.move === "pass" && isMine(played))) {
    return "You had no move, and passed";
  }
  return last?.move === "pass" && last.side !== null
    ? `${sides[last.side]} had no move, and passed`
    : "";
}

/** @param {GameStore} store */
async function rematch(store) {
  const { id } = await request("POST", store.path("rematch"));
  location.hash = `#/game/${id}`;
}
