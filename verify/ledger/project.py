"""A folder of notebooks, the selection that a command names in it, and its accepted ledger."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from verify.ledger.accepted import ACCEPTED, Accepted, accepted_root
from verify.ledger.companions import OUR_BOOK, Companion, Joined
from verify.ledger.grading import as_numbered, statement_id
from verify.ledger.notebooks import PACKAGE, find_notebooks, is_notebook, shown_path
from verify.ledger.record import ID_PATTERN, NAME_PATTERN, Record


def is_installed(folder: Path) -> bool:
    """Whether the folder is the copy of our book inside the package, which is never written to."""
    return folder.is_relative_to(PACKAGE / "bundled")


class UsageError(Exception):
    """The command names something that does not exist."""


class Project:
    """The notebooks that `targets` name, graded among all those under the same accepted ledger."""

    def __init__(self, targets: Sequence[str] = (), with_deps: bool = False) -> None:
        paths = [Path(target).resolve() for target in targets if Path(target).exists()]
        names = [target for target in targets if not Path(target).exists()]
        for name in names:
            if is_notebook(name) or not re.fullmatch(f"{ID_PATTERN}|{NAME_PATTERN}", statement_id(name)):
                raise UsageError(f"{name}: no such file or folder")
        paths = paths or [OUR_BOOK / "notebooks"]
        named = _notebooks_at(paths)
        roots = {accepted_root(path.parent) for path in named}
        if len(roots) > 1:
            raise UsageError(
                "these notebooks belong to different accepted ledgers: name one folder at a time"
            )
        root = roots.pop()
        self.root = root or (paths[0] if paths[0].is_dir() else paths[0].parent)
        companion = Companion((find_notebooks(root) if root else []) + named)
        self.notebooks = companion.notebooks
        self._joined = Joined(companion)
        self.ledger = self._joined.ledger
        chosen = [self.statement(name)["notebook"] for name in names] or named
        if with_deps:
            needed = [name for each in self._statements_in(chosen) for name in self.ledger.rests_on(each)]
            chosen = chosen + [self.ledger.statements[name]["notebook"] for name in needed]
        self.selected: list[Path] = sorted(set(chosen))

    @property
    def statements(self) -> list[Record]:
        return self._statements_in(self.selected)

    def statement(self, name: str) -> Record:
        return self.ledger.named(statement_id(self.full_id(name)))

    def full_id(self, name: str) -> str:
        """The id or alias that is meant: the paper may be left out, as in `lemma-40`, and the kind too."""
        start, mark, case = name.partition("#")
        known = self.ledger.names()
        if "/" in start:
            found = [start] if start in known else []
        else:
            found = [each for each in known if start.casefold() in _short_forms(each)]
            # One's own claim comes before a namesake that is only borrowed.
            found = [each for each in found if self.ledger.named(each)["notebook"] in self.notebooks] or found
        if len(found) > 1:
            raise UsageError(f"{name} is ambiguous: name one of {', '.join(found)}")
        if not found:
            spelt = {each: each if "/" in start else each.partition("/")[2] for each in known}
            close = difflib.get_close_matches(start, set(spelt.values()), n=3)
            hints = [each for match in close for each in known if spelt[each] == match]
            if not hints and "/" not in start:
                raise UsageError(f"{name}: no such file or folder, and no such claim")
            hint = f"; did you mean {', '.join(hints)}?" if hints else ""
            raise UsageError(f"{name}: no such claim, file or folder{hint}")
        parts = as_numbered(self.ledger.named(found[0]), found[0])["parts"]
        cases = [part["id"].partition("#")[2] for part in parts]
        if mark and case not in cases:
            raise UsageError(f"{name}: no such claim; {found[0]} has the parts #{', #'.join(cases)}")
        return found[0] + mark + case

    def problems(self) -> list[str]:
        """Why the selected records, or those that they rest on, cannot be trusted."""
        needed = {name for statement in self.statements for name in self.ledger.rests_on(statement)}
        relevant = {*self.selected, *(self.ledger.statements[name]["notebook"] for name in needed)}
        notebooks = self._joined.notebooks
        found = [(path, problem) for path, notebook in notebooks.items() for problem in notebook.problems]
        found += [(record["notebook"], problem) for record, problem in self.ledger.problems]
        # Nothing here reruns another companion's notebook, so its code has to be that of its record.
        borrowed = (self.ledger.statements[name] for name in sorted(needed))
        found += [
            (each["notebook"], f"{each['id']} is used here, and its code has changed since it was stored")
            for each in borrowed
            if each["stale"] and not each["notebook"].is_relative_to(self.root)
        ]
        shown = [f"{shown_path(path)}: {problem}" for path, problem in found if path in relevant]
        return self._joined.problems + shown

    def departures(self) -> list[str]:
        """Where the selection differs from the accepted ledger, if the folder has one."""
        path = self.root / ACCEPTED
        if not path.exists():
            return []
        try:
            accepted = Accepted.read(path)
        except ValueError as error:
            return [f"{shown_path(path)}: {error}"]
        current = (Accepted() if self._is_whole else accepted).updated(self.statements)
        found = []
        for name, departure in accepted.departures(current):
            owner = self.ledger.find(statement_id(name))
            found.append(f"{shown_path(owner['notebook'] if owner else path)}: {name} {departure}")
        return found

    def accept(self) -> Path:
        """Make the selection's verdicts, grades and counts of steps on trust the accepted ones."""
        path = self.root / ACCEPTED
        try:
            kept = Accepted() if self._is_whole or not path.exists() else Accepted.read(path)
        except ValueError as error:
            raise UsageError(
                f"{shown_path(path)}: {error}; accepting the whole folder rewrites it"
            ) from error
        kept.updated(self.statements).write(path)
        return path

    @property
    def _is_whole(self) -> bool:
        return set(self.selected) >= set(self.notebooks)

    def _statements_in(self, paths: Sequence[Path]) -> list[Record]:
        return [statement for statement in self.ledger.statements.values() if statement["notebook"] in paths]


def _short_forms(name: str) -> set[str]:
    short = name.partition("/")[2].casefold()
    return {short, *re.findall(r"-([^-]*\d[^-]*)$", short)}


def _notebooks_at(paths: Sequence[Path]) -> list[Path]:
    found = []
    for path in paths:
        if path.is_file() and not is_notebook(path.name):
            raise UsageError(f"{shown_path(path)}: not a notebook (.ipynb)")
        if not (below := find_notebooks(path)):
            raise UsageError(f"{shown_path(path)}: no notebooks here")
        found += below
    return found
