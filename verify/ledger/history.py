"""What a companion remembers of its checks: which passed, and how long each took. It holds no proof."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from verify.ledger.execution import Run
from verify.ledger.files import replace_text
from verify.ledger.fingerprints import Fingerprints
from verify.ledger.project import Project, is_installed

CACHE = ".verify-cache"


class _Entry(NamedTuple):
    passed_as: str | None
    seconds: float


class History:
    """A memory that is missing, corrupt or cannot be written only means that more is run."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._file = project.root / CACHE / "checks.json"
        self._entries = self._read()

    def longest_first(self, paths: Sequence[Path]) -> list[Path]:
        """So that no core idles at the end. Those never timed come first, the largest file first."""

        def length(path: Path) -> tuple[bool, float]:
            if entry := self._entries.get(str(path)):
                return False, entry.seconds
            return True, path.stat().st_size if path.exists() else 0

        return sorted(paths, key=length, reverse=True)

    def check(
        self, paths: Sequence[Path], run: Callable[[Sequence[Path]], list[Run]], only_changed: bool
    ) -> list[Run]:
        """Run the notebooks, or only those that did not last pass as they are now; remember the outcome."""
        before = self._fingerprints(paths)
        if only_changed:
            passed = {name: entry.passed_as for name, entry in self._entries.items()}
            paths = [path for path in paths if not before[path] or before[path] != passed.get(str(path))]
        if not paths:
            return []
        runs = run(self.longest_first(paths))
        # What was edited meanwhile may have run in either form.
        after = self._fingerprints(paths)
        self._entries = self._read()
        for path, failure, seconds in runs:
            steady = not failure and before[path] == after[path]
            self._entries[str(path)] = _Entry(before[path] if steady else None, round(seconds, 1))
        self._write()
        return runs

    def _fingerprints(self, paths: Sequence[Path]) -> dict[Path, str | None]:
        fingerprints = Fingerprints(self._project.root, self._project.ledger)
        return {path: fingerprints.of(path) for path in paths}

    def _read(self) -> dict[str, _Entry]:
        try:
            stored = json.loads(self._file.read_bytes())
            return {name: _Entry(passed, float(seconds)) for name, (passed, seconds) in stored.items()}
        except (OSError, ValueError, TypeError, AttributeError, RecursionError):
            return {}

    def _write(self) -> None:
        if is_installed(self._project.root):
            return
        with suppress(OSError):
            self._file.parent.mkdir(exist_ok=True)
            (self._file.parent / ".gitignore").write_text("*\n")
            replace_text(self._file, json.dumps(self._entries, indent=1) + "\n")
