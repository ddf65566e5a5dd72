"""A statement of a paper: its source, its parts and what is noted beside them."""

import re
from collections.abc import Sequence
from typing import Any

import sympy as sp

from verify.ledger.consistency import require_consistent
from verify.ledger.formulas import Relation
from verify.ledger.links import Recalled
from verify.ledger.part import Part
from verify.ledger.record import FORMAT, ID_PATTERN, NAME_PATTERN, SOURCES, Record, without_printed_part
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
        own_question: bool = False,
    ) -> None:
        # Within one paper, its name may be left out.
        aliases, paper_uses = (
            [name if "/" in name else f"{id.partition('/')[0]}/{name}" for name in _listed(names)]
            for names in (aliases, paper_uses)
        )
        for name in (id, *aliases, *paper_uses):
            if not re.fullmatch(ID_PATTERN, name):
                raise ValueError(
                    f"{name!r} is not an id: write 'paper/lemma-1', in letters, digits, '.' and '-'"
                )
        if source not in SOURCES:
            raise ValueError(f"the source is one of {', '.join(SOURCES)}, not {source!r}")
        self.id, self.title, self.source, self.page = id, title, source, page
        self.aliases, self.paper_uses = list(aliases), list(paper_uses)
        self.own_question = bool(own_question)
        self.parts: dict[str, Part] = {}
        self._places: dict[str, Record] = {}
        self._misprints: list[dict[str, Any]] = []
        self._constants: dict[str, dict[str, str | None]] = {}

    def __repr__(self) -> str:
        return f"Claim({self.id!r}, {self.title!r})"

    def part(
        self,
        name: str = "1",
        hypotheses: Sequence[Relation] = (),
        conclusion: Relation | None = None,
        *,
        under: Sequence[str] | None = None,
        page: int | str | None = None,
        displayed: bool = False,
        **statement: Any,
    ) -> Part:
        """One case of the statement as printed. The other keywords are those of `Part`.

        It is printed `under` some of the claim's numbers, by default all, and on the claim's page or on
        `page`. `displayed` says of a reconstructed statement that the source does display this bound.
        """
        place = self._under(under)
        if page is not None:
            if not isinstance(page, int | str):
                raise TypeError(f"a page is a number, or a place such as 'Appendix B', not {page!r}")
            place["page"] = page
        if displayed:
            if self.source != "reconstructed" or self.own_question:
                raise ValueError("`displayed` is for a part of a reconstructed statement of the paper's")
            place["displayed"] = True
        return self._add(name, "printed", hypotheses, conclusion, statement, place)

    def correction(
        self,
        name: str = "corrected",
        hypotheses: Sequence[Relation] = (),
        conclusion: Relation | None = None,
        *,
        under: Sequence[str] | None = None,
        **statement: Any,
    ) -> Part:
        """What to cite in place of a false or open part."""
        return self._add(name, "correction", hypotheses, conclusion, statement, self._under(under))

    def supplement(
        self,
        name: str,
        hypotheses: Sequence[Relation] = (),
        conclusion: Relation | None = None,
        *,
        under: Sequence[str] | None = None,
        **statement: Any,
    ) -> Part:
        """A result that the paper does not state: a sharper form, or a lemma for the proof."""
        return self._add(name, "supplement", hypotheses, conclusion, statement, self._under(under))

    def misprint(self, printed: str, read: str, page: int | str) -> None:
        """A slip that changes no verdict."""
        if (slip := {"printed": printed, "read": read, "page": page}) not in self._misprints:
            self._misprints.append(slip)

    def constant(self, name: str, *, printed: Any = None, proved: Any = None, sharp: Any = None) -> None:
        """A row of the table of constants. Each entry is a SymPy expression."""
        entries = {"printed": printed, "proved": proved, "sharp": sharp}
        self._constants[name] = {
            key: None if value is None else sp.latex(sp.sympify(value, strict=True))
            for key, value in entries.items()
        }

    def record(self) -> dict[str, Any]:
        """The JSON record, with verdicts and local grades computed from the evidence."""
        parts = [part.record() | self._places[name] for name, part in self.parts.items()]
        require_consistent(self.parts.values(), parts)
        if not any(part["role"] == "printed" for part in parts):
            raise EvidenceError(f"{self.id} has no printed part")
        for part in parts:
            if part["verdict"] == "false-as-printed" and part["role"] != "printed":
                raise EvidenceError(f"{part['id']} is your own statement, and it is refuted")
        record = {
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
        if bare := without_printed_part(record):
            raise EvidenceError(f"{self.id} has no printed part under {bare[0]}, which so has no verdict")
        return record | ({"own_question": True} if self.own_question else {})

    def _under(self, under: Sequence[str] | None) -> Record:
        if under is None:
            return {}
        names = [self.id, *self.aliases]
        if isinstance(under, str) or not under or any(name not in names for name in under):
            raise ValueError(f"`under` is a list of some of {', '.join(names)}, not {under!r}")
        return {"under": [name for name in names if name in under]}

    def _add(
        self,
        name: str,
        role: str,
        hypotheses: Sequence[Relation],
        conclusion: Relation | None,
        options: Record,
        place: Record,
    ) -> Part:
        if not re.fullmatch(NAME_PATTERN, str(name)):
            raise ValueError(f"{name!r} is not a part's name: use letters, digits, '.' and '-'")
        if conclusion is None:
            raise TypeError(f"{self.id}#{name} needs a `conclusion`")
        part = Part(f"{self.id}#{name}", role, hypotheses=hypotheses, conclusion=conclusion, **options)
        earlier = self.parts.get(str(name))
        # Rerunning a cell restates its part; a different statement under the same name would hide one.
        if earlier and (earlier.role, earlier.conclusion, earlier.hypotheses) != (
            role,
            part.conclusion,
            part.hypotheses,
        ):
            raise ValueError(f"{part.id} already names another statement; to change it, make the Claim again")
        self.parts[str(name)], self._places[str(name)] = part, place
        return part


def _listed(names: Sequence[str]) -> Sequence[str]:
    if isinstance(names, str):
        raise ValueError(f"{names!r} is not a list of ids: write [{names!r}]")
    return names
