"""Finding notebooks, and reading claim records back from their stored outputs."""

import json
import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from verify.ledger.record import MIME, Record, code_hash, validate
from verify.ledger.upgrade import upgraded

PACKAGE = Path(__file__).resolve().parents[1]
# `check` sets this environment variable, since it compares no pictures.
ROUGH_FIGURES = "VERIFY_ROUGH_FIGURES"

# The ways to make nbval or nbclient pass over a cell, its output or its error.
_EVASIVE_TAG = re.compile(
    r"nbval-(skip|ignore-output|raises-exception)|pytest-validate-ignore-output|raises-exception|skip-execution"
)
# nbval ends a line wherever `str.splitlines` does.
_EVASIVE_COMMENT = re.compile(
    r"(^|[\r\v\f\x1c-\x1e\x85\u2028\u2029])\s*#+\s*"
    r"(NBVAL_(SKIP|IGNORE_OUTPUT|RAISES_EXCEPTION)|PYTEST_VALIDATE_IGNORE_OUTPUT)\b",
    re.MULTILINE,
)
_SHOWS_CARD = re.compile(r"^(verify\.)?card\(", re.MULTILINE)


@dataclass
class Notebook:
    """What a notebook has stored: its records, and why any of it cannot be trusted."""

    path: Path
    records: list[Record] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def find_notebooks(path: Path) -> list[Path]:
    """The notebook at `path`, or those below it, outside hidden, build and environment folders."""
    if path.is_file():
        return [path]
    return [each for each in find_files(path) if is_notebook(each.name)]


def find_files(path: Path) -> list[Path]:
    """The files below a folder that are not hidden, outside hidden, build and environment folders."""
    found = []
    for folder, subfolders, files in os.walk(path):
        subfolders[:] = [name for name in subfolders if not _is_foreign(Path(folder, name))]
        found += [Path(folder, name) for name in files if name[0] != "."]
    return sorted(found)


def _is_foreign(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in ("_build", "__MACOSX")
    # This package holds the starter's notebook, which is no chapter of a clone.
    hidden |= folder == PACKAGE
    return hidden or any((folder / mark).exists() for mark in ("pyvenv.cfg", "conda-meta", "searchindex.js"))


def text_of(lines: str | list[str]) -> str:
    return "".join(lines)


def describe_cell(position: int, cell: dict[str, Any]) -> str:
    """A cell as a reader finds it: counted from 1 with the text cells, and by its first line."""
    first_line = next(iter(text_of(cell["source"]).strip().splitlines()), "")
    return f"cell {position + 1} (`{first_line[:60]}`)"


def read_notebook(path: Path) -> Notebook:
    """Read the stored records. No code is run."""
    try:
        known = _read_content(path, path.read_bytes())
    except OSError as error:
        return Notebook(path, problems=[f"cannot be read: {error.strerror}"])
    return Notebook(path, list(known.records), list(known.problems))


def _read_content(path: Path, content: bytes) -> Notebook:
    """Each `recall` reads every notebook of its companion, and comparing is quicker than hashing."""
    earlier = _earlier_readings(path)
    if not earlier or earlier[0][0] != content:
        earlier[:] = [(content, _parsed(path, content))]
    return earlier[0][1]


@lru_cache(maxsize=256)
def _earlier_readings(path: Path) -> list[tuple[bytes, Notebook]]:
    return []


def _parsed(path: Path, content: bytes) -> Notebook:
    notebook = Notebook(path)
    try:
        _read_cells(notebook, json.loads(content)["cells"])
    except ValueError as error:
        notebook.problems = [f"is corrupt: it is not valid JSON ({error})"]
    except (KeyError, TypeError, AttributeError) as error:
        notebook.problems = [
            f"is corrupt: it is not a notebook of format 4 ({type(error).__name__}: {error})"
        ]
    return notebook


def _read_cells(notebook: Notebook, cells: list[dict[str, Any]]) -> None:
    code: list[str] = []
    unexecuted = []
    # Colab keeps outputs and drops counts. There a missing count says nothing, and `check` compares anyway.
    drops_counts = any(cell.get("outputs") and cell["execution_count"] is None for cell in cells)
    for position, cell in enumerate(cells):
        source = text_of(cell["source"])
        if cell["cell_type"] != "code" or not source.strip():
            continue
        code.append(source)
        where = describe_cell(position, cell)
        stored = [output for output in cell["outputs"] if MIME in output.get("data", {})]
        uncounted = cell["execution_count"] is None and not drops_counts
        if uncounted or (_SHOWS_CARD.search(source) and not cell["outputs"]):
            unexecuted.append(where)
        if _EVASIVE_COMMENT.search(source) or any(
            map(_EVASIVE_TAG.fullmatch, cell["metadata"].get("tags", []))
        ):
            notebook.problems.append(f"{where} is marked to be skipped or ignored, so it would go unchecked")
        if any(output["output_type"] == "error" for output in cell["outputs"]):
            notebook.problems.append(f"{where} stopped with an error when it was last run")
        for output in stored:
            try:
                record = validate(output["data"][MIME])
            except ValueError as error:
                notebook.problems.append(f"{where}: {error}")
                continue
            stale = output.get("metadata", {}).get("verify", {}).get("code") != code_hash(code)
            origin = {"notebook": notebook.path, "stale": stale, "stored_format": record["format"]}
            notebook.records.append(upgraded(record) | origin)
    if unexecuted:
        others = f", nor have {len(unexecuted) - 1} more cells" if unexecuted[1:] else ""
        notebook.problems.append(
            f"{unexecuted[0]} has no stored output{others}: "
            "it was never executed, or the outputs were stripped. Run `verify refresh`"
        )


def shown_path(path: Path) -> Path:
    """The path as a message gives it: relative to the working folder, when it lies below."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
