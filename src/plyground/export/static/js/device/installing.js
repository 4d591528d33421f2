/** Puts the app on the device: the first download, updates, and the icon on the home screen. */

import { button } from "../ui/controls.js";
import { byId } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { ROOT } from "./place.js";
import { report, warning } from "./status.js";

const RETRY_MS = 5000;
const NO_COPY_MS = 10000;
const CUT_OFF = "The download was cut off. It goes on when it can.";

/** Resolves when the engine can start: from the device if it can keep the app, else from the host. */
export async function install() {
  offerHomeScreen();
  try {
    const workers = navigator.serviceWorker;
    // Another window has turned to an update, and none may run files of two versions.
    workers.addEventListener("message", ({ data }) => data.isOutdated && location.reload());
    const registration = await workers.getRegistration(ROOT);
    if (registration?.scope === ROOT.href && registration.active) {
      // Offline there is nothing to look for.
      registration.update().catch(() => {});
      return;
    }
    for (let trouble = await download(); trouble; trouble = await download()) {
      report("engine", warning(trouble));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    // Asks the browser not to drop the app and its games when room is short.
    navigator.storage.persist();
    notify("Plyground now works offline.");
  } catch {
    report("copy", warning("This browser cannot keep the app, so it will not work offline."));
    setTimeout(() => report("copy", null), NO_COPY_MS);
  }
}

/** Shows a button for as long as the browser is willing to install the app. */
function offerHomeScreen() {
  /** @type {any} */
  let offer;
  const take = () => {
    // An offer serves once. The browser makes another if the user declines.
    installer.remove();
    return offer.prompt();
  };
  const installer = button("Install", take, { kind: "primary installer" });
  addEventListener("beforeinstallprompt", (event) => {
    offer = event;
    byId("tools").prepend(installer);
  });
  addEventListener("appinstalled", () => installer.remove());
}

/** @returns {Promise<string?>} what went wrong, if anything; rejects if the browser will not keep it */
function download() {
  const workers = navigator.serviceWorker;
  return new Promise((resolve, reject) => {
    /** @param {number} [progress] */
    const show = (progress) =>
      report("engine", { state: "loading", message: "Downloading the engine…", progress });
    let trouble = CUT_OFF;
    show();
    workers.onmessage = ({ data: { isRefused, altered, missing, progress } }) => {
      if (isRefused) reject();
      else if (altered)
        trouble = `The host has altered ${altered}. It must serve the app as exported.`;
      else if (missing)
        trouble = `The host does not give ${missing}. Upload all of the app's folder.`;
      else show(progress);
    };
    workers.oncontrollerchange = () => resolve(null);
    workers.register(new URL("service-worker.js", ROOT)).then(
      ({ installing, waiting, active }) => {
        const worker = installing ?? waiting ?? active;
        worker?.addEventListener("statechange", () => {
          if (worker.state === "redundant") resolve(trouble);
        });
        if (!worker) resolve(trouble);
      },
      // A TypeError is the network's. Any other is the browser's refusal.
      (error) => (error instanceof TypeError ? resolve(trouble) : reject(error)),
    );
  });
}
