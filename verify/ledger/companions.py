"""The stored records of a companion, and those that it borrows from other companions and from our book."""

import json
from collections.abc import Iterable
from pathlib import Path

from verify.ledger.accepted import accepted_root
from verify.ledger.grading import Ledger, statement_id, used_parts
from verify.ledger.notebooks import PACKAGE, Notebook, find_notebooks, read_notebook, shown_path
from verify.ledger.record import Record

RELEASED_FORMS = "released-forms.json"

# A wheel carries the book inside the package; a checkout has it beside the package.
OUR_BOOK = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


def names_of(record: Record) -> list[str]:
    return [record["id"], *record["aliases"]]


class Companion:
    """Notebooks that are graded together. `problems` are those of the files beside them."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.notebooks = {path: read_notebook(path) for path in dict.fromkeys(paths)}
        self.problems: list[str] = []
        roots = {path: accepted_root(path.parent) for path in self.notebooks}
        forms = {root: self._released_forms(root) for root in dict.fromkeys(roots.values())}
        # Only the companion that holds a part may say which older text stands for it.
        self.records: list[Record] = [
            record | {"released_forms": forms[roots[path]]}
            for path, notebook in self.notebooks.items()
            for record in notebook.records
        ]

    @classmethod
    def at(cls, folder: Path) -> "Companion":
        """The companion that the folder lies in: all below its nearest accepted ledger, or below itself."""
        return cls(find_notebooks(accepted_root(folder) or folder))

    @classmethod
    def our_book(cls) -> "Companion":
        return cls(find_notebooks(OUR_BOOK / "notebooks"))

    def holding(self, name: str) -> list[Record]:
        """The records with this id or alias: one, unless it is missing or a duplicate."""
        return [record for record in self.records if name in names_of(record)]

    def _released_forms(self, root: Path | None) -> dict[str, str]:
        if root is None or not (path := root / RELEASED_FORMS).exists():
            return {}
        try:
            forms = json.loads(path.read_bytes())
            if isinstance(forms, dict) and all(isinstance(text, str) for text in forms.values()):
                return forms
            cause = "it has to map the ids of parts to text"
        except (OSError, ValueError) as error:
            cause = str(error)
        self.problems.append(f"{shown_path(path)}: the released forms are corrupt ({cause})")
        return {}


class Joined:
    """A companion's `ledger`, which holds what it borrows too."""

    def __init__(self, home: Companion) -> None:
        self._companions = [home]
        self._folders: dict[Path, Companion] = {}
        self._records: list[Record] = list(home.records)
        self._held = {name: record for record in reversed(home.records) for name in names_of(record)}
        self._faults: dict[tuple[str, str], str] = {}
        self._pending = [(record, home) for record in home.records]
        while self._pending:
            self._follow(*self._pending.pop(0))
        self._borrow_from_our_book()
        self.ledger = Ledger(self._records, self._faults)

    @property
    def borrows(self) -> bool:
        return len(self._companions) > 1 or bool(self._faults)

    @property
    def notebooks(self) -> dict[Path, Notebook]:
        return {path: notebook for each in self._companions for path, notebook in each.notebooks.items()}

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(problem for each in self._companions for problem in each.problems))

    def _follow(self, record: Record, owner: Companion) -> None:
        """Borrow what the record leans on, from the companion that a recall names or from its own."""
        is_borrowed = owner is not self._companions[0]
        for part in record["parts"]:
            folders = {recall["id"]: recall["companion"] for recall in part["recalls"]}
            for used in used_parts(part):
                fault = None
                if (folder := folders.get(used)) is not None:
                    fault = self._borrow_at(statement_id(used), record["notebook"].parent / folder)
                elif is_borrowed and owner.holding(statement_id(used)):
                    fault = self._borrow(statement_id(used), owner)
                if fault:
                    self._faults[part["id"], used] = f"uses {used} from the companion {fault}"
        for name in record["paper_uses"]:
            if is_borrowed and name not in self._held and owner.holding(name):
                self._borrow(name, owner)

    def _borrow_at(self, name: str, folder: Path) -> str | None:
        if not folder.is_dir():
            return f"{shown_path(folder)}, but there is no such folder"
        folder = folder.resolve()
        if folder not in self._folders:
            self._folders[folder] = Companion.at(folder)
            self._companions.append(self._folders[folder])
        if not self._folders[folder].holding(name):
            return f"{shown_path(folder)}, which has no stored claim {name}"
        return self._borrow(name, self._folders[folder])

    def _borrow(self, name: str, lender: Companion) -> str | None:
        """A ledger has one record to an id, so a namesake must not stand in for the one that is meant."""
        record, *namesakes = lender.holding(name)
        namesakes += [self._held[each] for each in names_of(record) if each in self._held]
        if clash := next((each for each in namesakes if each["notebook"] != record["notebook"]), None):
            return f"of {shown_path(record['notebook'])}, but {shown_path(clash['notebook'])} has that id too"
        if name not in self._held:
            self._records.append(record)
            self._held |= dict.fromkeys(names_of(record), record)
            self._pending.append((record, lender))
        return None

    def _borrow_from_our_book(self) -> None:
        """All of it that clashes with nothing, if a claim leans on an id that is still missing."""
        parts = [part for record in self._records for part in record["parts"]]
        wanted = {statement_id(used) for part in parts for used in used_parts(part)}
        wanted |= {name for record in self._records for name in record["paper_uses"]}
        if not wanted <= self._held.keys():
            book = Companion.our_book()
            self._companions.append(book)
            self._records += [each for each in book.records if self._held.keys().isdisjoint(names_of(each))]
