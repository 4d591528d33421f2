/** The pages' only way to the server. An exported app replaces this file, and no other. */

import { ApiError, TEMPORARY, TOO_MANY, UNAVAILABLE } from "./errors.js";

/** @import { Status } from "./types.js" */
/** @typedef {Record<string, unknown>} Params */

const NORMAL_CLOSE = 1000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const TOO_LARGE = 413;
/** @type {Record<number, string>} a proxy gives a status and no sentence */
const PROXY_ERRORS = {
  [TOO_LARGE]: "That is too large.",
  [TOO_MANY]: "Too many requests. Wait a moment.",
};

/** `sharing`: other people can be invited, or can watch. */
export const capabilities = { sharing: true };

/** @type {Set<(status: Status) => void>} */
const listeners = new Set();
/** @type {Promise<void> | null} */
let outage = null;

/** @param {(status: Status) => void} listener */
export function onStatus(listener) {
  listeners.add(listener);
}

/**
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {Params} [params]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function request(method, path, params = {}, signal) {
  const hasBody = method === "POST";
  const response = await fetch(address(path, hasBody ? {} : params), {
    method,
    signal,
    // An error is an ordinary answer, which the browser should not log as a failure.
    headers: { "Content-Type": "application/json", Prefer: "status=200" },
    body: hasBody ? JSON.stringify(params) : null,
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (reply?.error) throw new ApiError(reply);
  if (reply && response?.ok) return reply;
  if (response && response.status < 500) {
    const { status } = response;
    throw new ApiError({ error: PROXY_ERRORS[status] ?? "The server turned that down.", status });
  }
  reconnected();
  throw new ApiError({ error: "The server cannot be reached.", status: UNAVAILABLE });
}

/**
 * Passes on a stream's messages, and gives the last. A lost stream starts again by itself.
 * @param {string} path
 * @param {Params} params
 * @param {(message: any) => void} onMessage
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function watch(path, params, onMessage, signal) {
  const url = address(path, params);
  url.protocol = url.protocol.replace("http", "ws");
  let wait = FIRST_RETRY_MS;
  /** @param {unknown} message */
  const passOn = (message) => {
    wait = FIRST_RETRY_MS;
    onMessage(message);
  };
  for (;;) {
    signal.throwIfAborted();
    const last = await listen(url, passOn, signal);
    signal.throwIfAborted();
    if (last?.lost || (isEndless(url) && TEMPORARY.includes(last?.status))) {
      await reconnected(wait);
      wait = longer(wait);
    } else if (last?.error) throw new ApiError(last);
    else if (last?.done) return last;
  }
}

/**
 * Opens one socket, and passes on its messages until it ends.
 * @param {URL} url
 * @param {(message: any) => void} onMessage
 * @param {AbortSignal} signal
 * @returns {Promise<any>} the message that ended it
 */
function listen(url, onMessage, signal) {
  return new Promise((resolve) => {
    const [socket, life] = [new WebSocket(url), new AbortController()];
    const whileOpen = { signal: life.signal };
    /** @param {unknown} last */
    const end = (last) => {
      life.abort();
      // To close a socket that is still opening is logged as an error.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close(NORMAL_CLOSE);
      resolve(last);
    };
    /** @param {MessageEvent} event */
    const receive = (event) => {
      const message = JSON.parse(event.data);
      if (message.error || message.done) end(message);
      if (!message.error) onMessage(message);
    };
    socket.addEventListener("message", receive, whileOpen);
    socket.addEventListener("close", () => end({ lost: true }), whileOpen);
    addEventListener("offline", () => end({ lost: true }), whileOpen);
    signal.addEventListener("abort", () => end(null), whileOpen);
    // A phone that slept may hold a dead socket without knowing it.
    if (isEndless(url)) {
      document.addEventListener("visibilitychange", () => document.hidden || end(null), whileOpen);
    }
  });
}

/** @param {URL} url */
function isEndless(url) {
  return url.pathname.endsWith("/live");
}

/** @param {number} wait */
function longer(wait) {
  return Math.min(2 * wait, LAST_RETRY_MS);
}

/** Resolves when the server answers again. All that wait share one series of tries. */
function reconnected(firstWait = FIRST_RETRY_MS) {
  outage ??= (async () => {
    for (let wait = firstWait; ; wait = longer(wait)) {
      // At random, so that a restarted server does not get every page at once.
      await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random())));
      const response = await fetch("healthz", { cache: "no-store" }).catch(() => null);
      for (const listener of listeners) listener({ state: response?.ok ? "ready" : "offline" });
      if (response?.ok) break;
    }
    outage = null;
  })();
  return outage;
}

/**
 * @param {string} path
 * @param {Params} params
 */
function address(path, params) {
  const url = new URL(path, document.baseURI);
  for (const [name, value] of Object.entries(params)) {
    if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
  }
  return url;
}

addEventListener("offline", () => reconnected());
