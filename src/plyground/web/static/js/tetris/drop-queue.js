/** The AI's coming drops, asked for in batches ahead of their showing. */

import { showError } from "../ui/notices.js";
import { askDrops } from "./requests.js";

/** @import { Drop, Standing, Setup } from "./requests.js" */

export class DropQueue {
  /** @type {Drop[]} */
  drops = [];
  /** @type {Promise<void>?} */
  #asking = null;
  #life = new AbortController();
  /** @type {Standing | null} where the last drop that has come leads */
  #end;
  #setup;
  #signal;
  #onArrival;

  /**
   * @param {Setup} setup
   * @param {Standing | null} from
   * @param {(before: Standing) => void} onArrival
   * @param {AbortSignal} signal
   */
  constructor(setup, from, onArrival, signal) {
    this.#setup = { ...setup };
    this.#end = from;
    this.#onArrival = onArrival;
    this.#signal = AbortSignal.any([signal, this.#life.signal]);
  }

  /**
   * @param {number} batch asked for whenever fewer than so many are in hand
   * @returns {Promise<void>?} the request that is under way, if there is one
   */
  keepAhead(batch) {
    if (!this.#end?.over && this.drops.length < batch) this.#asking ??= this.#ask(batch);
    return this.#asking;
  }

  /** @param {number} batch */
  async #ask(batch) {
    try {
      const { before, drops } = await askDrops(this.#setup, this.#end, batch, this.#signal);
      this.drops.push(...drops);
      this.#end = drops.at(-1)?.after ?? before;
      // After an error it stays set, since to ask again would only repeat the message.
      this.#asking = null;
      this.#onArrival(before);
    } catch (error) {
      showError(error);
    }
  }

  close() {
    this.#life.abort();
  }
}
