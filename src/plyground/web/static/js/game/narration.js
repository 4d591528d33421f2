/** Tells a screen reader each move, and keeps the tab's title current. */

import { announce } from "../ui/notices.js";
import { counted } from "../ui/wording.js";
import { statusText } from "./status.js";

/** @import { GameStore } from "./store.js" */

/** @param {GameStore} store */
export function narrate(store) {
  let [toldPly, toldLine, toldStatus] = [store.frame.ply, store.shownLine, ""];
  store.onChange(() => {
    const now = statusText(store);
    const { takeback, draw, can_control } = store.game;
    const isAsked = can_control && (takeback ?? draw)?.mine === false;
    document.title = `${isAsked ? "A request waits" : now} · ${store.game.title} · Plyground`;
    if (store.shownLine === toldLine && now === toldStatus) return;
    const moves = store.shownLine === toldLine ? [] : movesSince(store, toldPly);
    announce([...moves, now].join(". "));
    [toldPly, toldLine, toldStatus] = [store.frame.ply, store.shownLine, now];
  });
}

// An update can bring a move, a pass and a reply at once. A longer jump tells only where it ends.
const MOST_TOLD = 3;

/**
 * @param {GameStore} store
 * @param {number} since
 */
function movesSince({ game, frame }, since) {
  const isStep = frame.ply > since && frame.ply - since <= MOST_TOLD;
  const moves = game.moves.slice(isStep ? since : Math.max(0, frame.ply - 1), frame.ply);
  const score = frame.score?.map((points, side) => `${game.sides[side]} ${points}`).join(", ");
  return [
    !isStep && `Move ${frame.ply} of ${game.moves.length}`,
    ...moves.map(({ move, side }) => `${side === null ? "Chance" : game.sides[side]} ${move}`),
    frame.last?.flips.length && `${counted(frame.last.flips.length, "disc")} flipped`,
    score,
  ].filter(Boolean);
}
