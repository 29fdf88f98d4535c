// Run bytecode.py in Pyodide, since bytecode suits only the Python that made it.
// The arguments are NumPy's wheel, our own zip, and the folder to write to.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [wheel, ours, target] = process.argv.slice(2);
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.FS.writeFile("/numpy.whl", readFileSync(wheel));
python.unpackArchive(new Uint8Array(readFileSync(ours)), "zip");
python.mountNodeFS("/target", target);
python.runPython(readFileSync("bytecode.py", "utf8"));
