// node compile.mjs PYODIDE FOLDER ARCHIVE...
// Unpacks the archives in Pyodide, imports the engine, and writes the bytecode of all that was imported:
// bytecode.zip, to unpack over the archives, and stdlib.zip, to use in place of Pyodide's own.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder, ...archives] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const python = await loadPyodide();
for (const path of archives) {
  python.unpackArchive(new Uint8Array(readFileSync(path)), "zip", { extractDir: folder });
}
python.globals.set("folder", folder);
try {
  python.runPython(`
import importlib.util, marshal, pathlib, sys, zipfile

sys.dont_write_bytecode = False
from verify.render.live.session import warm_up

warm_up()
# Flagged as unchecked (PEP 552), since unpacking gives each source a new time.
header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
with zipfile.ZipFile("/tmp/bytecode.zip", "w") as archive:
    for path in sorted(pathlib.Path(folder).rglob("*.pyc")):
        code = header + path.read_bytes()[len(header) :]
        archive.writestr(zipfile.ZipInfo(str(path.relative_to(folder))), code, zipfile.ZIP_DEFLATED)

[stdlib] = [path for path in sys.path if path.endswith(".zip")]
imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
with zipfile.ZipFile(stdlib) as sources, zipfile.ZipFile("/tmp/stdlib.zip", "w") as archive:
    for name in sources.namelist():
        code = sources.read(name)
        if (path := f"{stdlib}/{name}") in imported and name.endswith(".py"):
            name, code = f"{name}c", header + marshal.dumps(compile(code, path, "exec", dont_inherit=True))
        archive.writestr(zipfile.ZipInfo(name), code, zipfile.ZIP_DEFLATED)
`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
for (const name of ["bytecode.zip", "stdlib.zip"]) writeFileSync(name, python.FS.readFile(`/tmp/${name}`));
