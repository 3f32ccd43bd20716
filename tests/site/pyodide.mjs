// Runs a Python file in Pyodide: node pyodide.mjs RUNTIME FILE FOLDER [WHEEL ...]
// Python sees FOLDER as /shared.
import {readFileSync} from "node:fs";
import {pathToFileURL} from "node:url";

const [runtime, file, folder, ...wheels] = process.argv.slice(2);
const {loadPyodide} = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const python = await loadPyodide();
await python.loadPackage(wheels, {messageCallback() {}});
python.mountNodeFS("/shared", folder);
try {
  python.runPython(readFileSync(file, "utf8"), {filename: file});
} catch (error) {
  console.error(error.message);  // or Node would print all of Pyodide's script
  process.exitCode = 1;
}
