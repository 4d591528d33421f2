/** The games that this browser has played. */

import { request } from "../api.js";
import { button, iconButton } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { ago, counted } from "../ui/wording.js";
import { forgetUnfinished } from "./unfinished.js";

/** @import { Route } from "../main.js" */
/** @import { Summary } from "../types.js" */

/**
 * @param {HTMLElement} root
 * @param {Route} route
 */
export async function mount(root, { signal }) {
  document.title = "My games · Plyground";
  root.className = "home";

  /** @type {Summary[]} */
  let games = [];
  let total = 0;

  /** @param {Summary} game */
  async function remove({ id, title }) {
    const consequence = `This game of ${title} leaves your list for good.`;
    if (!(await confirmed("Remove the game?", consequence, "Remove"))) return;
    await request("DELETE", `api/games/${id}`);
    forgetUnfinished(id);
    [games, total] = [games.filter((game) => game.id !== id), total - 1];
    show();
  }

  async function fetchMore() {
    const page = await request("GET", "api/games", { offset: games.length }, signal);
    // A game that was played meanwhile has moved up, and pushed one that is shown onto this page.
    games = [...new Map([...games, ...page.games].map((game) => [game.id, game])).values()];
    total = page.total;
    show();
  }

  function show() {
    const none = h(
      "div",
      { class: "empty card" },
      icon("book"),
      h("p", {}, "The games that you play are kept here."),
      h("a", { class: "button primary", href: "#/" }, "Choose a game"),
    );
    const rest = total - games.length;
    const heading = h("div", { class: "welcome" }, h("h1", {}, "My games"));
    const more = rest > 0 && button(`Show older games (${rest.toLocaleString("en")})`, fetchMore);
    refill(root, [games, total], () => [heading, total ? gameList(games, remove) : none, more]);
  }

  await fetchMore();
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
      h("strong", {}, game.title),
      h("span", { class: game.my_turn ? "standing mine" : "standing" }, standing),
      h("span", { class: "faint names" }, game.names.join(" v ")),
      h("span", { class: "faint when" }, `${counted(game.plies, "move")} · ${ago(game.updated)}`),
    );
    const label = `Remove this game of ${game.title}`;
    return h("li", {}, link, onRemove && iconButton("bin", label, () => onRemove(game)));
  });
  return h("ul", { class: "game-list card" }, rows);
}
