// node compile.mjs PYODIDE FOLDER OUT ARCHIVE...
// Unpacks the archives in Pyodide, imports the engine, and writes the bytecode of all that was imported.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder, out, ...archives] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const python = await loadPyodide();
for (const path of archives) {
  python.unpackArchive(new Uint8Array(readFileSync(path)), "zip", { extractDir: folder });
}
python.globals.set("folder", folder);
try {
  python.runPython(`
import pathlib, sys, zipfile

sys.dont_write_bytecode = False
from verify.render.live.session import warm_up

warm_up()
with zipfile.ZipFile("/tmp/bytecode.zip", "w") as archive:
    for path in sorted(pathlib.Path(folder).rglob("*.pyc")):
        code = path.read_bytes()
        # Flagged as unchecked (PEP 552), since unpacking gives each source a new time.
        unchecked = code[:4] + (1).to_bytes(4, "little") + bytes(8) + code[16:]
        archive.writestr(zipfile.ZipInfo(str(path.relative_to(folder))), unchecked, zipfile.ZIP_DEFLATED)
`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
writeFileSync(out, python.FS.readFile("/tmp/bytecode.zip"));
