/** In place of the pages' way to the server: the same requests, answered on this device. */

import { earlyReply, rememberGame } from "./device/early.js";
import { exchange, isReady } from "./device/engine.js";
import { ApiError } from "./errors.js";

export { onStatus } from "./device/status.js";

/** @typedef {Record<string, unknown>} Params */

export const capabilities = { sharing: false };

/**
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {Params} [params]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function request(method, path, params = {}, signal) {
  const early = method === "GET" && !isReady && (await earlyReply(path));
  return early ? structuredClone(early) : send(method, path, params, () => {}, signal);
}

/**
 * Passes on a stream's messages, and gives the last.
 * @param {string} path
 * @param {Params} params
 * @param {(message: any) => void} onMessage
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export function watch(path, params, onMessage, signal) {
  return send("GET", path, params, onMessage, signal);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Params} params
 * @param {(message: any) => void} onMessage
 * @param {AbortSignal} [signal]
 */
function send(method, path, params, onMessage, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = exchange({ method, path, params }, (message, isLast) => {
      if (isLast) signal?.removeEventListener("abort", abort);
      if (message.error) return reject(new ApiError(message));
      if (path.endsWith("/live")) rememberGame(message);
      if (isLast) resolve(message);
      onMessage(message);
    });
    signal?.addEventListener("abort", abort, { once: true });
  });
}
