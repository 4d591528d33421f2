/** The AI plays, a piece at a time or by itself. */

import { button, enable, relabel, slider } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { announce } from "../ui/notices.js";
import { loadPreference, savePreference } from "../ui/preferences.js";
import { DropQueue } from "./drop-queue.js";
import { Figure, narration, PlayerWell, Playfield } from "./playfield.js";
import { askWhy } from "./requests.js";
import { playerName } from "./settings.js";

/** @import { GameContext } from "./page.js" */
/** @import { Standing } from "./requests.js" */

const SPEEDS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 350, 500];
const USUAL_SPEED = 5;
const FASTEST_EXPLAINED = 1;
const FASTEST_HELD = 5;
const FASTEST_ANIMATED = 20;
const DROP_MS = 480;
// A piece that is dropped sooner than this, as by a key held down, needs no reasons.
const SETTLED_MS = 100;
const LEAST_BATCH = 8;
const BATCH_SECONDS = 0.5;
const CATCH_UP_SECONDS = 0.25;
const METER_MS = 1000;
const MS = 1000;

export class Watching {
  #speed = loadPreference("tetris.speed", USUAL_SPEED);
  #isAutomatic = false;
  /** Pieces that are due, by the clock or by the key. */
  #owed = 0;
  #frame = 0;
  #ticked = 0;
  #mark = { time: 0, pieces: 0 };
  #meter = new Figure("Pieces/s");
  #explaining = new AbortController();
  #dropButton = button("Drop", () => this.#drop(), {
    icon: "step",
    repeats: true,
    "aria-keyshortcuts": "Space",
  });
  #autoButton = button("Auto", () => this.#switch(!this.#isAutomatic), {
    icon: "play",
    kind: "primary",
    "aria-keyshortcuts": "A",
    "aria-pressed": false,
  });
  #context;
  #seat;
  #queue;

  /** @param {GameContext} context */
  constructor(context) {
    const { size, options, signal } = context;
    this.#context = context;
    this.#seat = new PlayerWell(size, signal);
    this.playfield = new Playfield([this.#seat], [this.#meter], options.shapes, signal);
    const pace = slider(
      "Speed",
      SPEEDS,
      this.#speed,
      (speed) => `${speed}/s`,
      (speed) => this.#setSpeed(speed),
    );
    this.controls = [h("div", { class: "row" }, this.#dropButton, this.#autoButton), pace];
    this.keys = { Space: "Drop a piece", A: "Automatic mode", "− +": "Speed" };
    /** @param {number} gears */
    const shift = (gears) => () => {
      this.#setSpeed(SPEEDS[SPEEDS.indexOf(this.#speed) + gears] ?? this.#speed);
      pace.show(this.#speed);
    };
    const actions = { " ": () => this.#drop(), a: () => this.#switch(!this.#isAutomatic) };
    shortcuts({ ...actions, "-": shift(-1), "+": shift(1), "=": shift(1) }, signal);
    signal.addEventListener("abort", () => cancelAnimationFrame(this.#frame));
    this.#queue = this.#newQueue();
  }

  /** Switches the AI, which goes on from the position shown. */
  changePlayer() {
    this.#queue.close();
    this.#queue = this.#newQueue();
    this.#seat.well.hold();
  }

  /** Drops that were asked for and could not be shown are not played later. */
  forgetCommands() {
    this.#owed = 0;
  }

  #newQueue() {
    const { setup, signal, wait } = this.#context;
    this.#seat.name.textContent = playerName(setup.player);
    this.#explaining.abort();
    let isFirst = true;
    /** @param {Standing} before */
    const onArrival = (before) => {
      this.#seat.standing ??= before;
      if (isFirst) this.#show();
      isFirst = false;
      this.#wake();
    };
    const queue = new DropQueue(setup, this.#seat.standing, onArrival, signal);
    wait(queue.keepAhead(LEAST_BATCH) ?? Promise.resolve());
    return queue;
  }

  #drop() {
    // A key that is held down must not pile up more than the page can show.
    this.#owed = Math.min(Math.floor(this.#owed) + 1, LEAST_BATCH);
    this.#wake();
  }

  /** @param {boolean} isOn */
  #switch(isOn) {
    this.#isAutomatic = isOn && !this.#seat.standing?.over;
    this.#owed = Number(this.#isAutomatic);
    this.#restartMeter(performance.now());
    this.#meter.show();
    set(this.#autoButton, { "aria-pressed": this.#isAutomatic });
    relabel(this.#autoButton, "Auto", this.#isAutomatic ? "pause" : "play");
    this.#show();
    this.#wake();
  }

  /** @param {number} speed */
  #setSpeed(speed) {
    this.#speed = speed;
    savePreference("tetris.speed", speed);
    this.#restartMeter(performance.now());
  }

  /** @param {number} time */
  #restartMeter(time) {
    this.#mark = { time, pieces: this.#seat.standing?.pieces ?? 0 };
  }

  #wake() {
    if (this.#frame || this.#context.signal.aborted) return;
    this.#ticked = performance.now();
    this.#frame = requestAnimationFrame(() => this.#tick());
  }

  #tick() {
    const [now, speed] = [performance.now(), this.#isAutomatic ? this.#speed : 0];
    const most = speed ? 1 + speed * CATCH_UP_SECONDS : Infinity;
    this.#owed = Math.min(this.#owed + (speed * (now - this.#ticked)) / MS, most);
    this.#ticked = now;
    const due = this.#queue.drops.splice(0, Math.floor(this.#owed));
    this.#owed -= due.length;
    const duration = speed > FASTEST_ANIMATED ? 0 : Math.min(DROP_MS, MS / speed);
    for (const drop of due) this.#seat.land(drop, duration);
    const last = due.at(-1);
    if (last && (!speed || last.after.over)) announce(narration(last));
    if (last?.after.over) this.#switch(false);
    else if (last) this.#show();
    if (last && speed && now > this.#mark.time + METER_MS) {
      this.#meter.show(((last.after.pieces - this.#mark.pieces) * MS) / (now - this.#mark.time));
      this.#restartMeter(now);
    }
    const batch = Math.max(LEAST_BATCH, Math.ceil(speed * BATCH_SECONDS));
    const asking = this.#queue.keepAhead(Math.min(batch, this.#context.options.most_drops));
    // With no drop in hand, the page has to say why nothing falls.
    if (asking && !this.#queue.drops.length) this.#context.wait(asking);
    this.#frame = this.#isAutomatic ? requestAnimationFrame(() => this.#tick()) : 0;
  }

  #show() {
    const { standing, well } = this.#seat;
    const speed = this.#isAutomatic ? this.#speed : 0;
    this.playfield.describe();
    for (const control of [this.#dropButton, this.#autoButton]) enable(control, !standing?.over);
    well.hold(speed > FASTEST_HELD ? undefined : this.#queue.drops[0]);
    this.#explaining.abort();
    if (standing?.over) this.#context.reasons.say("No placement was left that fits in the well.");
    else if (speed > FASTEST_EXPLAINED) {
      this.#context.reasons.say("Pause to see the placements that the AI weighs.");
    } else if (standing) this.#explain(standing);
  }

  /** @param {Standing} standing */
  async #explain(standing) {
    const { setup, reasons, signal, wait } = this.#context;
    const { well } = this.#seat;
    this.#explaining = new AbortController();
    const life = AbortSignal.any([signal, this.#explaining.signal]);
    await new Promise((resolve) => setTimeout(resolve, SETTLED_MS));
    if (life.aborted) return;
    const { candidates } = await wait(askWhy(setup, standing, life));
    const [piece, next] = [String(standing.piece), String(standing.next)];
    reasons.show(candidates, { piece, width: well.width }, ({ cells, next_cells }) => {
      if (this.#seat.standing === standing)
        well.hold({ piece, cells }, { piece: next, cells: next_cells });
    });
  }
}
