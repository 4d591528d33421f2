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
  const undo = button("Undo", () => table.act("undo"), { icon: "undo", kind });
  const reset = button("Reset", () => table.act("reset"), { icon: "reset", kind });
  const resign = button("Resign", () => giveUp(table), { icon: "flag", kind });
  const pause = button("", () => table.configure({ paused: !table.game.paused }), { kind });
  const step = button("Step", () => table.act("step"), { icon: "step", kind });
  const hint = hintButton(table);
  let wasPaused = !table.game.paused;

  table.onChange(() => {
    const { seats, paused, can_control, frame, ply, moves } = table.game;
    const hasPeople = seats.some((seat) => seat.human);
    const buttons = hasPeople ? [undo, hint, reset, resign] : [pause, step, hint, reset];
    refill(element, [hasPeople, can_control], () => can_control && buttons);
    if (paused !== wasPaused) relabel(pause, paused ? "Play" : "Pause", paused ? "play" : "pause");
    wasPaused = paused;
    enable(
      undo,
      moves.slice(0, ply).some(({ side }) => side !== null && seats[side].mine),
    );
    enable(reset, ply > 0 || frame.outcome);
    enable(resign, !frame.outcome);
    enable(pause, !frame.outcome);
    enable(step, paused && !frame.outcome);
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

  async function ask() {
    const [line, search] = [table.shownLine, new AbortController()];
    const signal = AbortSignal.any([search.signal, table.signal]);
    /** @param {{preparing?: string}} message */
    const onMessage = ({ preparing }) => preparing && notify(preparing);
    pending = { line, search };
    table.changed();
    try {
      const found = await watch(table.path("hint"), { ply: table.frame.ply }, onMessage, signal);
      table.hint = found.moves[0].move;
      announce(`Hint: ${table.hint}`);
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
async function giveUp(table) {
  if (await confirmed("Resign?", "The game ends as a loss.", "Resign")) await table.act("resign");
}
