"""The files that a live page downloads: Pyodide, the libraries, this package, bytecode and the chapters."""

import io
import json
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from verify.ledger.accepted import ACCEPTED
from verify.ledger.companions import OUR_BOOK, RELEASED_FORMS
from verify.ledger.notebooks import PACKAGE, find_files, is_notebook
from verify.ledger.record import MIME
from verify.render.live import fetching

_HERE = Path(__file__).parent
_LIBRARIES, _COMPANION = "/lib/python3.14/site-packages", "/companion"
# Tests, headers, and a second copy of z3 under its versioned name.
_UNUSED_FOLDERS = {"tests", "test", "benchmarks", "include"}
_UNUSED_FILES = ("*.pyi", "*.pxd", "*.a", "libz3.so.*")


def pack(notebooks: Path, out: Path) -> None:
    """Write into `out` all that the worker needs to run the chapters below `notebooks`."""
    shutil.copytree(_HERE / "static", out, copy_function=shutil.copyfile, dirs_exist_ok=True)
    runtime = fetching.pyodide()
    shutil.copytree(runtime, out / runtime.name, ignore=shutil.ignore_patterns("python_stdlib.zip"))
    code = [_named(out, path.stem, path.read_bytes()) for path in sorted(_libraries().iterdir())]
    code.append(_named(out, "verify", _zipped(_package())))
    compiled = _compiled(runtime, code)
    code.append(_named(out, "bytecode", (compiled / "bytecode.zip").read_bytes()))
    stdlib = _named(out, "stdlib", (compiled / "stdlib.zip").read_bytes())
    chapters = _chapters(notebooks)
    archives = dict.fromkeys(code, _LIBRARIES) | {_named(out, "chapters", _zipped(chapters)): _COMPANION}
    if notebooks != OUR_BOOK / "notebooks" and any(b"recall(" in each for each in chapters.values()):
        ours = _named(out, "book", _zipped(_chapters(OUR_BOOK / "notebooks")))
        archives[ours] = f"{_LIBRARIES}/verify/bundled/notebooks"
    # The worker can count only what is fetched, and not the scripts that it imports.
    fetched = [stdlib, *archives, *(path for path in (out / runtime.name).iterdir() if path.suffix != ".mjs")]
    manifest = {
        "pyodide": runtime.name,
        "stdlib": stdlib.name,
        "archives": {path.name: folder for path, folder in archives.items()},
        "companion": _COMPANION,
        "bytes": sum(path.stat().st_size for path in fetched),
    }
    (out / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def _named(out: Path, name: str, content: bytes) -> Path:
    """By its content, so that a browser's cache never mixes two builds."""
    path = out / f"{name}-{fetching.digest(content)}.zip"
    path.write_bytes(content)
    return path


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _libraries() -> Path:
    """Each wheel with its licence, less what never runs."""

    def is_used(path: PurePosixPath) -> bool:
        unused = _UNUSED_FOLDERS.intersection(path.parts) or any(map(path.match, _UNUSED_FILES))
        return not unused or path.parts[0].endswith(".dist-info")

    def fill(folder: Path) -> None:
        for wheel in fetching.wheels().glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                names = [each.filename for each in archive.infolist() if not each.is_dir()]
                kept = {name: archive.read(name) for name in names if is_used(PurePosixPath(name))}
            (folder / f"{wheel.name.partition('-')[0]}.zip").write_bytes(_zipped(kept))

    recipe = repr((sorted(_UNUSED_FOLDERS), _UNUSED_FILES)).encode()
    return fetching.cached(f"libraries-{fetching.digest(fetching.WHEELS.read_bytes(), recipe)}", fill)


def _package() -> dict[str, bytes]:
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
    return {
        f"verify/{path.as_posix()}": (PACKAGE / path).read_bytes()
        for path in paths
        if path.parts[0] not in ("bundled", "starter")
    }


def _compiled(runtime: Path, archives: Iterable[Path]) -> Path:
    """Compiling SymPy would take most of a reader's wait. Only Pyodide's own Python can do it beforehand."""
    script, archives = _HERE / "compile.mjs", list(archives)

    def fill(folder: Path) -> None:
        command: list[str | Path] = ["node", script, runtime, _LIBRARIES, *archives]
        fetching.call("compile the engine under Pyodide", command, folder)

    key = fetching.digest(script.read_bytes(), *(path.name.encode() for path in (runtime, *archives)))
    return fetching.cached(f"bytecode-{key}", fill)


def _chapters(notebooks: Path) -> dict[str, bytes]:
    """The notebooks' code and records, the ledger's files, and the Python modules beside them."""
    found = {}
    for path in find_files(notebooks):
        name = path.relative_to(notebooks).as_posix()
        is_module = path.suffix == ".py" and not path.with_suffix(".ipynb").exists()
        if is_notebook(path.name):
            found[name] = _code_and_records(path)
        elif is_module or path.name in (ACCEPTED, RELEASED_FORMS):
            found[name] = path.read_bytes()
    return found


def _code_and_records(path: Path) -> bytes:
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    for cell in cells:
        cards = [output for output in cell["outputs"] if MIME in output.get("data", {})]
        cell["outputs"] = [output | {"data": {MIME: output["data"][MIME]}} for output in cards]
    return json.dumps({"cells": cells}).encode()
