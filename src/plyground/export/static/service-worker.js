// Keeps the app on the device. Export puts `FILES` above this: each path's SHA-256 and size.
//
// A file is kept under its checksum. So an update fetches only what has changed and never touches
// a file that is in use, and a download that was cut off goes on with the files that it lacks.
//
// An update ends by leaving its list of files in the cache, and whichever worker is in charge turns
// to that list when a page next opens. Chromium can take five minutes to put a new worker in charge.

/** @typedef {Record<string, [checksum: string, size: number]>} Files */

/** @type {any} */
const worker = self;
/** @type {Files} */
const OWN_FILES = worker.FILES;
const ROOT = new URL("./", worker.location.href);
const CACHE = `plyground ${ROOT.pathname}`;
// The keys of two lists: the last that came whole, and the one that open pages were made from.
const [LATEST, IN_USE] = ["?latest", "?in-use"].map((name) => new URL(name, ROOT).href);
// Some hosts do not know this type, and browsers insist on it.
const WEBASSEMBLY = "application/wasm";
const PROGRESS_STEPS = 100;

/** @type {Promise<Files> | undefined} */
let inUse;

/** @param {Files} files @param {string} path */
const keyOf = (files, path) => new URL(`${path}?${files[path][0]}`, ROOT).href;

/** @param {string} key @returns {Promise<Response | undefined>} */
const kept = (key) => caches.match(key, { cacheName: CACHE });

/** @param {string} key @param {Response} response */
const keep = async (key, response) => (await caches.open(CACHE)).put(key, response);

/** @param {string} key @returns {Promise<Files>} */
const listAt = async (key) => (await kept(key))?.json() ?? OWN_FILES;

/** @param {Files} files @param {string} path @param {(bytes: number) => void} count */
async function download(files, path, count = () => {}) {
  const response = await fetch(new URL(path, ROOT), { cache: "no-cache" });
  const counter = new TransformStream({
    transform(chunk, onward) {
      count(chunk.length);
      onward.enqueue(chunk);
    },
  });
  const content = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  if (btoa(String.fromCharCode(...digest)) !== files[path][0]) {
    await tell({ [response.ok ? "altered" : "missing"]: path });
    throw new TypeError(`${path} is not the file of this version`);
  }
  const type = path.endsWith(".wasm") ? WEBASSEMBLY : response.headers.get("Content-Type");
  return new Response(content, { headers: type ? { "Content-Type": type } : {} });
}

/** @param {object} data @param {string} [leftOut] a page's id */
async function tell(data, leftOut) {
  for (const page of await worker.clients.matchAll({ includeUncontrolled: true })) {
    if (page.url.startsWith(ROOT.href) && page.id !== leftOut) page.postMessage(data);
  }
}

async function install() {
  const total = Object.values(OWN_FILES).reduce((sum, [, size]) => sum + size, 0);
  let [received, step] = [0, 0];
  /** @param {number} bytes */
  const count = (bytes) => {
    received += bytes;
    const reached = Math.floor((PROGRESS_STEPS * received) / total);
    if (reached > step) tell({ progress: reached / PROGRESS_STEPS });
    step = reached;
  };
  const outcomes = await Promise.allSettled(
    Object.entries(OWN_FILES).map(async ([path, [, size]]) => {
      const key = keyOf(OWN_FILES, path);
      if (await kept(key)) count(size);
      else await keep(key, await download(OWN_FILES, path, count));
    }),
  );
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
  await keep(LATEST, Response.json(OWN_FILES));
}

/** @param {Files} files */
async function removeAllBut(files) {
  const cache = await caches.open(CACHE);
  const keys = await cache.keys();
  // A later version may be on its way, with files that this one does not know.
  if (worker.registration.installing) return;
  const wanted = [files, await listAt(LATEST)].flatMap((list) =>
    Object.keys(list).map((path) => keyOf(list, path)),
  );
  const needed = new Set([LATEST, IN_USE, ...wanted]);
  for (const key of keys) if (!needed.has(key.url)) await cache.delete(key);
}

/** Takes charge and clears old files. No page is open, or this worker would be waiting. */
async function activate() {
  await (await caches.open(CACHE)).delete(IN_USE);
  await removeAllBut(OWN_FILES);
  await worker.clients.claim();
}

/** @param {Files} files those in use @param {any} event the request for a page that is opening */
async function turnToLatest(files, event) {
  const latest = await listAt(LATEST);
  if (JSON.stringify(latest) === JSON.stringify(files)) return files;
  await keep(IN_USE, Response.json(latest));
  // Once that page is there, the one that it replaces has gone, and any other has to reload.
  const { resultingClientId: id } = event;
  const others = worker.clients.get(id).then(() => tell({ isOutdated: true }, id));
  event.waitUntil(others.then(() => removeAllBut(latest)));
  return latest;
}

/** @param {string} path @param {any} event */
async function serve(path, event) {
  inUse ??= listAt(IN_USE);
  if (path === "index.html" && event.request.mode === "navigate") {
    // A device that is too full to note the change stays with the version that it has.
    inUse = inUse.then((files) => turnToLatest(files, event).catch(() => files));
  }
  const files = await inUse;
  if (!Object.hasOwn(files, path)) return fetch(event.request);
  const found = await kept(keyOf(files, path));
  if (found) return found;
  // Something has cleared the cache. Even then, no file of another version may slip in.
  const response = await download(files, path).catch(async (error) => {
    await worker.registration.update();
    throw error;
  });
  await keep(keyOf(files, path), response.clone()).catch(() => {});
  return response;
}

/** @param {string} name @param {(event: any) => unknown} listener */
const on = (name, listener) => worker.addEventListener(name, listener);

on("install", (event) => {
  const installed = install().catch(async (error) => {
    if (["QuotaExceededError", "SecurityError", "UnknownError"].includes(error.name)) {
      // What came so far is of no use, and the games need the room.
      if (!worker.registration.active) await caches.delete(CACHE).catch(() => {});
      await tell({ isRefused: true });
    }
    throw error;
  });
  event.waitUntil(installed);
});
on("activate", (event) => event.waitUntil(activate()));
on("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin === ROOT.origin && pathname.startsWith(ROOT.pathname)) {
    event.respondWith(serve(pathname.slice(ROOT.pathname.length) || "index.html", event));
  }
});
