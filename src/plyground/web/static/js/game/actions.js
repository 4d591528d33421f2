/** The buttons that a game needs while it is played. */

import { watch } from "../api.js";
import { button, enable, relabel } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { announce, notify } from "../ui/notices.js";

/** @import { GameStore } from "./store.js" */

/** @param {GameStore} store */
export function actionBar(store) {
  const element = h("div", { class: "actions", role: "group", "aria-label": "Actions" });
  const kind = "quiet";
  const undo = button("Undo", () => takeBack(store), { icon: "undo", kind, repeats: true });
  const reset = button("Reset", () => store.act("reset"), { icon: "reset", kind });
  const draw = button("Draw", () => offerDraw(store), { icon: "equal", kind });
  const resign = button("Resign", () => giveUp(store), { icon: "flag", kind });
  const canStep = () => store.game.paused && !store.game.thinking && !store.game.frame.outcome;
  const stepOnce = () => store.act("step", {}, canStep);
  const pause = button("", () => store.configure({ paused: !store.game.paused }), { kind });
  const step = button("Step", stepOnce, { icon: "step", kind, repeats: true });
  const hint = hintButton(store);
  let wasPaused = !store.game.paused;

  store.onChange(() => {
    const { seats, paused, can_control, frame, ply, result } = store.game;
    const people = seats.filter((seat) => seat.human).length;
    const buttons = people
      ? [undo, hint, reset, people > 1 && draw, resign]
      : [pause, step, hint, reset];
    refill(element, [people, can_control], () => can_control && buttons);
    if (paused !== wasPaused) relabel(pause, paused ? "Play" : "Pause", paused ? "play" : "pause");
    wasPaused = paused;
    enable(undo, canUndo(store));
    enable(reset, (ply > 0 || result) && !store.isSealed);
    enable(draw, !result && !store.game.draw && !seats.some((seat) => seat.open || seat.left));
    enable(resign, !result);
    enable(pause, !frame.outcome);
    enable(step, canStep());
  });

  /** @param {HTMLElement} target */
  const press = (target) => () => target.isConnected && target.click();
  shortcuts({ u: press(undo), h: press(hint), p: press(pause), s: press(step) }, store.signal);
  return element;
}

/** @param {GameStore} store */
function hintButton(store) {
  /** @type {{line: string, search: AbortController}?} */
  let pending = null;

  /** Points out the move. @param {string} move */
  function show(move) {
    store.hint = move;
    announce(`Hint: ${move}`);
    store.changed();
  }

  async function ask() {
    if (store.scores.length) return show(store.scores[0].move);
    const [line, search] = [store.shownLine, new AbortController()];
    const signal = AbortSignal.any([search.signal, store.signal]);
    /** @param {{preparing?: string}} message */
    const onMessage = ({ preparing }) => preparing && notify(preparing);
    pending = { line, search };
    store.changed();
    try {
      const found = await watch(store.path("hint"), { ply: store.frame.ply }, onMessage, signal);
      show((store.scores[0] ?? found.moves[0]).move);
    } finally {
      pending = null;
      store.changed();
    }
  }

  const made = button("Hint", ask, { icon: "hint", kind: "quiet" });
  store.onChange(() => {
    if (pending && pending.line !== store.shownLine) pending.search.abort();
    enable(made, !pending && store.frame.legal.length > 0 && store.frame.turn !== null);
  });
  return made;
}

/** @param {GameStore} store */
function canUndo({ game: { moves, ply, seats, result }, isSealed }) {
  /** @param {{move: string, side: number?}} played */
  const isMyChoice = ({ move, side }) => side !== null && seats[side].mine && move !== "pass";
  return !isSealed && (result?.can_take_back || moves.slice(0, ply).some(isMyChoice));
}

/** @param {GameStore} store */
async function takeBack(store) {
  const { result } = store.game;
  if (result?.can_take_back && !store.isShared) {
    const consequence = `The game goes on, and this is no longer its result: ${result.text}`;
    if (!(await confirmed("Take back the result?", consequence, "Take back"))) return;
  }
  await store.act("undo", {}, () => canUndo(store));
}

/** @param {GameStore} store */
async function offerDraw(store) {
  if (store.isShared || (await confirmed("Agree a draw?", "The game ends as a draw.", "Agree"))) {
    await store.act("draw");
  }
}

/** @param {GameStore} store */
async function giveUp(store) {
  if (await confirmed("Resign?", "The game ends as a loss.", "Resign")) await store.act("resign");
}
