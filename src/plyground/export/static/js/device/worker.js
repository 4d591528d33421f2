/** Hosts `plyground.export.device`, off the page's thread. */

import { startTurn } from "../kernels.js";
import { ROOT } from "./place.js";
import { startPython } from "./python.js";
import { DeviceStorage } from "./storage.js";

const storage = new DeviceStorage((trouble) => postMessage({ trouble }));

/** @param {string} address */
async function read(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} is missing`);
  return response.arrayBuffer();
}

async function start() {
  const python = await startPython(new URL("engine/", ROOT).href, read);
  const rows = JSON.stringify(await storage.open());
  const device = python.pyimport("plyground.export.device").Device(rows, {
    write: storage.write.bind(storage),
    stored: () => storage.settled,
    // The page learns of a move only once it is stored.
    /** @param {number} id @param {string} text @param {boolean} isLast */
    send(id, text, isLast) {
      storage.settled.then(() => postMessage({ id, text, isLast }));
    },
  });
  self.onmessage = ({ data: { id, request } }) => {
    if (!request) return device.close(id);
    startTurn();
    device.open(id, request);
  };
  postMessage({ isReady: true });
}

start().catch((error) => {
  console.error(error);
  postMessage({ hasFailed: true });
});
