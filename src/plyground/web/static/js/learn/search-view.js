/** Steps through minimax and alpha-beta on the position shown. */

import { watch } from "../api.js";
import { button, enable, iconButton, relabel, segmented } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, set } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { messageOf } from "../ui/notices.js";
import { counted } from "../ui/wording.js";
import { knowledgeAfter, stepsOf } from "./search-steps.js";
import { drawTree } from "./search-tree.js";

/** @import { GameStore } from "../game/store.js" */
/** @import { Tree } from "../types.js" */
/** @import { Step } from "./search-steps.js" */

const STEP_MS = 800;
const ALGORITHMS = [
  { value: "alphabeta", label: "Alpha-beta" },
  { value: "minimax", label: "Minimax" },
];
// With more legal moves than this, a second ply is too many nodes to draw.
const MOST_MOVES_FOR_TWO_PLIES = 60;

/** @param {GameStore} store */
export function openSearchView(store) {
  return new SearchView(store).trace();
}

class SearchView {
  #store;
  #ply;
  #depth;
  #prunes = true;
  /** @type {Tree?} */
  #tree = null;
  /** @type {Step[]} */
  #steps = [];
  #at = 0;
  #timer = 0;
  #tracing = new AbortController();
  #signal;

  #canvas = h("div", { class: "tree", tabindex: 0, role: "img", "aria-label": "The search tree" });
  #words = h("p", { class: "step-words", "aria-live": "polite" });
  #tally = h("p", { class: "faint" });
  #slider = h("input", { type: "range", min: 0, class: "grow", "aria-label": "Step" });
  #player = button("Play", () => this.#play(!this.#timer), { icon: "play", kind: "primary" });
  #toCut = button("Next cut", () => this.#jump(this.#nextCut()), { repeats: true });

  /** @param {GameStore} store */
  constructor(store) {
    this.#store = store;
    this.#ply = store.frame.ply;
    this.#depth = store.frame.legal.length > MOST_MOVES_FOR_TWO_PLIES ? 1 : 2;
    const keys = {
      ArrowLeft: () => this.#jump(this.#at - 1),
      ArrowRight: () => this.#jump(this.#at + 1),
    };
    this.#slider.addEventListener("input", () => this.#jump(this.#slider.valueAsNumber));
    const buttons = [
      iconButton("back", "Previous step", keys.ArrowLeft, { repeats: true }),
      this.#slider,
      iconButton("next", "Next step", keys.ArrowRight, { repeats: true }),
      this.#toCut,
      this.#player,
    ];
    const body = [this.#choices(), this.#canvas, h("div", {}, this.#words, this.#tally)];
    this.#signal = openDialog("Search view", body, { buttons, kind: "search-view" }).signal;
    this.#signal.addEventListener("abort", () => this.#play(false));
    shortcuts(keys, this.#signal, this.#canvas.closest("dialog"));
  }

  #choices() {
    const depths = Array.from({ length: this.#store.limits.tree_depth }, (_, index) => {
      return { value: String(index + 1), label: String(index + 1) };
    });
    const algorithm = segmented("Algorithm", ALGORITHMS, "alphabeta", (value) => {
      this.#prunes = value === "alphabeta";
      this.#restart();
    });
    const depth = segmented("Depth", depths, String(this.#depth), (value) => {
      this.#depth = Number(value);
      return this.trace();
    });
    const side = this.#store.game.sides[this.#store.frame.turn ?? 0];
    return h(
      "div",
      { class: "row wrap" },
      algorithm,
      h("div", { class: "row" }, h("span", { class: "faint" }, "Depth"), depth),
      h("span", { class: "faint legend" }, `MAX is ${side}.`),
    );
  }

  async trace() {
    this.#tracing.abort();
    this.#tracing = new AbortController();
    const signal = AbortSignal.any([this.#tracing.signal, this.#signal]);
    this.#tree = null;
    this.#restart();
    this.#words.textContent = "Searching…";
    try {
      const params = { ply: this.#ply, depth: this.#depth };
      this.#tree = await watch(this.#store.path("tree"), params, () => {}, signal);
      this.#restart();
    } catch (error) {
      if (!signal.aborted) this.#words.textContent = messageOf(error);
    }
  }

  #restart() {
    this.#steps = this.#tree ? stepsOf(this.#tree.root, this.#prunes) : [];
    this.#jump(0);
  }

  #nextCut() {
    return this.#steps.findIndex((step, index) => index > this.#at && step.isCut);
  }

  /** @param {boolean} isOn */
  #play(isOn) {
    clearInterval(this.#timer);
    const isAtEnd = () => this.#at >= this.#steps.length - 1;
    const advance = () =>
      isAtEnd() || document.hidden ? this.#play(false) : this.#show(this.#at + 1);
    this.#timer = isOn ? setInterval(advance, STEP_MS) : 0;
    relabel(this.#player, isOn ? "Pause" : "Play", isOn ? "pause" : "play");
    if (isOn) this.#show(isAtEnd() ? 0 : this.#at + 1);
  }

  /** @param {number} index */
  #jump(index) {
    this.#play(false);
    this.#show(index);
  }

  /** @param {number} index */
  #show(index) {
    const last = this.#steps.length - 1;
    this.#at = Math.max(0, Math.min(index, last));
    set(this.#slider, { max: Math.max(0, last) }).valueAsNumber = this.#at;
    enable(this.#toCut, this.#nextCut() >= 0);
    enable(this.#player, this.#tree);
    if (!this.#tree) {
      for (const each of [this.#canvas, this.#tally]) fill(each);
      return;
    }
    const { path, text, visited } = this.#steps[this.#at];
    const { minimax, alphabeta, summary } = this.#tree;
    const known = knowledgeAfter(this.#steps.slice(0, this.#at + 1));
    fill(this.#canvas, drawTree(path, known, this.#depth));
    this.#words.textContent = this.#at === last ? summary : text;
    const totals = `In all, minimax visits ${minimax.nodes} and alpha-beta ${alphabeta.nodes}.`;
    this.#tally.textContent = `${counted(visited, "position")} so far. ${totals}`;
    this.#canvas.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "center" });
  }
}
