"""Pyodide from npm and wheels from PyPI, by their own clients, checked against pinned hashes and cached."""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from verify.ledger.project import UsageError

PYODIDE = "314.0.8"
_INTEGRITY = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
_TARGET = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
WHEELS = Path(__file__).with_name("wheels.txt")


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in contents)).hexdigest()[:16]


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """The folder of this name in the user's cache. `fill` writes it, and it appears whole or not at all."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "verify" / "live"
    folder = cache / name
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            fill(draft)
            try:
                draft.rename(folder)
            except OSError:
                # Another build may have finished first.
                if not folder.is_dir():
                    raise
    return folder


def call(purpose: str, command: Sequence[str | Path], folder: Path) -> None:
    program = shutil.which(command[0])
    if program is None:
        raise UsageError(
            f"a live book needs Node.js and npm to {purpose}, and {command[0]} is not on the path"
        )
    done = subprocess.run(
        [program, *command[1:]], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise UsageError(f"could not {purpose}:\n{done.stderr.strip()[-2000:]}")


def pyodide() -> Path:
    def fill(folder: Path) -> None:
        call("download Pyodide", ["npm", "pack", "--ignore-scripts", f"pyodide@{PYODIDE}"], folder)
        [package] = folder.glob("*.tgz")
        if base64.b64encode(hashlib.sha512(package.read_bytes()).digest()).decode() != _INTEGRITY:
            raise UsageError(f"npm's pyodide {PYODIDE} does not have the pinned hash")
        with tarfile.open(package) as archive:
            for name in _PYODIDE_FILES:
                member = archive.extractfile(f"package/{name}")
                assert member is not None
                (folder / name).write_bytes(member.read())
        package.unlink()

    return cached(f"pyodide-{PYODIDE}", fill)


def wheels() -> Path:
    def fill(folder: Path) -> None:
        options = ("--quiet", "--no-deps", "--only-binary=:all:", "--require-hashes", *_TARGET)
        call("download the wheels", [sys.executable, "-m", "pip", "download", *options, "-r", WHEELS], folder)

    return cached(f"wheels-{digest(WHEELS.read_bytes())}", fill)
