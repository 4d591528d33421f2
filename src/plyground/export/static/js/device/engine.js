/** Starts and stops the engine's worker, and holds the requests that wait for it. */

import { UNAVAILABLE } from "../errors.js";
import { install } from "./installing.js";
import { APP } from "./place.js";
import { report, warning } from "./status.js";

/** @typedef {{method: string, path: string, params: Record<string, unknown>}} Request */
/** @typedef {(message: any, isLast: boolean) => void} Receiver */

const ADVICE = "To keep a game, save it as a file.";
const STORAGE_TROUBLE = {
  full: `This device is full, so moves are not being stored. ${ADVICE}`,
  refused: `This browser does not let the app store games. ${ADVICE}`,
};
const ELSEWHERE = "The app is in use in another window.";
const FAILED = "The engine has stopped. Reload the page to start it again.";

/** @type {Map<number, {request: Request, receive: Receiver, isSent: boolean}>} */
const exchanges = new Map();
// Each worker holds the games in memory, so only the window that was used last may have one.
const windows = new BroadcastChannel(APP);
const installed = install();
/** @type {Worker | null} */
let worker = null;
let isStarted = false;
let lastId = 0;

export let isReady = false;

/**
 * Sends the request as soon as the engine is ready and the page is in view.
 * @param {Request} request
 * @param {Receiver} receive
 * @returns {() => void} what cancels it
 */
export function exchange(request, receive) {
  const id = ++lastId;
  exchanges.set(id, { request, receive, isSent: false });
  proceed();
  return () => {
    if (exchanges.get(id)?.isSent) worker?.postMessage({ id });
    exchanges.delete(id);
  };
}

function proceed() {
  if (document.hidden) return;
  if (!isStarted) start();
  if (!isReady) return;
  for (const [id, each] of exchanges) {
    if (!each.isSent) worker?.postMessage({ id, request: JSON.stringify(each.request) });
    each.isSent = true;
  }
}

/** Stops all searches. Each belongs to an open GET, which is safe to ask for again. */
function suspend() {
  for (const [id, each] of exchanges) {
    if (each.isSent && each.request.method === "GET") {
      worker?.postMessage({ id });
      each.isSent = false;
    }
  }
}

async function start() {
  isStarted = true;
  await installed;
  windows.postMessage("taking over");
  report("engine", { state: "loading", message: "Starting the engine…" });
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => stop(FAILED);
  worker.onmessage = ({ data }) => onMessage(data);
}

/** @param {any} data */
function onMessage(data) {
  if (data.hasFailed) {
    stop(FAILED);
  } else if (data.isReady) {
    isReady = true;
    report("engine", null);
    proceed();
  } else if ("trouble" in data) {
    const message = STORAGE_TROUBLE[/** @type {"full" | "refused"} */ (data.trouble)];
    report("storage", message ? warning(message) : null);
  } else {
    const each = exchanges.get(data.id);
    if (data.isLast) exchanges.delete(data.id);
    each?.receive(JSON.parse(data.text), data.isLast);
  }
}

/** Ends the worker. The next request starts it again. @param {string} reason */
function stop(reason) {
  if (!worker) return;
  suspend();
  worker.terminate();
  [worker, isStarted, isReady] = [null, false, false];
  report("engine", warning(reason));
  for (const [id, { request, receive }] of [...exchanges]) {
    if (request.method === "GET") continue;
    exchanges.delete(id);
    receive({ error: reason, status: UNAVAILABLE }, true);
  }
}

windows.onmessage = () => stop(ELSEWHERE);
document.addEventListener("visibilitychange", () => (document.hidden ? suspend() : proceed()));
proceed();
