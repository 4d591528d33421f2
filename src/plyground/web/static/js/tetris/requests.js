/** What the page asks about a game. Nothing is stored elsewhere, so any request can be repeated. */

import { request } from "../api.js";
import { ApiError, TEMPORARY } from "../errors.js";

/** @typedef {[column: number, row: number][]} Cells rows count from the floor */
/**
 * @typedef {object} Options
 * @property {{game: string, width: number, height: number}[]} sizes
 * @property {{name: string, preview: number, lookahead: string}[]} players
 * @property {string[]} dealers
 * @property {Record<string, Cells>} shapes
 * @property {number} most_drops
 */
/**
 * @typedef {object} Setup
 * @property {string} game
 * @property {string} dealer
 * @property {number} seed
 * @property {string} player
 * @property {number} preview
 * @property {string} lookahead
 */
/**
 * @typedef {object} Standing
 * @property {string} position
 * @property {number} pieces
 * @property {number} lines
 * @property {string | null} piece
 * @property {string | null} next
 * @property {boolean} over
 */
/** @typedef {{move: string, piece: string, cells: Cells, cleared: number[], after: Standing}} Drop */
/** @typedef {"left" | "right" | "turn"} Step */
/** @typedef {{first: string, holds: Record<string, {cells: Cells} & Record<Step, string>>}} Hand */
/** @typedef {{name: string, amount: number | null, weight: number | null, points: number | null}} Term */
/**
 * @typedef {object} Candidate
 * @property {string} move
 * @property {Cells} cells
 * @property {Cells} next_cells
 * @property {number | null} score
 * @property {number | null} risk
 * @property {Term[]} terms
 */

const RETRY_MS = 1000;

/** Fires "outage" at each try that fails. */
export const outages = new EventTarget();

/**
 * Goes on asking while the server is away or busy.
 * @param {string} path
 * @param {Record<string, unknown>} fields
 * @param {AbortSignal} signal
 */
async function ask(path, fields, signal) {
  for (;;) {
    try {
      return await request("POST", `api/solo/${path}`, fields, signal);
    } catch (error) {
      if (!(error instanceof ApiError && TEMPORARY.includes(error.status))) throw error;
    }
    outages.dispatchEvent(new Event("outage"));
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    signal.throwIfAborted();
  }
}

/** @param {Standing | null} standing null for a game that has yet to begin */
function place(standing) {
  return { position: standing?.position, pieces: standing?.pieces };
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Options>}
 */
export function askOptions(signal) {
  return request("GET", "api/solo", {}, signal);
}

/**
 * @param {Setup} setup
 * @param {Standing | null} standing
 * @param {number} count
 * @param {AbortSignal} signal
 * @returns {Promise<{before: Standing, drops: Drop[]}>}
 */
export function askDrops(setup, standing, count, signal) {
  return ask("drops", { ...setup, ...place(standing), count }, signal);
}

/**
 * @param {Setup} setup
 * @param {Standing | null} standing
 * @param {{move?: string, rival?: string}} turn
 * @param {AbortSignal} signal
 * @returns {Promise<{before: Standing, drop: Drop | null, rival: Drop | null, hand: Hand | null}>}
 */
export function askPlace(setup, standing, turn, signal) {
  const fields = { ...setup, ...place(standing), ...turn };
  // A drop that fails is not played later, when the person may no longer mean it.
  return turn.move
    ? request("POST", "api/solo/place", fields, signal)
    : ask("place", fields, signal);
}

/**
 * @param {Setup} setup
 * @param {Standing} standing
 * @param {AbortSignal} signal
 * @returns {Promise<{candidates: Candidate[]}>}
 */
export function askWhy(setup, standing, signal) {
  return ask("why", { ...setup, ...place(standing) }, signal);
}
