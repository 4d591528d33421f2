// Keeps the app on the device. Export puts `FILES` above this: each path's SHA-256 and size.
//
// A file is kept under its checksum. So an update fetches only what has changed and never touches
// a file that is in use, and a download that was cut off goes on with the files that it lacks.

/** @type {any} */
const worker = self;
/** @type {Record<string, [checksum: string, size: number]>} */
const files = worker.FILES;
const ROOT = new URL("./", worker.location.href);
const CACHE = `plyground ${ROOT.pathname}`;
// Some hosts do not know this type, and browsers insist on it.
const WEBASSEMBLY = "application/wasm";
const PROGRESS_STEPS = 100;

/** @param {string} path */
const keyOf = (path) => new URL(`${path}?${files[path][0]}`, ROOT).href;

/** @param {string} path @param {(bytes: number) => void} count */
async function download(path, count = () => {}) {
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
    throw new TypeError(`${path} is not the file of this version`);
  }
  const type = path.endsWith(".wasm") ? WEBASSEMBLY : response.headers.get("Content-Type");
  return new Response(content, { headers: type ? { "Content-Type": type } : {} });
}

/** @param {object} news */
async function tell(news) {
  for (const page of await worker.clients.matchAll({ includeUncontrolled: true })) {
    if (page.url.startsWith(ROOT.href)) page.postMessage(news);
  }
}

async function install() {
  const cache = await caches.open(CACHE);
  const total = Object.values(files).reduce((sum, [, size]) => sum + size, 0);
  let [received, step] = [0, 0];
  /** @param {number} bytes */
  const count = (bytes) => {
    received += bytes;
    const reached = Math.floor((PROGRESS_STEPS * received) / total);
    if (reached > step) tell({ progress: reached / PROGRESS_STEPS });
    step = reached;
  };
  const outcomes = await Promise.allSettled(
    Object.entries(files).map(async ([path, [, size]]) => {
      if (await cache.match(keyOf(path))) count(size);
      else await cache.put(keyOf(path), await download(path, count));
    }),
  );
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
}

async function removeOldFiles() {
  // A later version may be on its way, with files that this one does not know.
  if (worker.registration.installing || worker.registration.waiting) return;
  const [cache, wanted] = [await caches.open(CACHE), new Set(Object.keys(files).map(keyOf))];
  for (const key of await cache.keys()) if (!wanted.has(key.url)) await cache.delete(key);
}

/** @param {string} path */
async function serve(path) {
  const kept = await caches.match(keyOf(path), { cacheName: CACHE });
  if (kept) return kept;
  // Something has cleared the cache. Even then, no file of another version may slip in.
  const response = await download(path).catch(async (error) => {
    await worker.registration.update();
    throw error;
  });
  await (await caches.open(CACHE)).put(keyOf(path), response.clone()).catch(() => {});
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
on("activate", (event) => event.waitUntil(removeOldFiles().then(() => worker.clients.claim())));
on("message", () => worker.skipWaiting());
on("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const path = pathname.slice(ROOT.pathname.length) || "index.html";
  const isOurs = origin === ROOT.origin && pathname.startsWith(ROOT.pathname);
  if (isOurs && Object.hasOwn(files, path)) event.respondWith(serve(path));
});
