/** The first screen: a card for each game, the other ways to play, and my latest games. */

import { capabilities, request } from "../api.js";
import { catalog } from "../catalog.js";
import { openLoad } from "../game/load.js";
import { button, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { cover, hasCover } from "./covers.js";
import { gameList } from "./my-games.js";
import { openNewGame } from "./new-game.js";
import { continueBoardGame, continueTetris } from "./unfinished.js";

/** @import { Route } from "../main.js" */
/** @import { Entry } from "../types.js" */
/** @import { IconName } from "../ui/icons.js" */

const LATEST_SHOWN = 4;

/**
 * @param {HTMLElement} root
 * @param {Route} route
 */
export async function mount(root, { signal }) {
  const { games } = await catalog();
  const leading = games.filter(
    (entry, index) =>
      hasCover(entry) || entry.family === "custom" || games[index - 1]?.family !== entry.family,
  );
  leading.sort((a, b) => Number(b.page === "board") - Number(a.page === "board"));
  const back = continueBoardGame();
  root.className = "home";
  fill(
    root,
    h(
      "div",
      { class: "ways-back" },
      back,
      games.some(({ page }) => page === "tetris") && continueTetris(),
    ),
    h(
      "div",
      { class: "welcome" },
      h("h1", {}, "Pick a game"),
      h("p", {}, "It starts at once, against an opponent that adapts to you."),
    ),
    h("ul", { class: "game-cards" }, leading.map(card)),
    h(
      "div",
      { class: "ways" },
      capabilities.sharing &&
        way("link", "Invite a friend", "Play by a link", () => openNewGame({ mode: "friend" })),
      way("people", "Two players", "Share this screen", () => openNewGame({ mode: "together" })),
      way("chip", "AI against AI", "Watch, pause and step", () => openNewGame({ mode: "watch" })),
      way("load", "Load a game", "From a file, or pasted", () => openLoad()),
    ),
  );
  const mine = (await request("GET", "api/games", {}, signal)).games;
  back?.check(mine);
  if (mine.length === 0) return;
  const all = h("a", { class: "button quiet", href: "#/games" }, "See all");
  root.append(
    h(
      "section",
      {},
      h("div", { class: "row heading" }, h("h2", { class: "grow" }, "Your latest games"), all),
      gameList(mine.slice(0, LATEST_SHOWN)),
    ),
  );
}

/** @param {Entry} entry */
function card(entry) {
  const { name, title, page } = entry;
  const face = [cover(entry), h("strong", {}, title)];
  if (page !== "board") {
    return h(
      "li",
      { class: "card" },
      h("a", { class: "start", "aria-label": `Play ${title}`, href: `#/${page}` }, face),
    );
  }
  const href = `#/new/${encodeURIComponent(name)}`;
  const start = { class: "start", "aria-label": `Play ${title}`, href };
  const options = iconButton("sliders", `Options for ${title}`, () => openNewGame({ game: name }));
  return h("li", { class: "card" }, h("a", start, face), options);
}

/**
 * @param {IconName} name
 * @param {string} title
 * @param {string} words
 * @param {() => unknown} action
 */
function way(name, title, words, action) {
  const label = [h("strong", {}, title), " ", h("span", { class: "faint" }, words)];
  return button(label, action, { icon: name, kind: "card" });
}
