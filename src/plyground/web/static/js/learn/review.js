/** The review of a game: accuracy, the graph, the turning points, and trying a move again. */

import { watch } from "../api.js";
import { tints, token } from "../boards/drawing.js";
import { button, enable } from "../ui/controls.js";
import { fill, h, refill, set } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { announce } from "../ui/notices.js";
import { counted, numbered, signed } from "../ui/wording.js";
import { reviewGraph } from "./graph.js";

/** @import { GameStore } from "../game/store.js" */
/** @import { Note, Review } from "../types.js" */

/** @param {GameStore} store */
export function reviewPanel(store) {
  const element = h("div", { class: "review" });
  const starter = button("Review the game", start, { kind: "primary" });
  const words = h(
    "p",
    { class: "faint" },
    "The engine scores every move, and finds where the game turned.",
  );
  const invitation = h("div", { class: "empty" }, icon("chart"), words, starter);
  /** @type {Report?} */
  let report = null;
  let isRunning = false;

  async function start() {
    const line = store.game.moves.map(({ move }) => move);
    if (isRunning || report?.isOf(line) || line.length === 0) return;
    const bar = h("progress", { "aria-label": "Review" });
    const doing = h("p", { class: "faint" }, "Reviewing…");
    /** @param {{progress?: number, preparing?: string}} message */
    const onMessage = ({ progress, preparing }) => {
      doing.textContent = preparing ?? "Reviewing…";
      set(bar, { value: progress });
    };
    [report, isRunning, store.better] = [null, true, null];
    fill(element, h("div", { class: "empty" }, doing, bar));
    try {
      const review = await watch(store.path("review"), {}, onMessage, store.signal);
      report = new Report(store, review, line, start);
      announce(
        `The review is ready, with ${counted(review.turning_points.length, "turning point")}`,
      );
    } finally {
      isRunning = false;
      fill(element, report?.element ?? invitation);
      store.verdicts = report?.verdicts() ?? new Map();
      store.changed();
    }
  }

  fill(element, invitation);
  store.onChange(() => {
    enable(starter, store.game.moves.length > 0);
    report?.show();
  });
  return Object.assign(element, { start });
}

/** A finished review. It stays while a move is tried again, and another line is in play. */
class Report {
  #store;
  #review;
  #line;
  #graph;
  #remark = h("div", { class: "remark" });
  #again;

  /**
   * @param {GameStore} store
   * @param {Review} review
   * @param {string[]} line the moves that were reviewed
   * @param {() => unknown} start reviews the line in play
   */
  constructor(store, review, line, start) {
    this.#store = store;
    this.#review = review;
    this.#line = line;
    this.#graph = reviewGraph(review.moves, line.length, (ply) => this.#visit(ply));
    set(this.#graph, { style: tints(store.game.layout) });
    this.#again = button("Review the new line", start);
    const turns = review.moves
      .filter((note) => review.turning_points.includes(note.ply))
      .map((note) =>
        button(numbered(note), () => this.#visit(note.ply), { kind: note.verdict ?? "" }),
      );
    this.element = h(
      "div",
      { class: "report" },
      h(
        "div",
        { class: "accuracy" },
        [0, 1].map((side) => this.#accuracy(side)),
      ),
      this.#graph,
      h(
        "div",
        { class: "turns", role: "group", "aria-label": "Turning points" },
        h("span", { class: "faint" }, turns.length ? "Turning points" : "No move turned the game."),
        turns,
      ),
      this.#remark,
      this.#again,
    );
  }

  /** @param {string[]} line */
  isOf(line) {
    return JSON.stringify(line) === JSON.stringify(this.#line);
  }

  /** How many plies the line in play still has in common with the reviewed one. */
  get #shared() {
    const { moves } = this.#store.game;
    const differing = this.#line.findIndex((move, index) => moves[index]?.move !== move);
    return differing < 0 ? this.#line.length : differing;
  }

  verdicts() {
    const shared = this.#shared;
    const poor = this.#review.moves.filter((note) => note.verdict && note.ply <= shared);
    return new Map(poor.map((note) => [note.ply, String(note.verdict)]));
  }

  show() {
    const store = this.#store;
    const [{ ply, moves, can_control }, shown, shared] = [
      store.game,
      store.frame.ply,
      this.#shared,
    ];
    this.#graph.point(shown <= shared ? shown : null);
    this.#again.hidden = this.isOf(moves.map(({ move }) => move));
    const isRetrying = shown === ply && ply < moves.length && shown <= shared;
    const about = isRetrying ? shown + 1 : Math.min(shown, shared + 1);
    const note = this.#review.moves.find((each) => each.ply === about);
    const tried = shown > shared ? moves[shared]?.move : undefined;
    const isRead = about === shown && !tried && !this.element.closest("[hidden]");
    this.#markStore(isRead && note && note.best !== note.move ? note.best : null);
    refill(this.#remark, [about, isRetrying, tried, can_control], () => {
      if (!note) return h("p", { class: "faint" }, "Choose a move on the graph or the timeline.");
      if (isRetrying) return h("p", {}, `Find a better move than ${note.move}.`);
      return tried ? this.#describeAttempt(note, tried) : this.#describe(note);
    });
  }

  /** @param {string?} better */
  #markStore(better) {
    const [store, verdicts] = [this.#store, this.verdicts()];
    if (verdicts.size === store.verdicts.size && better === store.better) return;
    Object.assign(store, { verdicts, better });
    queueMicrotask(() => store.changed());
  }

  /** @param {number} side */
  #accuracy(side) {
    const { layout, sides } = this.#store.game;
    const accuracy = this.#review.accuracy[side];
    const tally = Object.entries(this.#review.verdicts[side]).map(([verdict, count]) =>
      h("li", { class: count ? verdict : null }, counted(count, verdict)),
    );
    return h(
      "div",
      { class: "row" },
      h(
        "div",
        { class: "figure" },
        token(layout, side),
        h("span", { class: "sr-only" }, sides[side]),
        h("strong", {}, accuracy === null ? "–" : `${Math.round(accuracy)}%`),
        h("small", {}, "accuracy"),
      ),
      h("ul", {}, tally),
    );
  }

  /** @param {Note} note */
  #describe(note) {
    const isBest = note.best === note.move;
    const praise = note.forced ? "The only move." : "A best move.";
    const better = `Best was ${note.best} (${signed(note.best_value)}).`;
    const { can_control, seats } = this.#store.game;
    const { human, mine } = seats[note.side];
    const canRetry = !isBest && can_control && human && mine && !this.#store.isSealed;
    const retry = async () => {
      await this.#store.act("goto", { ply: note.ply - 1 });
      // On a phone the review is far below the board.
      document.querySelector(".game > .stage")?.scrollIntoView({ block: "nearest" });
    };
    return [
      h(
        "p",
        {},
        h("strong", { class: note.verdict }, numbered(note)),
        ` (${signed(note.value)})${note.verdict ? `, ${note.verdict}` : ""}. `,
        isBest ? praise : better,
      ),
      canRetry && button("Try that move again", retry, { icon: "undo" }),
    ];
  }

  /**
   * @param {Note} note
   * @param {string} tried
   */
  #describeAttempt(note, tried) {
    const text =
      tried === note.best
        ? `${tried} is the move that the engine chose.`
        : `You tried ${tried}. The engine chose ${note.best}.`;
    const back = button("Back to the reviewed game", () => this.#visit(note.ply));
    return [h("p", { class: tried === note.best ? "found-it" : null }, text), back];
  }

  /** @param {number} ply of the reviewed line, which comes into play again if it must */
  async #visit(ply) {
    const { moves, variations } = this.#store.game;
    if (ply > this.#shared) {
      const played = moves.map(({ move }) => move);
      const line = variations.findIndex((it) =>
        this.isOf([...played.slice(0, it.ply), ...it.moves]),
      );
      if (line >= 0) await this.#store.act("goto", { line, ply: this.#line.length });
    }
    await this.#store.look(ply);
  }
}
