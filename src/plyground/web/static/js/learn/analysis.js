/** Live analysis of the position shown. It runs only while its panel can be seen. */

import { watch } from "../api.js";
import { tints, token } from "../boards/drawing.js";
import { fill, h, refill } from "../ui/dom.js";
import { explain } from "../ui/notices.js";
import { compact } from "../ui/wording.js";

/** @import { Table } from "../game/table.js" */
/** @import { Analysis, Scored } from "../shapes.js" */

// Stepping quickly through a game should not start a search at every position.
const SETTLE_MS = 120;
const MOST_LISTED = 30;

/** @param {Table} table */
export function analysisPanel(table) {
  const [summary, list] = [h("div", { class: "verdict" }), h("div", { class: "scored" })];
  const element = h("div", { class: "analysis", hidden: true }, summary, list);
  let search = new AbortController();
  /** @type {string?} */
  let subject = null;

  /** @param {string} text */
  function say(text) {
    fill(summary, h("p", { class: "faint" }, text));
    refill(list, null, () => null);
  }

  /** @param {Analysis & {preparing?: string}} found */
  function receive(found) {
    if (found.preparing) return say(found.preparing);
    if (!found.moves?.length) return;
    fill(summary, headline(table, found));
    refill(list, found.moves, () => found.moves.slice(0, MOST_LISTED).map((it) => row(table, it)));
    table.scores = found.moves;
    // A hint must not name a move that the analysis beside it has since found to be worse.
    table.hint &&= found.moves[0].move;
    table.changed();
  }

  /** @param {AbortSignal} signal */
  async function analyse(signal) {
    const { legal, turn, ply } = table.frame;
    if (!legal.length || turn === null) return say("There is no move to analyse here.");
    say("Analysing…");
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    await watch(table.path("analysis"), { ply }, receive, signal).catch((error) => {
      if (!signal.aborted) say(explain(error));
    });
  }

  function keepUp() {
    const wanted = element.hidden || document.hidden ? null : table.shownLine;
    if (wanted === subject) return;
    subject = wanted;
    search.abort();
    search = new AbortController();
    if (wanted !== null) analyse(AbortSignal.any([search.signal, table.signal]));
    else {
      table.scores = [];
      table.changed();
    }
  }

  table.onChange(keepUp);
  document.addEventListener("visibilitychange", keepUp, { signal: table.signal });
  return element;
}

/**
 * @param {Table} table
 * @param {Analysis} found
 */
function headline({ game, frame }, { moves: [best], depth, nodes, seconds }) {
  const side = frame.turn ?? 0;
  const share = `${100 * (side === 0 ? best.chance : 1 - best.chance)}%`;
  const speed = seconds > 0 ? ` · ${compact(nodes / seconds)}/s` : "";
  return [
    h(
      "div",
      { class: "row" },
      token(game.layout, side),
      h("strong", {}, h("span", { class: "sr-only" }, `For ${game.sides[side]}: `), best.text),
    ),
    h("div", { class: "balance", style: { ...tints(game.layout), "--share": share } }),
    h("p", { class: "faint" }, `Depth ${depth} · ${compact(nodes)} positions${speed}`),
  ];
}

/**
 * @param {Table} table
 * @param {Scored} scored
 */
function row(table, { move, short, line }) {
  const onclick = () => table.canMove && table.move(move);
  return h(
    "button",
    { onclick, title: line.join(" ") },
    h("span", { class: "worth" }, short),
    h("strong", {}, move),
    h("span", { class: "faint clipped" }, line.slice(1).join(" ")),
  );
}
