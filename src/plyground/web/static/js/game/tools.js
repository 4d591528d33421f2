/** The list of tools beside the board, and the game's rules. */

import { capabilities, request } from "../api.js";
import { canRotate } from "../boards/board.js";
import { openNewGame } from "../home/new-game.js";
import { openSearchView } from "../learn/search-view.js";
import { openSetUp } from "../learn/set-up.js";
import { button, enable } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { openLoad } from "./load.js";
import { openSave } from "./save.js";
import { changeName, changePlayers } from "./settings.js";
import { copy, copyWatchLink } from "./sharing.js";

/** @import { IconName } from "../ui/icons.js" */
/** @import { GameStore } from "./store.js" */

const KEYS = [
  ["Tab, then arrows", "Move over the board"],
  ["Enter", "Play the square"],
  ["← → Home End", "Step through the game"],
  ["U", "Undo"],
  ["H", "Hint"],
  ["A", "Analysis on or off"],
  ["R", "Rotate the board"],
  ["P", "Pause or play, with two AIs"],
  ["S", "Step, with two AIs"],
];

/**
 * @param {GameStore} store
 * @param {() => void} rotate
 */
export function toolbox(store, rotate) {
  const { details } = store;
  /**
   * @param {IconName} icon
   * @param {string} label
   * @param {() => unknown} action
   */
  const tool = (icon, label, action) => button(label, action, { icon, kind: "quiet" });
  const transcript = tool("copy", "Copy moves", () => copyMoves(store));
  const players = tool("sliders", "Players", () => changePlayers(store));
  const search = tool("tree", "Search view", () => openSearchView(store));
  store.onChange(() => {
    const { seats, can_control, moves, clock } = store.game;
    players.hidden = !can_control || store.isShared || clock !== null || seats.length < 2;
    enable(transcript, moves.length > 0);
    enable(search, store.frame.legal.length > 0);
  });
  shortcuts({ "?": () => openRules(store) }, store.signal);
  return h(
    "div",
    { class: "tools" },
    tool("plus", "New game", () => openNewGame({ game: details.name })),
    players,
    store.isShared && tool("person", "Your name", () => changeName(store)),
    tool("save", "Save", () => openSave(store)),
    tool("load", "Load", () => openLoad(store.game)),
    transcript,
    canRotate(details.layout) && tool("rotate", "Rotate", rotate),
    details.can_set_up && tool("edit", "Set up a position", () => openSetUp(store)),
    search,
    capabilities.sharing && tool("eye", "Link for watching", () => copyWatchLink(store.game)),
    tool("book", "Rules and keys", () => openRules(store)),
  );
}

/** @param {GameStore} store */
async function copyMoves(store) {
  const hasOwn = store.details.formats.some(({ name }) => name === "transcript");
  const { text } = await request("GET", store.path("file"), {
    format: hasOwn ? "transcript" : "moves",
  });
  await copy(text.trim(), "Moves");
}

/** @param {GameStore} store */
export function openRules({ details }) {
  const keys = KEYS.flatMap(([key, use]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, use)]);
  openDialog(details.title, [
    h("p", {}, details.rules),
    h("h3", { class: "for-keyboards" }, "Keys"),
    h("dl", { class: "keys for-keyboards", tabindex: 0 }, keys),
  ]);
}
