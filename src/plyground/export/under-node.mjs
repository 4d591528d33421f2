// Runs the Python on standard input in the engine of the app in the current folder.

/** @type {any} */
const { process } = globalThis;
const [files, urls] = await Promise.all(["node:fs/promises", "node:url"].map((id) => import(id)));

const app = process.cwd();
const { startPython } = await import(urls.pathToFileURL(`${app}/js/device/python.js`));
const python = await startPython(`${app}/engine/`, files.readFile);
python.mountNodeFS("/app", app);

let code = "";
for await (const text of process.stdin.setEncoding("utf8")) code += text;
try {
  python.runPython(code);
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 1;
}
