/** Starts Pyodide with the app's packages and kernels, in a worker or under Node.js. */

import { kernelsFor } from "../kernels.js";

const ARCHIVES = ["packages.zip", "plyground.zip"];
const HOME = "/installed";

/**
 * @param {string} engine the address or the path of the engine's folder, with a final slash
 * @param {(file: string) => Promise<ArrayBuffer>} read
 * @returns {Promise<any>} Pyodide
 */
export async function startPython(engine, read) {
  const [archives, python] = await Promise.all([
    Promise.all(ARCHIVES.map((name) => read(engine + name))),
    startPyodide(engine),
  ]);
  python.registerJsModule("plyground_kernels", kernelsFor(python));
  for (const archive of archives) {
    python.unpackArchive(new Uint8Array(archive), "zip", { extractDir: HOME });
  }
  // Python has noted that the folder was not there.
  python.runPython("import importlib; importlib.invalidate_caches()");
  return python;
}

/** @param {string} engine */
async function startPyodide(engine) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(`../../engine/${name}`)),
  );
  const env = { PYTHONPATH: HOME, PLYGROUND_DATA: `${HOME}/data` };
  return loadPyodide({ indexURL: engine, packageBaseUrl: engine, createPyodideModule, env });
}
