/** A person places the pieces, and the AI places the same ones in a well of its own. */

import { button, enable } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { announce, complain } from "../ui/notices.js";
import { counted } from "../ui/wording.js";
import { listenForGestures } from "./gestures.js";
import { best, keep, resume } from "./keeping.js";
import { askPlace, askWhy } from "./requests.js";
import { playerName } from "./settings.js";
import { narration, Seat, Table, whereabouts } from "./table.js";

/** @import { IconName } from "../ui/icons.js" */
/** @import { Scene } from "./page.js" */
/** @import { Hand, Step } from "./requests.js" */
/** @typedef {Step | "drop" | "hint"} Order */

const DROP_MS = 360;
// Orders wait while a drop is under way, but a key that is held down must not lose the game.
const MOST_WAITING = 12;
// Orders that were given while a reply took longer than this were given blind.
const BLIND_MS = 1000;
const NO_HINT = "Ask for a hint to see where the AI would put your piece, and why.";

/** @type {[Order, string, IconName, string][]} */
const BUTTONS = [
  ["left", "Left", "back", "ArrowLeft"],
  ["turn", "Turn", "rotate", "ArrowUp"],
  ["right", "Right", "next", "ArrowRight"],
  ["hint", "Hint", "hint", "H"],
  ["drop", "Drop", "down", "Space"],
];

export class Playing {
  /** @type {Hand | null} */
  #hand = null;
  #move = "";
  /** @type {(() => unknown)[]} the first is under way */
  #waiting = [];
  #scene;
  #mine;
  #rival;
  #buttons;

  /** @param {Scene} scene */
  constructor(scene) {
    const { size, options, signal } = scene;
    this.#scene = scene;
    this.#mine = new Seat(size, signal);
    this.#rival = new Seat(size, signal);
    this.#mine.name.textContent = "You";
    this.table = new Table([this.#mine, this.#rival], [], options.shapes, signal);
    /** @param {Order} order */
    const give = (order) => () => this.#queue(() => this.#obey(order));
    this.#buttons = BUTTONS.map(([order, label, icon, key]) => {
      const kind = order === "drop" ? "primary" : "";
      return button(label, give(order), { icon, kind, repeats: true, "aria-keyshortcuts": key });
    });
    this.controls = [h("div", { class: "row pad" }, this.#buttons)];
    this.keys = { "← →": "Shift", "↑": "Turn", Space: "Drop", H: "Hint" };
    /** @param {KeyboardEvent} event */
    const dropOnce = (event) => event.repeat || give("drop")();
    const steering = { ArrowLeft: give("left"), ArrowRight: give("right"), ArrowUp: give("turn") };
    shortcuts({ ...steering, ArrowDown: dropOnce, " ": dropOnce, h: give("hint") }, signal);
    listenForGestures(this.#mine.well.canvas, size.width, (order) => give(order)());
    resume(scene.terms, [this.#mine, this.#rival]);
    this.changePlayer();
    this.#queue(() => this.#place());
  }

  changePlayer() {
    this.#rival.name.textContent = playerName(this.#scene.terms.player);
    if (!this.#mine.standing?.over) this.#scene.reasons.say(NO_HINT);
  }

  /** Drops the orders that wait behind the one under way. */
  forgetOrders() {
    this.#waiting.splice(1);
  }

  /** @param {() => unknown} work */
  async #queue(work) {
    if (this.#waiting.length >= MOST_WAITING || this.#waiting.push(work) > 1) return;
    try {
      for (; this.#waiting.length; this.#waiting.shift()) {
        const started = performance.now();
        await this.#waiting[0]();
        if (performance.now() - started > BLIND_MS) this.forgetOrders();
      }
    } catch (error) {
      this.#waiting = [];
      complain(error);
    }
  }

  /** @param {Order} order */
  async #obey(order) {
    if (!this.#hand) return;
    if (order === "drop") await this.#place(this.#move);
    else if (order === "hint") await this.#hint();
    else announce(whereabouts(this.#hold(this.#hand.holds[this.#move][order])));
  }

  /**
   * @param {string} move
   * @param {import("./requests.js").Cells} [planned] where the next piece would follow
   */
  #hold(move, planned = []) {
    const { standing, well } = this.#mine;
    const cells = this.#hand?.holds[move].cells ?? [];
    this.#move = move;
    well.hold(
      { piece: String(standing?.piece), cells },
      { piece: String(standing?.next), cells: planned },
    );
    return cells;
  }

  /** @param {string} [move] none for the piece that the game starts or resumes with */
  async #place(move) {
    const { terms, signal, reasons, wait } = this.#scene;
    const [mine, rival] = [this.#mine, this.#rival];
    const turn = { move, rival: rival.standing?.over ? undefined : rival.standing?.position };
    const reply = await wait(askPlace(terms, mine.standing, turn, signal));
    for (const seat of [mine, rival]) seat.standing ??= reply.before;
    if (reply.drop) mine.land(reply.drop, DROP_MS);
    if (reply.rival) rival.land(reply.rival, DROP_MS);
    announce(
      reply.drop
        ? narration(reply.drop)
        : `${reply.before.piece} is first, then ${reply.before.next}.`,
    );
    this.#hand = reply.hand;
    if (reply.hand) this.#hold(reply.hand.first);
    for (const each of this.#buttons) enable(each, reply.hand);
    keep(terms, [mine, rival]);
    reasons.say(reply.hand ? NO_HINT : this.#result());
    this.table.describe();
  }

  #result() {
    const [mine, theirs] = [this.#mine, this.#rival].map((seat) => seat.standing?.lines ?? 0);
    const rival = this.#rival.name.textContent;
    const record = `Your best is ${best(this.#scene.terms)}.`;
    return `You cleared ${counted(mine, "line")}. ${record} With the same pieces, ${rival} cleared ${theirs}.`;
  }

  async #hint() {
    const { terms, signal, reasons, wait } = this.#scene;
    const { standing, well } = this.#mine;
    if (!standing) return;
    const { candidates } = await wait(askWhy(terms, standing, signal));
    reasons.show(candidates, { piece: String(standing.piece), width: well.width }, (candidate) => {
      announce(whereabouts(this.#hold(candidate.move, candidate.next_cells)));
    });
  }
}
