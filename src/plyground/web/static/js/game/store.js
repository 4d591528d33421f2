/** The state of a game's page. Every panel draws from here, so they all stay in step. */

import { request, watch } from "../api.js";
import { ApiError, STALE } from "../errors.js";
import { reducedMotion } from "../ui/preferences.js";

/** @import { Details, Frame, Game, Limits, Scored } from "../types.js" */

// An AI can answer at once, which would hide what my own move did.
const OWN_MOVE_MS = 550;

/** Notes when a game first reached the page, for its clock. @param {Game} game */
function stamped(game) {
  game.receivedAt ??= performance.now();
  return game;
}

export class GameStore {
  /** The ply that the timeline points at. `frame` follows as soon as it has been fetched. */
  ply;
  frame;
  /** @type {Scored[]} for the position shown, while it is being analysed */
  scores = [];
  /** @type {string?} a move that a hint points out in the position shown */
  hint = null;
  /** @type {string?} what a review prefers to the move just played */
  better = null;
  /** Whether a move is on its way to the server. */
  isMoving = false;
  /** @type {Map<number, string>} a review's word for each poor move, by ply */
  verdicts = new Map();
  /** @type {Map<string, Frame>} by the moves that lead to them */
  #frames = new Map();
  /** @type {(() => void)[]} */
  #listeners = [];
  #isFetching = false;
  #shownLine;
  /** @type {{update: Game?}?} while my own move is being shown, the update that has to wait */
  #hold = null;
  /** @type {Promise<unknown>} settles when all changes that were asked for have been answered */
  #acts = Promise.resolve();

  /**
   * @param {Game} game
   * @param {Details} details
   * @param {Limits} limits
   * @param {AbortSignal} signal aborts when the page is left
   */
  constructor(game, details, limits, signal) {
    this.game = stamped(game);
    this.details = details;
    this.limits = limits;
    this.signal = signal;
    this.ply = game.ply;
    this.frame = game.frame;
    this.#shownLine = this.lineTo(game.ply);
  }

  /** Whether the position shown is the one in play. */
  get isLive() {
    return this.frame.ply === this.game.ply;
  }

  /** Whether the other seat is a person's in another browser. */
  get isShared() {
    return this.game.can_control && this.game.seats.some((seat) => seat.human && !seat.mine);
  }

  /** Whether the other person has removed a finished game, which then cannot change. */
  get isSealed() {
    return this.game.result !== null && this.game.seats.some((seat) => seat.left && !seat.mine);
  }

  /** Whether I may move in the position shown. In a shared game, only in the one in play. */
  get canMove() {
    const { turn, ply } = this.frame;
    const isMine = turn !== null && this.game.seats[turn].human && this.game.seats[turn].mine;
    return isMine && ply === this.ply && (this.isLive || !this.isShared);
  }

  /** Names the position shown, and changes whenever that does. */
  get shownLine() {
    return this.#shownLine;
  }

  /** @param {number} [ply] */
  lineTo(ply) {
    return JSON.stringify(this.game.moves.slice(0, ply).map(({ move }) => move));
  }

  /** @param {string} [part] */
  path(part) {
    return `api/games/${this.game.id}${part ? `/${part}` : ""}`;
  }

  /** @param {() => void} listener called now, and after every change */
  onChange(listener) {
    this.#listeners.push(listener);
    listener();
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }

  /** Follows the game until the page is left. */
  follow() {
    /** @param {Game} game */
    const onUpdate = (game) => {
      stamped(game);
      if (this.#hold) this.#hold.update = game;
      else this.#receive(game, false);
    };
    return watch(this.path("live"), {}, onUpdate, this.signal);
  }

  /**
   * Changes the game, and shows the position that is then in play. Each change waits for the last.
   * @param {string} verb
   * @param {Record<string, unknown>} [params]
   * @param {() => unknown} [isPossible] asked when its turn comes
   */
  act(verb, params = {}, isPossible = () => true) {
    const done = this.#acts.then(() => {
      this.#release();
      return isPossible() ? this.#post(verb, params) : undefined;
    });
    this.#acts = done.catch(() => {});
    return done;
  }

  /**
   * @param {string} verb
   * @param {Record<string, unknown>} params
   */
  async #post(verb, params) {
    try {
      const quoted = { step: this.game.step, ...params };
      this.#receive(await request("POST", this.path(verb), quoted, this.signal), true);
    } catch (error) {
      if (error instanceof ApiError && error.status === STALE) {
        this.#receive(await request("GET", this.path(), {}, this.signal), true);
      }
      throw error;
    }
  }

  /** @param {Record<string, unknown>} settings */
  async configure(settings) {
    try {
      this.#receive(await request("POST", this.path("settings"), settings, this.signal), false);
    } finally {
      this.changed();
    }
  }

  /** @param {string} move in the position shown */
  async move(move) {
    if (this.isMoving) return;
    const params = this.isLive ? { move } : { move, ply: this.frame.ply };
    this.#release();
    const hold = { update: null };
    [this.isMoving, this.#hold] = [true, hold];
    this.changed();
    try {
      const done = this.#post("move", params);
      this.#acts = done.catch(() => {});
      await done;
    } finally {
      this.isMoving = false;
      this.changed();
      setTimeout(
        () => this.#hold === hold && this.#release(),
        reducedMotion.matches ? 0 : OWN_MOVE_MS,
      );
    }
  }

  #release() {
    const update = this.#hold?.update;
    this.#hold = null;
    if (update && !this.signal.aborted) this.#receive(update, false);
  }

  /**
   * Shows another position of the line in play, and leaves the game as it is.
   * @param {number} ply
   */
  async look(ply) {
    this.ply = Math.max(0, Math.min(Math.round(ply), this.game.moves.length));
    this.#showWhatIsKnown();
    // One request at a time, so that dragging the slider asks only for as much as can be shown.
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      while (this.#shownLine !== this.lineTo(this.ply)) {
        const [wanted, line] = [this.ply, this.lineTo(this.ply)];
        const frame = await request("GET", this.path("frame"), { ply: wanted }, this.signal);
        if (line === this.lineTo(wanted)) {
          this.#frames.set(line, frame);
          this.#show(frame);
        }
        this.#showWhatIsKnown();
      }
    } catch (error) {
      this.ply = this.frame.ply;
      this.changed();
      throw error;
    } finally {
      this.#isFetching = false;
    }
  }

  /**
   * @param {Game} game
   * @param {boolean} isMyDoing
   */
  #receive(game, isMyDoing) {
    const follows = isMyDoing || this.ply === this.game.ply;
    if (game.version >= this.game.version) {
      // The frame in which a game ends carries its result.
      if (game.result?.text !== this.game.result?.text) this.#frames.clear();
      this.game = stamped(game);
    }
    this.look(follows ? this.game.ply : this.ply);
  }

  #showWhatIsKnown() {
    const isInPlay = this.ply === this.game.ply;
    const frame = isInPlay ? this.game.frame : this.#frames.get(this.lineTo(this.ply));
    if (frame) this.#show(frame);
    this.changed();
  }

  /** @param {Frame} frame */
  #show(frame) {
    const line = this.lineTo(frame.ply);
    if (line !== this.#shownLine) [this.scores, this.hint] = [[], null];
    [this.frame, this.#shownLine] = [frame, line];
  }
}
