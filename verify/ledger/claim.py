"""A statement of a paper: its source, its parts and what is noted beside them."""

import re
from collections.abc import Sequence
from typing import Any

import sympy as sp

from verify.ledger.consistency import require_consistent
from verify.ledger.links import Recalled
from verify.ledger.part import Part
from verify.ledger.record import FORMAT, ID_PATTERN, NAME_PATTERN, SOURCES
from verify.ledger.values import EvidenceError

__all__ = ["Claim", "Recalled"]


class Claim:
    """A statement under its id, such as `dktz22/lemma-40`. `card(claim)` displays and stores it."""

    def __init__(
        self,
        id: str,
        title: str,
        *,
        source: str,
        page: int | str,
        aliases: Sequence[str] = (),
        paper_uses: Sequence[str] = (),
    ) -> None:
        for name in (id, *aliases, *paper_uses):
            if not re.fullmatch(ID_PATTERN, name):
                raise ValueError(
                    f"{name!r} is not an id: write 'paper/lemma-1', in letters, digits, '.' and '-'"
                )
        if source not in SOURCES:
            raise ValueError(f"the source is one of {', '.join(SOURCES)}, not {source!r}")
        self.id, self.title, self.source, self.page = id, title, source, page
        self.aliases, self.paper_uses = list(aliases), list(paper_uses)
        self.parts: dict[str, Part] = {}
        self._misprints: list[dict[str, Any]] = []
        self._constants: dict[str, dict[str, str | None]] = {}

    def __repr__(self) -> str:
        return f"Claim({self.id!r}, {self.title!r})"

    def part(self, name: str = "1", **statement: Any) -> Part:
        """One case of the statement as printed. The keywords are those of `Part`."""
        return self._add(name, "printed", statement)

    def correction(self, name: str = "corrected", **statement: Any) -> Part:
        """What to cite in place of a false or open part."""
        return self._add(name, "correction", statement)

    def supplement(self, name: str, **statement: Any) -> Part:
        """A result that the paper does not state: a sharper form, or a lemma for the proof."""
        return self._add(name, "supplement", statement)

    def misprint(self, printed: str, read: str, page: int | str) -> None:
        """A slip that changes no verdict."""
        self._misprints.append({"printed": printed, "read": read, "page": page})

    def constant(self, name: str, *, printed: Any = None, proved: Any = None, sharp: Any = None) -> None:
        """A row of the table of constants. Each entry is a SymPy expression."""
        entries = {"printed": printed, "proved": proved, "sharp": sharp}
        self._constants[name] = {
            key: None if value is None else sp.latex(sp.sympify(value, strict=True))
            for key, value in entries.items()
        }

    def record(self) -> dict[str, Any]:
        """The JSON record, with verdicts and local grades computed from the evidence."""
        parts = [part.record() for part in self.parts.values()]
        require_consistent(self.parts.values(), parts)
        if not any(part["role"] == "printed" for part in parts):
            raise EvidenceError(f"{self.id} has no printed part")
        for part in parts:
            if part["verdict"] != "false-as-printed":
                continue
            if part["role"] != "printed":
                raise EvidenceError(f"{part['id']} is your own statement, and it is refuted")
            if not any(other["role"] == "correction" for other in parts):
                raise EvidenceError(f"{part['id']} is false, so {self.id} needs a correction")
        return {
            "format": FORMAT,
            "id": self.id,
            "title": self.title,
            "source": self.source,
            "page": self.page,
            "aliases": self.aliases,
            "paper_uses": self.paper_uses,
            "misprints": self._misprints,
            "constants": [{"name": name, **entries} for name, entries in self._constants.items()],
            "parts": parts,
        }

    def _add(self, name: str, role: str, statement: dict[str, Any]) -> Part:
        if not re.fullmatch(NAME_PATTERN, str(name)):
            raise ValueError(f"{name!r} is not a part's name: use letters, digits, '.' and '-'")
        part = Part(f"{self.id}#{name}", role, **statement)
        earlier = self.parts.get(str(name))
        # Rerunning a cell restates its part; a different statement under the same name would hide one.
        if earlier and (earlier.role, earlier.conclusion, earlier.hypotheses) != (
            role,
            part.conclusion,
            part.hypotheses,
        ):
            raise ValueError(f"{part.id} already names another statement; to change it, make the Claim again")
        self.parts[str(name)] = part
        return part
