/** The games that this browser has played. */

import { request } from "../api.js";
import { iconButton } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { ago, counted } from "../ui/wording.js";
import { forgetUnfinished } from "./unfinished.js";

/** @import { Visit } from "../main.js" */
/** @import { Summary } from "../shapes.js" */

/**
 * @param {HTMLElement} root
 * @param {Visit} visit
 */
export async function mount(root, { signal }) {
  document.title = "My games · Plyground";
  root.className = "home";

  /** @param {Summary} game */
  async function remove({ id, title }) {
    const consequence = `This game of ${title} leaves your list for good.`;
    if (!(await confirmed("Remove the game?", consequence, "Remove"))) return;
    await request("DELETE", `api/games/${id}`);
    forgetUnfinished(id);
    await show();
  }

  async function show() {
    const { games } = await request("GET", "api/games", {}, signal);
    const none = h(
      "div",
      { class: "empty card" },
      icon("book"),
      h("p", {}, "The games that you play are kept here."),
      h("a", { class: "button primary", href: "#/" }, "Choose a game"),
    );
    const heading = h("div", { class: "welcome" }, h("h1", {}, "My games"));
    fill(root, heading, games.length ? gameList(games, remove) : none);
  }

  await show();
}

/**
 * @param {Summary[]} games
 * @param {(game: Summary) => unknown} [onRemove]
 */
export function gameList(games, onRemove) {
  const rows = games.map((game) => {
    const standing = game.outcome ?? (game.my_turn ? "Your turn" : "In play");
    const link = h(
      "a",
      { href: `#/game/${game.id}` },
      h("strong", { class: "clipped" }, game.title),
      h("span", { class: game.my_turn ? "standing mine" : "standing clipped" }, standing),
      h("span", { class: "faint clipped" }, game.names.join(" v ")),
      h("span", { class: "faint when" }, `${counted(game.plies, "move")} · ${ago(game.updated)}`),
    );
    const label = `Remove this game of ${game.title}`;
    return h("li", {}, link, onRemove && iconButton("bin", label, () => onRemove(game)));
  });
  return h("ul", { class: "game-list card" }, rows);
}
