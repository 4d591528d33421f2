/** The buttons that a game needs while it is played. */

import { watch } from "../api.js";
import { button, enable, relabel } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { announce, notify } from "../ui/notices.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function actionBar(table) {
  const element = h("div", { class: "actions", role: "group", "aria-label": "Actions" });
  const kind = "quiet";
  const undo = button("Undo", () => takeBack(table), { icon: "undo", kind, repeats: true });
  const reset = button("Reset", () => table.act("reset"), { icon: "reset", kind });
  const draw = button("Draw", () => offerDraw(table), { icon: "equal", kind });
  const resign = button("Resign", () => giveUp(table), { icon: "flag", kind });
  const canStep = () => table.game.paused && !table.game.thinking && !table.game.frame.outcome;
  const stepOnce = () => table.act("step", {}, canStep);
  const pause = button("", () => table.configure({ paused: !table.game.paused }), { kind });
  const step = button("Step", stepOnce, { icon: "step", kind, repeats: true });
  const hint = hintButton(table);
  let wasPaused = !table.game.paused;

  table.onChange(() => {
    const { seats, paused, can_control, frame, ply, result } = table.game;
    const people = seats.filter((seat) => seat.human).length;
    const buttons = people
      ? [undo, hint, reset, people > 1 && draw, resign]
      : [pause, step, hint, reset];
    refill(element, [people, can_control], () => can_control && buttons);
    if (paused !== wasPaused) relabel(pause, paused ? "Play" : "Pause", paused ? "play" : "pause");
    wasPaused = paused;
    enable(undo, canUndo(table));
    enable(reset, (ply > 0 || result) && !table.isSealed);
    enable(draw, !result && !table.game.draw && !seats.some((seat) => seat.open || seat.left));
    enable(resign, !result);
    enable(pause, !frame.outcome);
    enable(step, canStep());
  });

  /** @param {HTMLElement} target */
  const press = (target) => () => target.isConnected && target.click();
  shortcuts({ u: press(undo), h: press(hint), p: press(pause), s: press(step) }, table.signal);
  return element;
}

/** @param {Table} table */
function hintButton(table) {
  /** @type {{line: string, search: AbortController}?} */
  let pending = null;

  /** Where there is an analysis on the screen, the hint is its best move. @param {string} move */
  function show(move) {
    table.hint = move;
    announce(`Hint: ${move}`);
    table.changed();
  }

  async function ask() {
    if (table.scores.length) return show(table.scores[0].move);
    const [line, search] = [table.shownLine, new AbortController()];
    const signal = AbortSignal.any([search.signal, table.signal]);
    /** @param {{preparing?: string}} message */
    const onMessage = ({ preparing }) => preparing && notify(preparing);
    pending = { line, search };
    table.changed();
    try {
      const found = await watch(table.path("hint"), { ply: table.frame.ply }, onMessage, signal);
      show((table.scores[0] ?? found.moves[0]).move);
    } finally {
      pending = null;
      table.changed();
    }
  }

  const made = button("Hint", ask, { icon: "hint", kind: "quiet" });
  table.onChange(() => {
    if (pending && pending.line !== table.shownLine) pending.search.abort();
    enable(made, !pending && table.frame.legal.length > 0 && table.frame.turn !== null);
  });
  return made;
}

/** @param {Table} table */
function canUndo({ game: { moves, ply, seats, result }, isSealed }) {
  /** @param {{move: string, side: number?}} played */
  const isMyChoice = ({ move, side }) => side !== null && seats[side].mine && move !== "pass";
  return !isSealed && (result?.can_take_back || moves.slice(0, ply).some(isMyChoice));
}

/** @param {Table} table */
async function takeBack(table) {
  const { result } = table.game;
  if (result?.can_take_back && !table.isShared) {
    const consequence = `The game goes on, and this is no longer its result: ${result.text}`;
    if (!(await confirmed("Take back the result?", consequence, "Take back"))) return;
  }
  await table.act("undo", {}, () => canUndo(table));
}

/** @param {Table} table */
async function offerDraw(table) {
  if (table.isShared || (await confirmed("Agree a draw?", "The game ends as a draw.", "Agree"))) {
    await table.act("draw");
  }
}

/** @param {Table} table */
async function giveUp(table) {
  if (await confirmed("Resign?", "The game ends as a loss.", "Resign")) await table.act("resign");
}
