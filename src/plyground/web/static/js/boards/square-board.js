/** A board to play on. It knows no rules: a move is the squares to press, as it was told. */

import { h, refill, set } from "../ui/dom.js";
import { allowDragging } from "./dragging.js";
import { blockOf, EMPTY, holding, inWords, occupantsOf, token } from "./drawing.js";
import { Grid } from "./grid.js";

/** @import { Frame, Layout, Legal, Scored } from "../types.js" */
/** @import { Occupant } from "./drawing.js" */
/**
 * @typedef {object} Scene
 * @property {Frame} frame
 * @property {boolean} canMove
 * @property {Scored[]} scores from the best down
 * @property {string?} advice a move to point out
 *
 * @typedef {object} Handlers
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
  #handlers;
  #buttons = h("div", { class: "move-buttons", role: "group", "aria-label": "Other moves" });
  #dice = h("div", { class: "dice" });
  /** @type {Scene | undefined} */
  #scene;
  /** @type {string[]} the squares pressed so far */
  #path = [];
  #aim = "";
  #wasDropped = false;
  #isTouched = false;
  #keepsTray = false;

  /**
   * @param {Layout} layout
   * @param {string[]} sides
   * @param {Handlers} handlers
   */
  constructor(layout, sides, handlers) {
    this.#sides = sides;
    this.#handlers = handlers;
    this.#grid = new Grid(layout, (name) => this.#aimOrPress(name));
    this.element = this.#grid.element;
    this.element.append(h("div", { class: "tray" }, this.#dice, this.#buttons));
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#follow([]));
    this.element.addEventListener("pointerdown", ({ pointerType }) => {
      this.#isTouched = pointerType === "touch";
    });
    /** @param {string} to */
    const drop = (to) => {
      this.#wasDropped = true;
      this.#press(to);
    };
    /** @param {string} from */
    const lift = (from) => this.#follow(this.#path.at(-1) === from ? this.#path : [from], false);
    allowDragging(this.#grid, lift, drop);
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    const isSame = before?.frame.position === scene.frame.position;
    if (!isSame || before?.canMove !== scene.canMove) [this.#path, this.#aim] = [[], ""];
    this.#draw(before !== undefined);
  }

  /** @param {string} pressed */
  #aimOrPress(pressed) {
    const isTouch = this.#isTouched;
    this.#isTouched = false;
    const name = this.#landing(pressed);
    const cell = this.#grid.cells[this.#grid.indexOf(name)];
    const isSmall = Math.min(cell.clientWidth, cell.clientHeight) < LEAST_SURE_TOUCH_PX;
    if (isTouch && isSmall && this.#aim !== name && this.#movesAlong([name]).length) {
      this.#aim = name;
      this.#draw(true);
    } else this.#press(name);
  }

  /**
   * In a rack, a press on any square of a column means the one on which a piece would land.
   * @param {string} name
   */
  #landing(name) {
    const { squares, style } = this.#grid.layout;
    if (style !== "rack" || this.#movesAlong([...this.#path, name]).length) return name;
    const column = squares.filter(({ x }) => x === squares[this.#grid.indexOf(name)].x);
    const open = column.filter((it) => this.#movesAlong([...this.#path, it.name]).length);
    return open.sort((a, b) => a.y - b.y)[0]?.name ?? name;
  }

  /** @param {string} name */
  #press(name) {
    const afresh = this.#path[0] === name ? [] : [[name]];
    const paths = [[...this.#path, name], ...afresh];
    this.#follow(paths.find((path) => this.#movesAlong(path).length) ?? []);
  }

  /**
   * @param {string[]} path
   * @param {boolean} [mayPlay] false while a piece is only being lifted
   */
  async #follow(path, mayPlay = true) {
    [this.#path, this.#aim] = [path, ""];
    const moves = path.length && mayPlay ? this.#movesAlong(path) : [];
    const whole = moves.length === 1 && moves[0].path.length === path.length && moves[0];
    this.#draw(true);
    if (!whole) return;
    try {
      await this.#handlers.onMove(whole.move);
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
    const depth = this.#path.length;
    const isTaking =
      moves.length > 0 && moves.every((it) => it.takes && it.takes === it.path[depth]);
    const occupants = this.#occupantsSoFar(frame, moves);
    const route = (frame.last?.path ?? []).map((name) => this.#grid.indexOf(name));
    const hasChanged = this.#grid.pieces.show(occupants, isAnimated && !this.#wasDropped, route);
    if (hasChanged) this.#wasDropped = false;
    this.#grid.claim(frame.claimed);
    this.#grid.highlight(isTaking ? [] : frame.lines);
    this.#markCells(this.#scene, occupants, moves);
    const isChosen = depth > 0 && moves.length === 1;
    const loose = isChosen ? [] : moves.filter((move) => move.path.length === depth);
    this.#fillTray(this.#scene, loose);
    const { colours } = this.#grid.layout;
    set(this.element, { "data-turn": frame.turn === null ? null : colours[frame.turn] });
    this.element.classList.toggle("crowded", this.#path.length === 0 && isEverywhere(frame));
    this.#handlers.onPrompt(this.#prompt(isTaking, moves));
  }

  /**
   * @param {boolean} isTaking
   * @param {Legal[]} moves
   */
  #prompt(isTaking, moves) {
    if (this.#aim) return `Touch ${this.#aim} again to play`;
    if (isTaking) return "Choose a piece to remove";
    const depth = this.#path.length;
    if (!depth || (moves.length === 1 && !moves[0].path[depth])) return "";
    if (!moves.some((move) => move.path[depth])) return "Choose one of the buttons";
    return moves[0].from && depth === 1 ? `Move ${this.#path[0]} where?` : "Choose the next square";
  }

  /**
   * Shows dice and buttons below the board. Their room is kept, so that it does not jump.
   * @param {Scene} scene
   * @param {Legal[]} loose
   */
  #fillTray({ frame, advice }, loose) {
    const dice = frame.dice ?? [];
    refill(this.#dice, dice, () =>
      dice.map((count) => {
        const picture = token(this.#grid.layout, { side: null, kind: "die", count });
        return h("span", { role: "img", "aria-label": `Die: ${count || "not thrown"}` }, picture);
      }),
    );
    refill(this.#buttons, [loose, advice], () => loose.map((it) => this.#button(it.move, advice)));
    const isPassing = loose.length === 1 && loose[0].move === "pass";
    this.#keepsTray ||= frame.dice !== null || (loose.length > 0 && !isPassing);
    this.element.classList.toggle("has-tray", this.#keepsTray || isPassing);
  }

  /**
   * @param {string} move
   * @param {string?} advice
   */
  #button(move, advice) {
    const kind = move === advice ? "button primary advised" : "button primary";
    const onclick = () => this.#handlers.onMove(move);
    return h("button", { class: kind, "data-move": move, onclick }, move);
  }

  /**
   * The board during a move of several steps: the piece has come so far, and nothing is taken yet.
   * @param {Frame} frame
   * @param {Legal[]} moves those that the squares pressed so far can still become
   */
  #occupantsSoFar(frame, moves) {
    const occupants = occupantsOf(this.#grid.layout, frame);
    const [move] = moves;
    // What the last step does is for the rules to say.
    const steps = this.#path.slice(0, Math.max(...moves.map(({ path }) => path.length - 1), 0));
    const [first, last] = [steps[0], steps.at(-1)].map((name) => this.#grid.indexOf(name ?? null));
    if (!move || last < 0 || occupants[last]) return occupants;
    if (move.from) [occupants[last], occupants[first]] = [occupants[first], null];
    else if (move.takes) occupants[last] = { side: frame.turn };
    return occupants;
  }

  /**
   * @param {Scene} scene
   * @param {(Occupant | null)[]} occupants
   * @param {Legal[]} moves those that the squares pressed so far can still become
   */
  #markCells({ frame, scores, advice }, occupants, moves) {
    const depth = this.#path.length;
    const last = depth ? null : frame.last;
    const advised = frame.legal.find(({ move }) => move === advice);
    const scored = this.#scoresBySquare(frame, scores);
    const offered = new Map(moves.map((move) => [move.path[depth], move]));
    const isUnfinished = moves.some((move) => move.path[depth]);
    this.#grid.layout.squares.forEach((square, index) => {
      const [{ name }, occupant] = [square, occupants[index]];
      const next = offered.get(name);
      const isLifted = depth === 0 && next?.from === name;
      const isTaken = depth > 0 && next?.takes === name;
      const isSelected = this.#path.at(-1) === name;
      const states = {
        "legal move": next && !isLifted && !isTaken,
        movable: isLifted,
        removable: isTaken,
        selected: isSelected || this.#aim === name,
        "last move": last?.to === name,
        vacated: last?.from === name,
        taken: last?.takes === name,
        advised: advice === name || advised?.path.includes(name),
      };
      const marks = Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : []));
      const score = scored.get(name);
      const claimer = this.#sides[Number(frame.claimed[blockOf(this.#grid.layout, index)])];
      const words = [name, inWords(square, occupant, this.#sides), ...marks, score?.text];
      if (claimer) words.push(`in a block won by ${claimer}`);
      set(this.#grid.cells[index], {
        class: marks.map((state) => state.split(" ")[0]).join(" "),
        "data-holds": holding(occupant),
        "data-carried": isSelected && isUnfinished && Boolean(occupant && moves[0].from),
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
  const targets = new Set(
    legal.filter((move) => move.to && !move.from).map((move) => move.path[0]),
  );
  return targets.size === [...owners].filter((owner) => owner === EMPTY).length;
}
