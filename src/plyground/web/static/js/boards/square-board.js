/** A board to play on. It knows no rules: a move is the squares to press, as it was told. */

import { h, refill, set } from "../ui/dom.js";
import { allowDragging } from "./dragging.js";
import { Grid } from "./grid.js";
import { EMPTY } from "./pieces.js";

/** @import { Frame, Layout, Legal, Scored } from "../shapes.js" */
/**
 * @typedef {object} Scene
 * @property {Frame} frame
 * @property {boolean} canMove
 * @property {Scored[]} scores from the best down
 * @property {string?} advice a move to point out
 *
 * @typedef {object} Hands
 * @property {(move: string) => unknown} onMove settles once the move is played or refused
 * @property {(prompt: string) => void} onPrompt says what a move that is half made still needs
 */

// A finger covers a smaller square, so the first touch aims and the second plays.
const LEAST_SURE_TOUCH_PX = 30;

// On a board with hundreds of scores, so many of the best stand out.
const MOST_STRESSED = 8;

export class SquareBoard {
  #grid;
  #sides;
  #hands;
  #buttons = h("div", { class: "move-buttons" });
  /** @type {Scene | undefined} */
  #scene;
  /** @type {string[]} the squares pressed so far */
  #path = [];
  #aim = "";
  #wasDropped = false;
  #isTouched = false;

  /**
   * @param {Layout} layout
   * @param {string[]} sides
   * @param {Hands} hands
   */
  constructor(layout, sides, hands) {
    this.#sides = sides;
    this.#hands = hands;
    this.#grid = new Grid(layout, (name) => this.#aimOrPress(name));
    this.element = this.#grid.element;
    this.element.append(this.#buttons);
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#follow([]));
    this.element.addEventListener("pointerdown", ({ pointerType }) => {
      this.#isTouched = pointerType === "touch";
    });
    /** @param {string} to */
    const drop = (to) => {
      this.#wasDropped = true;
      this.#press(to);
    };
    allowDragging(this.#grid, (from) => this.#follow([from]), drop);
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    const isSame = before?.frame.position === scene.frame.position;
    if (!isSame || before?.canMove !== scene.canMove) [this.#path, this.#aim] = [[], ""];
    this.#draw(before !== undefined);
  }

  /** @param {string} name */
  #aimOrPress(name) {
    const isTouch = this.#isTouched;
    this.#isTouched = false;
    const isSmall = this.#grid.cells[0].clientWidth < LEAST_SURE_TOUCH_PX;
    if (isTouch && isSmall && this.#aim !== name && this.#movesAlong([name]).length) {
      this.#aim = name;
      this.#draw(true);
    } else this.#press(name);
  }

  /** @param {string} name */
  #press(name) {
    const afresh = this.#path[0] === name ? [] : [[name]];
    const paths = [[...this.#path, name], ...afresh];
    this.#follow(paths.find((path) => this.#movesAlong(path).length) ?? []);
  }

  /** @param {string[]} path */
  async #follow(path) {
    [this.#path, this.#aim] = [path, ""];
    const whole = path.length && this.#movesAlong(path).find((it) => !it.path[path.length]);
    this.#draw(true);
    if (!whole) return;
    try {
      await this.#hands.onMove(whole.move);
    } finally {
      // The move was refused, or the path would be gone with its position.
      if (this.#path === path) this.#follow([]);
    }
  }

  /** @param {string[]} path */
  #movesAlong(path) {
    const legal = this.#scene?.canMove ? this.#scene.frame.legal : [];
    return legal.filter((move) => startsWith(move, path));
  }

  /** @param {boolean} isAnimated */
  #draw(isAnimated) {
    if (!this.#scene) return;
    const { frame } = this.#scene;
    const moves = this.#movesAlong(this.#path);
    const isTaking =
      moves.length > 0 && moves.every((it) => it.takes === it.path[this.#path.length]);
    const owners = isTaking ? this.#ownersAfterStep(frame, moves[0]) : frame.owners;
    const hasChanged = this.#grid.pieces.show(owners, isAnimated && !this.#wasDropped);
    if (hasChanged) this.#wasDropped = false;
    this.#grid.highlight(isTaking ? [] : frame.lines);
    this.#markCells(this.#scene, owners, moves);
    const loose = moves.filter((move) => move.path.length === 0);
    refill(this.#buttons, loose, () => loose.map(({ move }) => this.#button(move)));
    const { colours } = this.#grid.layout;
    set(this.element, { "data-turn": frame.turn === null ? null : colours[frame.turn] });
    this.element.classList.toggle("crowded", this.#path.length === 0 && isEverywhere(frame));
    this.#hands.onPrompt(this.#prompt(isTaking, moves));
  }

  /**
   * @param {boolean} isTaking
   * @param {Legal[]} moves
   */
  #prompt(isTaking, moves) {
    if (this.#aim) return `Touch ${this.#aim} again to play`;
    if (isTaking) return "Choose a piece to remove";
    const isUnfinished = this.#path.length && moves.some((move) => move.path[this.#path.length]);
    return isUnfinished ? `Move ${this.#path[0]} where?` : "";
  }

  /** @param {string} move */
  #button(move) {
    const onclick = () => this.#hands.onMove(move);
    return h("button", { class: "button primary", "data-move": move, onclick }, move);
  }

  /**
   * The board while a removal is being chosen: the piece has arrived, and nothing is taken yet.
   * @param {Frame} frame
   * @param {Legal} move
   */
  #ownersAfterStep(frame, { from, to }) {
    const owners = [...frame.owners];
    if (from) owners[this.#grid.indexOf(from)] = EMPTY;
    if (to) owners[this.#grid.indexOf(to)] = String(frame.turn);
    return owners.join("");
  }

  /**
   * @param {Scene} scene
   * @param {string} owners
   * @param {Legal[]} moves those that the squares pressed so far can still become
   */
  #markCells({ frame, scores, advice }, owners, moves) {
    const depth = this.#path.length;
    const last = depth ? null : frame.last;
    const advised = frame.legal.find(({ move }) => move === advice);
    const scored = this.#scoresBySquare(frame, scores);
    this.#grid.layout.squares.forEach(({ name }, index) => {
      const next = moves.find((move) => move.path[depth] === name);
      const states = {
        "legal move": next && next.to === name,
        movable: next && next.from === name,
        removable: next && next.takes === name,
        selected: this.#path.at(-1) === name || this.#aim === name,
        "last move": last?.to === name,
        vacated: last?.from === name,
        taken: last?.takes === name,
        advised: advice === name || advised?.path.includes(name),
      };
      const holding = Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : []));
      const score = scored.get(name);
      const words = [name, this.#sides[Number(owners[index])] ?? "empty", ...holding, score?.text];
      set(this.#grid.cells[index], {
        class: holding.map((state) => state.split(" ")[0]).join(" "),
        "aria-label": words.filter(Boolean).join(", "),
      });
      const kind = score && chipKind(score, scores);
      refill(
        this.#grid.cells[index],
        [kind, score?.short],
        () => score && h("span", { class: kind }, score.short),
      );
    });
  }

  /**
   * For each square that can be pressed next, the best move that goes through it.
   * @param {Frame} frame
   * @param {Scored[]} scores
   */
  #scoresBySquare(frame, scores) {
    const open = frame.legal.filter((move) => startsWith(move, this.#path));
    const squares = new Map(open.map(({ move, path }) => [move, path[this.#path.length]]));
    return new Map(scores.toReversed().map((score) => [squares.get(score.move), score]));
  }
}

/**
 * @param {Scored} score
 * @param {Scored[]} scores
 */
function chipKind(score, scores) {
  const isBest = score.short === scores[0].short;
  const isMinor = scores.indexOf(score) >= MOST_STRESSED;
  return `score ${isBest ? "best" : ""} ${isMinor ? "minor" : ""}`;
}

/**
 * @param {Legal} move
 * @param {string[]} path
 */
function startsWith(move, path) {
  return path.every((name, index) => move.path[index] === name);
}

/**
 * Whether every empty square takes a new piece, when a dot on each would say nothing.
 * @param {Frame} frame
 */
function isEverywhere({ legal, owners }) {
  const targets = new Set(legal.filter((move) => !move.from).map((move) => move.to));
  return targets.size === [...owners].filter((owner) => owner === EMPTY).length;
}
