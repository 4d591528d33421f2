/** Tetris: watch the AI at `#/tetris`, or play beside it at `#/tetris/play`. */

import { catalog } from "../catalog.js";
import { button, iconButton, segmented } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { fill, h, set, stylesheet } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { counted } from "../ui/wording.js";
import { Playing } from "./playing.js";
import { Reasons } from "./reasons.js";
import { askOptions, outages } from "./requests.js";
import { abandon, unfinished } from "./saved-game.js";
import { freshSeed, lastSetup, settings } from "./settings.js";
import { Watching } from "./watching.js";

/** @import { Route } from "../main.js" */
/** @import { Options, Setup } from "./requests.js" */
/**
 * What one game is given.
 * @typedef {object} GameContext
 * @property {Options} options
 * @property {Options["sizes"][number]} size
 * @property {Setup} setup which the settings may change
 * @property {Reasons} reasons
 * @property {<T>(work: Promise<T>) => Promise<T>} wait shows a notice if the work takes long
 * @property {AbortSignal} signal aborts when the game is left
 */

const MODES = [
  { value: "watch", label: "Watch" },
  { value: "play", label: "Play" },
];
const PREPARING = "Preparing the AI. The first time, that takes some seconds.";
const OUT_OF_REACH = "The server cannot be reached. Trying again…";
const GESTURES = "On your well, drag to shift the piece, tap to turn it and flick down to drop it.";

/**
 * @param {HTMLElement} root
 * @param {Route} route
 */
export async function mount(root, { signal, parts }) {
  const [options] = await Promise.all([
    askOptions(signal),
    stylesheet(new URL("tetris.css", import.meta.url)),
  ]);
  signal.throwIfAborted();
  document.title = "Tetris · Plyground";
  const [setup, reasons] = [lastSetup(options), new Reasons()];
  const stage = h("div", { class: "arena", tabindex: -1 });
  const [controls, keys] = [
    h("div", { class: "card console" }),
    h("dl", { class: "keys faint for-keyboards" }),
  ];
  const notice = h("p", { class: "waiting" });
  let mode = parts[0] === "play" || unfinished() ? "play" : "watch";
  let life = new AbortController();
  /** @type {Watching | Playing} */
  let game;
  let waits = 0;

  /** @type {GameContext["wait"]} */
  const wait = async (work) => {
    if (!waits) notice.textContent = PREPARING;
    set(stage, { "aria-busy": ++waits > 0 });
    try {
      return await work;
    } finally {
      set(stage, { "aria-busy": --waits > 0 });
    }
  };
  const begin = () => {
    life.abort();
    life = new AbortController();
    // Whatever was chosen for watching, Play goes on with the person's own game.
    if (mode === "play") Object.assign(setup, unfinished()?.deal);
    panel.show();
    const size = options.sizes.find((each) => each.game === setup.game) ?? options.sizes[0];
    const context = {
      options,
      size,
      setup,
      reasons,
      wait,
      signal: AbortSignal.any([signal, life.signal]),
    };
    reasons.say("");
    game = mode === "play" ? new Playing(context) : new Watching(context);
    fill(stage, game.playfield.element, notice);
    fill(controls, game.controls);
    const legend = Object.entries({ ...game.keys, N: "New game" });
    fill(
      keys,
      legend.flatMap(([names, meaning]) => [h("dt", {}, keycaps(names)), h("dd", {}, meaning)]),
    );
  };
  const mayLeave = async () => {
    const pieces = mode === "play" && unfinished()?.seats[0].standing.pieces;
    if (!pieces) return true;
    const consequence = `Your game of ${counted(pieces, "piece")} ends here.`;
    const agrees = await confirmed("Start another game?", consequence, "Start another");
    if (agrees) abandon();
    return agrees;
  };
  const onPlayer = () => game.changePlayer();
  const panel = settings(options, setup, { onPlayer, onGame: begin, mayLeave });
  const newGame = async () => {
    if (!(await mayLeave())) return;
    setup.seed = freshSeed();
    begin();
  };
  const onOutage = () => {
    notice.textContent = OUT_OF_REACH;
    game.forgetCommands();
  };
  outages.addEventListener("outage", onOutage, { signal });
  const modes = segmented("Mode", MODES, mode, (value) => {
    mode = value;
    history.replaceState(null, "", mode === "play" ? "#/tetris/play" : "#/tetris");
    begin();
  });
  shortcuts({ n: newGame }, signal);
  returnFocusAfterPointing(root, stage);
  root.className = "tetris";
  fill(
    root,
    h(
      "div",
      { class: "card lead" },
      h("h1", {}, "Tetris"),
      iconButton("help", "Rules", showRules),
      modes,
      button("New game", newGame, { icon: "reset", "aria-keyshortcuts": "N" }),
    ),
    h("div", { class: "middle" }, stage, controls),
    reasons.element,
    h("section", { class: "card stack choices", "aria-label": "Settings" }, panel.fields, keys),
  );
  begin();
}

/** @param {string} names */
function keycaps(names) {
  return names.split(" ").map((name) => h("kbd", {}, name));
}

async function showRules() {
  const rules = (await catalog()).games.find(({ page }) => page === "tetris")?.rules;
  openDialog("How to play", [h("p", {}, rules), h("p", {}, GESTURES)]);
}

/**
 * Gives the focus back to the game after a click on a control, which would otherwise take Space
 * and the arrows for itself.
 * @param {HTMLElement} root
 * @param {HTMLElement} stage
 */
function returnFocusAfterPointing(root, stage) {
  let isPointing = false;
  root.addEventListener("pointerdown", () => {
    isPointing = true;
  });
  root.addEventListener("keydown", () => {
    isPointing = false;
  });
  /** @param {Event} event */
  const leave = ({ type, target }) => {
    const isDone = type === "change" || (target instanceof Element && target.closest("button"));
    if (isPointing && isDone) stage.focus({ preventScroll: true });
  };
  for (const type of ["click", "change"]) root.addEventListener(type, leave, { capture: true });
}
