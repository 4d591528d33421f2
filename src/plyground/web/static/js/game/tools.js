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
/** @import { Table } from "./table.js" */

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
 * @param {Table} table
 * @param {() => void} rotate
 */
export function toolbox(table, rotate) {
  const { details } = table;
  /**
   * @param {IconName} icon
   * @param {string} label
   * @param {() => unknown} action
   */
  const tool = (icon, label, action) => button(label, action, { icon, kind: "quiet" });
  const transcript = tool("copy", "Copy moves", () => copyMoves(table));
  const players = tool("sliders", "Players", () => changePlayers(table));
  const search = tool("tree", "Search view", () => openSearchView(table));
  table.onChange(() => {
    const { seats, can_control, moves, clock } = table.game;
    players.hidden = !can_control || table.isShared || clock !== null || seats.length < 2;
    enable(transcript, moves.length > 0);
    enable(search, table.frame.legal.length > 0);
  });
  shortcuts({ "?": () => openRules(table) }, table.signal);
  return h(
    "div",
    { class: "tools" },
    tool("plus", "New game", () => openNewGame({ game: details.name })),
    players,
    table.isShared && tool("person", "Your name", () => changeName(table)),
    tool("save", "Save", () => openSave(table)),
    tool("load", "Load", () => openLoad(table.game)),
    transcript,
    canRotate(details.layout) && tool("rotate", "Rotate", rotate),
    details.can_set_up && tool("edit", "Set up a position", () => openSetUp(table)),
    search,
    capabilities.sharing && tool("eye", "Link for watching", () => copyWatchLink(table.game)),
    tool("book", "Rules and keys", () => openRules(table)),
  );
}

/** @param {Table} table */
async function copyMoves(table) {
  const hasOwn = table.details.formats.some(({ name }) => name === "transcript");
  const { text } = await request("GET", table.path("file"), {
    format: hasOwn ? "transcript" : "moves",
  });
  await copy(text.trim(), "Moves");
}

/** @param {Table} table */
export function openRules({ details }) {
  const keys = KEYS.flatMap(([key, use]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, use)]);
  openDialog(details.title, [
    h("p", {}, details.rules),
    h("h3", { class: "for-keyboards" }, "Keys"),
    h("dl", { class: "keys for-keyboards", tabindex: 0 }, keys),
  ]);
}
