/** Live analysis of the position shown. It runs only while its panel can be seen. */

import { watch } from "../api.js";
import { tints, token } from "../boards/drawing.js";
import { fill, h, refill } from "../ui/dom.js";
import { messageOf } from "../ui/notices.js";
import { compact } from "../ui/wording.js";

/** @import { GameStore } from "../game/store.js" */
/** @import { Analysis, Scored } from "../types.js" */

// Stepping quickly through a game should not start a search at every position.
const SETTLE_MS = 120;
const MOST_LISTED = 30;

/** @param {GameStore} store */
export function analysisPanel(store) {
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
    fill(summary, headline(store, found));
    refill(list, found.moves, () => found.moves.slice(0, MOST_LISTED).map((it) => row(store, it)));
    store.scores = found.moves;
    // A hint must not name a move that the analysis beside it has since found to be worse.
    store.hint &&= found.moves[0].move;
    store.changed();
  }

  /** @param {AbortSignal} signal */
  async function analyse(signal) {
    const { legal, turn, ply } = store.frame;
    if (!legal.length || turn === null) return say("There is no move to analyse here.");
    say("Analysing…");
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    await watch(store.path("analysis"), { ply }, receive, signal).catch((error) => {
      if (!signal.aborted) say(messageOf(error));
    });
  }

  function update() {
    const wanted = element.hidden || document.hidden ? null : store.shownLine;
    if (wanted === subject) return;
    subject = wanted;
    search.abort();
    search = new AbortController();
    if (wanted !== null) analyse(AbortSignal.any([search.signal, store.signal]));
    else {
      store.scores = [];
      store.changed();
    }
  }

  store.onChange(update);
  document.addEventListener("visibilitychange", update, { signal: store.signal });
  return element;
}

/**
 * @param {GameStore} store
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
 * @param {GameStore} store
 * @param {Scored} scored
 */
function row(store, { move, short, line }) {
  const onclick = () => store.canMove && store.move(move);
  return h(
    "button",
    { onclick, title: line.join(" ") },
    h("span", { class: "worth" }, short),
    h("strong", {}, move),
    h("span", { class: "faint clipped" }, line.slice(1).join(" ")),
  );
}
