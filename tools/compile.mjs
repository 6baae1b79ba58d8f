// Runs tools/bundle.py inside Pyodide, since only that interpreter can write its own bytecode.
import { loadPyodide } from "pyodide";
import { readFileSync } from "node:fs";
import pyscript from "../node_modules/@pyscript/core/src/stdlib/pyscript.js";

// Node's default handler would print a megabyte of minified source with the traceback.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const [projectDirectory, workDirectory] = process.argv.slice(2);
const pyodide = await loadPyodide({ stdLibURL: `${workDirectory}/standard`, env: { PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/project", projectDirectory);
pyodide.mountNodeFS("/work", workDirectory);
pyodide.globals.set("PYSCRIPT_SOURCES", JSON.stringify(pyscript.pyscript));
pyodide.runPython(readFileSync(new URL("bundle.py", import.meta.url), "utf8"));
pyodide.runPython("main(PYSCRIPT_SOURCES)");
