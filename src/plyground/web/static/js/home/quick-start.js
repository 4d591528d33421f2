/** Starts a game in one click, with the first move against the adaptive opponent. */

import { boardFor } from "../boards/board.js";
import { createGame, detailsOf } from "../catalog.js";
import { h } from "../ui/dom.js";
import { ADAPTIVE } from "./strength.js";

/** @import { Route } from "../main.js" */

// An engine that is still loading makes the game wait, so the board is drawn ahead of it.
const PATIENCE_MS = 300;

/** Decodes part of an address, even a mistyped one. @param {string} text */
const decoded = (text) => new URLSearchParams(`text=${text}`).get("text") ?? "";

/**
 * @param {HTMLElement} root
 * @param {Route} route
 */
export async function mount(root, { signal, parts: [name = ""] }) {
  const { name: game, title, layout, sides, frame, players } = await detailsOf(decoded(name));
  const timer = setTimeout(() => {
    const board = boardFor(layout, sides, { onMove() {}, onPrompt() {} });
    board.show({ frame, canMove: false, scores: [], advice: null });
    const words = h("p", { class: "faint" }, "Getting ready…");
    root.className = "game";
    root.append(
      h("div", { class: "stage", inert: true }, board.element),
      h("div", { class: "play-panel card empty" }, h("h1", {}, title), words),
    );
  }, PATIENCE_MS);
  const seats = ["human", ADAPTIVE].slice(0, players);
  const address = await createGame({ game, seats }).finally(() => clearTimeout(timer));
  if (!signal.aborted) location.replace(address);
}
