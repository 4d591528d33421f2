/** Which games there are, and how one starts. */

import { request } from "./api.js";
import { loadPreference } from "./ui/preferences.js";

/** @import { Catalog, Details } from "./types.js" */

/** @type {Catalog | undefined} */
let known;

/** @returns {Promise<Catalog>} */
export async function catalog() {
  known ??= /** @type {Catalog} */ (await request("GET", "api/catalog"));
  return known;
}

/**
 * @param {string} name
 * @returns {Promise<Details>}
 */
export function detailsOf(name) {
  return request("GET", `api/catalog/${encodeURIComponent(name)}`);
}

/**
 * Makes a game and goes to its page.
 * @param {Record<string, unknown>} params
 */
export async function startGame(params) {
  location.hash = await createGame(params);
}

/**
 * Makes a game, with the name and the think time that were last chosen, and gives its address.
 * @param {Record<string, unknown>} params
 */
export async function createGame(params) {
  const name = loadPreference("name", "") || undefined;
  const remembered = { name, think_seconds: loadPreference("think_seconds", undefined) };
  const { id } = await request("POST", "api/games", { ...remembered, ...params });
  return `#/game/${id}`;
}
