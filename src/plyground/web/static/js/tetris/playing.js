/** A person places the pieces, and the AI places the same ones in a well of its own. */

import { button, enable } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { announce, showError } from "../ui/notices.js";
import { counted } from "../ui/wording.js";
import { listenForGestures } from "./gestures.js";
import { describeCells, narration, PlayerWell, Playfield } from "./playfield.js";
import { askPlace, askWhy } from "./requests.js";
import { best, resume, saveGame } from "./saved-game.js";
import { playerName } from "./settings.js";

/** @import { IconName } from "../ui/icons.js" */
/** @import { GameContext } from "./page.js" */
/** @import { Hand, Step } from "./requests.js" */
/** @typedef {Step | "drop" | "hint"} Command */

const DROP_MS = 360;
// Commands wait while a drop is under way, but a key that is held down must not lose the game.
const MOST_WAITING = 12;
// Commands that were given while a reply took longer than this were given blind.
const BLIND_MS = 1000;
const NO_HINT = "Ask for a hint to see where the AI would put your piece, and why.";

/** @type {[Command, string, IconName, string][]} */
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
  #context;
  #mine;
  #rival;
  #buttons;

  /** @param {GameContext} context */
  constructor(context) {
    const { size, options, signal } = context;
    this.#context = context;
    this.#mine = new PlayerWell(size, signal);
    this.#rival = new PlayerWell(size, signal);
    this.#mine.name.textContent = "You";
    this.playfield = new Playfield([this.#mine, this.#rival], [], options.shapes, signal);
    /** @param {Command} command */
    const give = (command) => () => this.#queue(() => this.#run(command));
    this.#buttons = BUTTONS.map(([command, label, icon, key]) => {
      const kind = command === "drop" ? "primary" : "";
      return button(label, give(command), { icon, kind, repeats: true, "aria-keyshortcuts": key });
    });
    this.controls = [h("div", { class: "row pad" }, this.#buttons)];
    this.keys = { "← →": "Shift", "↑": "Turn", Space: "Drop", H: "Hint" };
    /** @param {KeyboardEvent} event */
    const dropOnce = (event) => event.repeat || give("drop")();
    const steering = { ArrowLeft: give("left"), ArrowRight: give("right"), ArrowUp: give("turn") };
    shortcuts({ ...steering, ArrowDown: dropOnce, " ": dropOnce, h: give("hint") }, signal);
    listenForGestures(this.#mine.well.canvas, size.width, (command) => give(command)());
    resume(context.setup, [this.#mine, this.#rival]);
    this.changePlayer();
    this.#queue(() => this.#place());
  }

  changePlayer() {
    this.#rival.name.textContent = playerName(this.#context.setup.player);
    if (!this.#mine.standing?.over) this.#context.reasons.say(NO_HINT);
  }

  /** Drops the commands that wait behind the one under way. */
  forgetCommands() {
    this.#waiting.splice(1);
  }

  /** @param {() => unknown} work */
  async #queue(work) {
    if (this.#waiting.length >= MOST_WAITING || this.#waiting.push(work) > 1) return;
    try {
      for (; this.#waiting.length; this.#waiting.shift()) {
        const started = performance.now();
        await this.#waiting[0]();
        if (performance.now() - started > BLIND_MS) this.forgetCommands();
      }
    } catch (error) {
      this.#waiting = [];
      showError(error);
    }
  }

  /** @param {Command} command */
  async #run(command) {
    if (!this.#hand) return;
    if (command === "drop") await this.#place(this.#move);
    else if (command === "hint") await this.#hint();
    else announce(describeCells(this.#hold(this.#hand.holds[this.#move][command])));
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
    const { setup, signal, reasons, wait } = this.#context;
    const [mine, rival] = [this.#mine, this.#rival];
    const turn = { move, rival: rival.standing?.over ? undefined : rival.standing?.position };
    const reply = await wait(askPlace(setup, mine.standing, turn, signal));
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
    saveGame(setup, [mine, rival]);
    reasons.say(reply.hand ? NO_HINT : this.#result());
    this.playfield.describe();
  }

  #result() {
    const [mine, theirs] = [this.#mine, this.#rival].map((seat) => seat.standing?.lines ?? 0);
    const rival = this.#rival.name.textContent;
    const record = `Your best is ${best(this.#context.setup)}.`;
    return `You cleared ${counted(mine, "line")}. ${record} With the same pieces, ${rival} cleared ${theirs}.`;
  }

  async #hint() {
    const { setup, signal, reasons, wait } = this.#context;
    const { standing, well } = this.#mine;
    if (!standing) return;
    const { candidates } = await wait(askWhy(setup, standing, signal));
    reasons.show(candidates, { piece: String(standing.piece), width: well.width }, (candidate) => {
      announce(describeCells(this.#hold(candidate.move, candidate.next_cells)));
    });
  }
}
