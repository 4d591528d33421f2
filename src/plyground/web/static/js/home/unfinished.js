/** The game that was left in the middle. It is noted here so that it shows before any engine runs. */

import { unfinished as unfinishedTetris } from "../tetris/saved-game.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loadPreference, savePreference } from "../ui/preferences.js";
import { counted } from "../ui/wording.js";

/** @import { Game, Summary } from "../types.js" */
/** @typedef {{id: string, title: string, plies: number}} Unfinished */

// One host may serve several apps, each from its own folder.
const KEY = `unfinished ${new URL(".", location.href).pathname}`;

const noted = () => loadPreference(KEY, /** @type {Unfinished?} */ (null));

/** @param {Game} game */
export function noteIfUnfinished({ id, title, ply, result, seats }) {
  const isMine = seats.some((seat) => seat.human && seat.mine);
  if (isMine && ply > 0 && !result) savePreference(KEY, { id, title, plies: ply });
  else forgetUnfinished(id);
}

/** @param {string} id */
export function forgetUnfinished(id) {
  if (noted()?.id === id) savePreference(KEY, null);
}

/**
 * @param {string} href
 * @param {string} title
 * @param {string} progress
 */
function continueLink(href, title, progress) {
  return h(
    "a",
    { class: "button primary way-back", href },
    icon("play"),
    h("span", { class: "clipped" }, `Continue ${title}`),
    h("small", {}, progress),
  );
}

/** A link to the game of Tetris that was left in the middle, if there is one. */
export function continueTetris() {
  const pieces = unfinishedTetris()?.seats[0].standing.pieces;
  return pieces ? continueLink("#/tetris/play", "Tetris", counted(pieces, "piece")) : null;
}

/** A link to the game, if there is one. `check` removes it if the game has ended or gone. */
export function continueBoardGame() {
  const game = noted();
  if (!game) return null;
  const link = continueLink(`#/game/${game.id}`, game.title, counted(game.plies, "move"));
  /** @param {Summary[]} games */
  const check = (games) => {
    if (games.some(({ id, outcome }) => id === game.id && !outcome)) return;
    forgetUnfinished(game.id);
    link.remove();
  };
  return Object.assign(link, { check });
}
