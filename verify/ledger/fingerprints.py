"""A hash of all that a notebook's check depends on, for `verify check --changed`."""

import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from verify.ledger.accepted import ACCEPTED
from verify.ledger.grading import Ledger, statement_id
from verify.ledger.notebooks import PACKAGE, find_files, is_notebook, text_of
from verify.ledger.record import ID_PATTERN, Record

# A recall or a use by id, with the id if that is written out.
_RECALL = re.compile(rf"""\b(?:recall|Recalled|use(?=\(\s*f?["']))\(\s*(?:["']({ID_PATTERN})[#"'])?""")
# A user of a part sees nothing of how it was shown.
_EVIDENCE = ("steps", "instances", "witnesses", "controls", "faults")


def _hashed(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _as_used(statement: Record) -> list[Record]:
    return [{key: part[key] for key in part if key not in _EVIDENCE} for part in statement["parts"]]


def _installation() -> str:
    """This package's code, the interpreter, and the version of each library."""
    sources = {str(path.relative_to(PACKAGE)): _file_hash(path) for path in PACKAGE.rglob("*.py")}
    libraries = set()
    for folder in sys.path:
        with suppress(OSError):
            libraries |= {name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info"))}
    return _hashed([sources, sys.version, sorted(libraries)])


class Fingerprints:
    """Of the notebooks below `root`, whose results are joined in `ledger`."""

    def __init__(self, root: Path, ledger: Ledger) -> None:
        self._root, self._ledger = root, ledger
        self._installation = _installation()

    def of(self, path: Path) -> str | None:
        """None if what it depends on is not known, so that it always has to run."""
        try:
            cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
            sources = [text_of(cell["source"]) for cell in cells]
            outputs = [[each | {"execution_count": None} for each in cell["outputs"]] for cell in cells]
            code = "\n".join([*sources, *self._modules.values()])
            named = {str(each): _file_hash(each) for each in self._other_files if each.name in code}
        except (OSError, ValueError, LookupError, TypeError):
            return None
        if (used := self._used(path, code)) is None:
            return None
        return _hashed([self._installation, sources, outputs, self._modules, named, used])

    def _used(self, path: Path, code: str) -> dict[str, list[Record]] | None:
        """The results that its records use, and those that it only recalls to look at."""
        statements = self._ledger.statements.values()
        names = set(_RECALL.findall(code))
        if "" in names:
            # The code computes an id, which may be any.
            names = {*names, *self._ledger.names()} - {""}
        names |= {statement_id(used) for own in statements if own["notebook"] == path for used in own["uses"]}
        found = {}
        for name in names:
            if (statement := self._ledger.find(name)) is None:
                return None
            found[name] = _as_used(statement)
        return found

    @cached_property
    def _other_files(self) -> list[Path]:
        """All but the notebooks, their twins in text, and the accepted ledger."""
        files = find_files(self._root)
        twins = {path.with_suffix(".py") for path in files if is_notebook(path.name)}
        return [
            path for path in files if not (is_notebook(path.name) or path in twins or path.name == ACCEPTED)
        ]

    @cached_property
    def _modules(self) -> dict[str, str]:
        modules = (path for path in self._other_files if path.suffix == ".py")
        return {str(path): path.read_text(encoding="utf-8", errors="replace") for path in modules}
