/** Games and ratings in IndexedDB, each as the JSON text that Python gave. */

import { APP } from "./place.js";

const FORMAT = 1;
const ROWS = "rows";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {any} error */
function troubleFrom(error) {
  return error?.name === "QuotaExceededError" ? "full" : "refused";
}

export class DeviceStorage {
  /** @type {IDBDatabase | undefined} */
  #database;
  /** @type {Map<string, string | undefined>} what is yet to be stored, or removed */
  #changes = new Map();
  #report;
  /** Resolves once every change so far is on the disk, or has failed and been reported. */
  settled = Promise.resolve();

  /** @param {(trouble: "full" | "refused" | null) => void} report */
  constructor(report) {
    this.#report = report;
  }

  /** @returns {Promise<[string, string][]>} the keys and the texts */
  async open() {
    try {
      const opening = indexedDB.open(APP, FORMAT);
      opening.onupgradeneeded = () => opening.result.createObjectStore(ROWS);
      const database = await resultOf(opening);
      const rows = database.transaction(ROWS).objectStore(ROWS);
      const [keys, texts] = await Promise.all([rows.getAllKeys(), rows.getAll()].map(resultOf));
      // Only now, so that nothing is written over rows that could not be read.
      this.#database = database;
      return keys.map((key, index) => [String(key), texts[index]]);
    } catch (error) {
      this.#report(troubleFrom(error));
      return [];
    }
  }

  /** @param {string} key @param {string} [text] none to remove the row */
  write(key, text) {
    this.#changes.set(key, text);
    this.settled = this.settled.then(() => this.#flush());
  }

  async #flush() {
    const changes = this.#changes;
    if (!this.#database || !changes.size) return;
    this.#changes = new Map();
    try {
      await commit(this.#database, changes);
      this.#report(null);
    } catch (error) {
      // They go with the next change, by when there may be room.
      this.#changes = new Map([...changes, ...this.#changes]);
      this.#report(troubleFrom(error));
    }
  }
}

/** @param {IDBDatabase} database @param {Map<string, string | undefined>} changes */
function commit(database, changes) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(ROWS, "readwrite", { durability: "strict" });
    const rows = transaction.objectStore(ROWS);
    for (const [key, text] of changes) text === undefined ? rows.delete(key) : rows.put(text, key);
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
