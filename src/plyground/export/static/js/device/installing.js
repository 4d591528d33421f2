/** The page's side of the service worker: the first download, and the switch to an update. */

import { ROOT } from "./place.js";
import { report, warning } from "./status.js";

const RETRY_MS = 5000;
const NO_COPY_MS = 10000;
const SETTLE_MS = 1500;
const SWITCH_MS = 5000;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Resolves when the engine can start: from the device if it can keep the app, else from the host. */
export async function install() {
  try {
    const workers = navigator.serviceWorker;
    // Every window reloads, so that none runs files of two versions.
    const reload = () => location.reload();
    if (workers.controller?.scriptURL.startsWith(ROOT.href)) {
      workers.addEventListener("controllerchange", reload);
    }
    const registration = await workers.getRegistration(ROOT);
    if (registration?.scope === ROOT.href && registration.active) {
      await switchToUpdate(registration);
    } else {
      while (!(await download())) {
        report("engine", warning("The download was cut off. It goes on when it can."));
        await pause(RETRY_MS);
      }
      // Asks the browser not to drop the app and its games when room is short.
      navigator.storage.persist();
    }
    workers.addEventListener("controllerchange", reload);
  } catch {
    report("copy", warning("This browser cannot keep the app, so it will not work offline."));
    setTimeout(() => report("copy", null), NO_COPY_MS);
  }
}

/** An update that came whole during an earlier visit. @param {ServiceWorkerRegistration} registration */
async function switchToUpdate(registration) {
  if (registration.waiting) {
    // A request that reaches the old worker while it stops can hold the switch up for minutes.
    await pause(SETTLE_MS);
    registration.waiting?.postMessage("take over");
    await pause(SWITCH_MS);
  }
  // Offline there is nothing to look for.
  registration.update().catch(() => {});
}

/** @returns {Promise<boolean>} false if it was cut off; rejects if the browser will not keep it */
function download() {
  const workers = navigator.serviceWorker;
  return new Promise((resolve, reject) => {
    /** @param {number} [progress] */
    const show = (progress) =>
      report("engine", { state: "loading", message: "Downloading the engine…", progress });
    show();
    workers.onmessage = ({ data }) => (data.isRefused ? reject() : show(data.progress));
    workers.oncontrollerchange = () => resolve(true);
    workers.register(new URL("service-worker.js", ROOT)).then(
      ({ installing, waiting, active }) => {
        const worker = installing ?? waiting ?? active;
        worker?.addEventListener("statechange", () => {
          if (worker.state === "redundant") resolve(false);
        });
        if (!worker) resolve(false);
      },
      // A TypeError is the network's. Any other is the browser's refusal.
      (error) => (error instanceof TypeError ? resolve(false) : reject(error)),
    );
  });
}
