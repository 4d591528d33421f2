/** Replies that need no engine, so that a board shows while it loads. */

import { loadPreference, savePreference } from "../ui/preferences.js";
import { APP, ROOT } from "./place.js";
import { hasProblem } from "./status.js";

// The number is that of the reply's shape, so that no page meets an earlier version's.
const LAST_GAME = `${APP} last game 2`;

/** @type {Promise<Record<string, unknown>>} by path, as export wrote them */
const written = fetch(new URL("engine/first-replies.json", ROOT))
  .then((response) => response.json())
  .catch(() => ({}));

/** @param {string} path @returns {Promise<unknown>} what a GET would give, if that is known */
export async function earlyReply(path) {
  const game = loadPreference(LAST_GAME, /** @type {{id: string} | null} */ (null));
  return path === `api/games/${game?.id}` ? game : (await written)[decodeURIComponent(path)];
}

/** Notes the game on the screen, unless the device has failed to store it. @param {unknown} game */
export function rememberGame(game) {
  if (!hasProblem("storage")) savePreference(LAST_GAME, game);
}
