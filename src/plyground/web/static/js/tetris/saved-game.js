/** What this browser keeps of a person's Tetris: the game under way, and the best results. */

import { loadPreference, savePreference } from "../ui/preferences.js";

/** @import { Standing, Setup } from "./requests.js" */
/** @import { PlayerWell } from "./playfield.js" */
/** @import { Contents } from "./well.js" */
/** @typedef {Pick<Setup, "game" | "dealer" | "seed">} Deal */
/** @typedef {{deal: Deal, seats: {standing: Standing, contents: Contents}[]}} SavedGame */

const UNFINISHED = "tetris.unfinished.1";

/** @param {Setup} setup @returns {Deal} */
const dealOf = ({ game, dealer, seed }) => ({ game, dealer, seed });

export const unfinished = () => loadPreference(UNFINISHED, /** @type {SavedGame | null} */ (null));

/**
 * Notes where the game stands. Its lines count for the best result even if it is never finished.
 * @param {Setup} setup
 * @param {PlayerWell[]} seats the person's first
 */
export function saveGame(setup, seats) {
  const isUnderWay = seats[0].standing?.pieces && !seats[0].standing.over;
  const kept = seats.map(({ standing, well }) => ({ standing, contents: well.contents }));
  savePreference(UNFINISHED, isUnderWay ? { deal: dealOf(setup), seats: kept } : null);
  savePreference(bestKey(setup), Math.max(best(setup), seats[0].standing?.lines ?? 0));
}

export function abandon() {
  savePreference(UNFINISHED, null);
}

/**
 * Fills the seats as they were left, if this is the setup of the game under way.
 * @param {Setup} setup
 * @param {PlayerWell[]} seats
 */
export function resume(setup, seats) {
  const kept = unfinished();
  if (JSON.stringify(kept?.deal) !== JSON.stringify(dealOf(setup))) return;
  kept?.seats.forEach(({ standing, contents }, index) => {
    seats[index].standing = standing;
    seats[index].well.restore(contents);
  });
}

/** @param {Setup} setup */
const bestKey = ({ game, dealer }) => `tetris.best ${game} ${dealer}`;

/**
 * The most lines on this board and against this dealer.
 * @param {Setup} setup
 */
export function best(setup) {
  return loadPreference(bestKey(setup), 0);
}
