/** What this browser keeps of a person's Tetris: the game under way, and the best results. */

import { recall, remember } from "../ui/preferences.js";

/** @import { Standing, Terms } from "./requests.js" */
/** @import { Seat } from "./table.js" */
/** @import { Contents } from "./well.js" */
/** @typedef {Pick<Terms, "game" | "dealer" | "seed">} Deal */
/** @typedef {{deal: Deal, seats: {standing: Standing, contents: Contents}[]}} Kept */

const UNFINISHED = "tetris.unfinished.1";

/** @param {Terms} terms @returns {Deal} */
const dealOf = ({ game, dealer, seed }) => ({ game, dealer, seed });

export const unfinished = () => recall(UNFINISHED, /** @type {Kept | null} */ (null));

/**
 * @param {Terms} terms
 * @param {Seat[]} seats the person's first
 */
export function keep(terms, seats) {
  const isUnderWay = seats[0].standing?.pieces && !seats[0].standing.over;
  const kept = seats.map(({ standing, well }) => ({ standing, contents: well.contents }));
  remember(UNFINISHED, isUnderWay ? { deal: dealOf(terms), seats: kept } : null);
}

/**
 * Fills the seats as they were left, if these are the terms of the game under way.
 * @param {Terms} terms
 * @param {Seat[]} seats
 */
export function resume(terms, seats) {
  const kept = unfinished();
  if (JSON.stringify(kept?.deal) !== JSON.stringify(dealOf(terms))) return;
  kept?.seats.forEach(({ standing, contents }, index) => {
    seats[index].standing = standing;
    seats[index].well.restore(contents);
  });
}

/**
 * The most lines on this board and against this dealer, now that a game has ended with so many.
 * @param {Terms} terms
 * @param {number} lines
 */
export function bestWith({ game, dealer }, lines) {
  const name = `tetris.best ${game} ${dealer}`;
  const best = Math.max(lines, recall(name, 0));
  remember(name, best);
  return best;
}
