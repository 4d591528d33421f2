/** Tells a screen reader each move, and keeps the tab's title current. */

import { announce } from "../ui/notices.js";
import { counted } from "../ui/wording.js";
import { standing } from "./status.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function narrate(table) {
  let [toldPly, toldLine, toldStanding] = [table.frame.ply, table.shownLine, ""];
  table.onChange(() => {
    const now = standing(table);
    const { takeback, draw, can_control } = table.game;
    const isAsked = can_control && (takeback ?? draw)?.mine === false;
    document.title = `${isAsked ? "A request waits" : now} · ${table.game.title} · Plyground`;
    if (table.shownLine === toldLine && now === toldStanding) return;
    const update = table.shownLine === toldLine ? [] : movesSince(table, toldPly);
    announce([...update, now].join(". "));
    [toldPly, toldLine, toldStanding] = [table.frame.ply, table.shownLine, now];
  });
}

// An update can bring a move, a pass and a reply at once. A longer jump tells only where it ends.
const MOST_TOLD = 3;

/**
 * @param {Table} table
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
