/** What this browser keeps of a person's Tetris: the game under way, and the best results. */

import { recall, remember } from "../ui/preferences.js";

/** @import { Standing, Terms } from "./requests.js" */
/** @import { Seat } from "./table.js" */
/** @import { Contents } from "./well.js" */
/** @typedef {Pick<Terms, "game" | "dealer" | "seed">} Deal */
/** @typedef {{deal: Deal, seats: {standing: Standing, contents: Contents}[]}} Kept */

const UNFINISHED = "tetris.unfinished.1";

/** @param {Terms} terms @returns {Deal} */
export const dealOf = ({ game, dealer, seed }) => ({ game, dealer, seed });

export const unfinished = () => recall(UNFINISHED, /** @type {Kept | null} */ (null));

/**
 * Notes where the game stands. Its lines count for the best result even if it is never finished.
 * @param {Terms} terms
 * @param {Seat[]} seats the person's first
 */
export function keep(terms, seats) {
  const isUnderWay = seats[0].standing?.pieces && !seats[0].standing.over;
  const kept = seats.map(({ standing, well }) => ({ standing, contents: well.contents }));
  remember(UNFINISHED, isUnderWay ? { deal: dealOf(terms), seats: kept } : null);
  remember(bestKey(terms), Math.max(best(terms), seats[0].standing?.lines ?? 0));
}

export function abandon() {
  remember(UNFINISHED, null);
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

/** @param {Terms} terms */
const bestKey = ({ game, dealer }) => `tetris.best ${game} ${dealer}`;

/**
 * The most lines on this board and against this dealer.
 * @param {Terms} terms
 */
export function best(terms) {
  return recall(bestKey(terms), 0);
}
