/** Tetris: watch the AI at `#/tetris`, or play beside it at `#/tetris/play`. */

import { catalog } from "../catalog.js";
import { button, iconButton, segmented } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { fill, h, set, stylesheet } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { counted } from "../ui/wording.js";
import { abandon, unfinished } from "./keeping.js";
import { Playing } from "./playing.js";
import { Reasons } from "./reasons.js";
import { askOptions, outages } from "./requests.js";
import { freshSeed, lastTerms, settings } from "./settings.js";
import { Watching } from "./watching.js";

/** @import { Visit } from "../main.js" */
/** @import { Options, Terms } from "./requests.js" */
/**
 * What one game is given.
 * @typedef {object} Scene
 * @property {Options} options
 * @property {Options["sizes"][number]} size
 * @property {Terms} terms which the settings may change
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
 * @param {Visit} visit
 */
export async function mount(root, { signal, parts }) {
  const [options] = await Promise.all([
    askOptions(signal),
    stylesheet(new URL("tetris.css", import.meta.url)),
  ]);
  signal.throwIfAborted();
  document.title = "Tetris · Plyground";
  const [terms, reasons] = [lastTerms(options), new Reasons()];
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

  /** @type {Scene["wait"]} */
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
    if (mode === "play") Object.assign(terms, unfinished()?.deal);
    panel.show();
    const size = options.sizes.find((each) => each.game === terms.game) ?? options.sizes[0];
    const scene = {
      options,
      size,
      terms,
      reasons,
      wait,
      signal: AbortSignal.any([signal, life.signal]),
    };
    reasons.say("");
    game = mode === "play" ? new Playing(scene) : new Watching(scene);
    fill(stage, game.table.element, notice);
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
  const panel = settings(options, terms, { onPlayer, onGame: begin, mayLeave });
  const newGame = async () => {
    if (!(await mayLeave())) return;
    terms.seed = freshSeed();
    begin();
  };
  const onOutage = () => {
    notice.textContent = OUT_OF_REACH;
    game.forgetOrders();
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
 * A control that keeps the focus takes Space and the arrows for itself. Whoever uses a keyboard
 * expects that, and whoever has just clicked it does not.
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
