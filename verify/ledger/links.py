"""Other parts, as a proof uses them: by id from a stored record, or restated by hand."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from verify.ledger import assumptions, formulas
from verify.ledger.formulas import Relation
from verify.ledger.lookup import stored_part
from verify.ledger.readonly import ReadOnly
from verify.ledger.record import Record
from verify.ledger.typesetting import displayed
from verify.ledger.values import EvidenceError
from verify.logic.kernel import Term
from verify.logic.language.objects import is_plain_sympy
from verify.logic.storing import restored
from verify.logic.writing import implication, text, written


class Usable(Protocol):
    """A part of this notebook, or a stored one."""

    @property
    def id(self) -> str: ...

    @property
    def on_trust(self) -> list[Record]: ...

    @property
    def has_words(self) -> bool: ...

    def stated(self) -> tuple[list[Term], Term]: ...


class Recalled:
    """A part from another notebook, restated by hand. The link is on trust: `recall` is the checked way."""

    id = ReadOnly[str]()
    hypotheses = ReadOnly[list[Relation]]()
    conclusion = ReadOnly[Relation]()

    def __init__(self, id: str, *, hypotheses: Sequence[Relation] = (), conclusion: Relation) -> None:
        if "#" not in id:
            raise ValueError(f"{id!r} is not the id of a part, which looks like 'paper/lemma-1#name'")
        self._id = id
        self._hypotheses = formulas.relations(hypotheses)
        self._conclusion = formulas.relation(conclusion)
        for symbol in formulas.symbols_of([*self._hypotheses, self._conclusion]):
            assumptions.stated(symbol)

    def recalled(self) -> "Recalled":
        return self

    def sympy_source(self) -> str:
        if not all(map(is_plain_sympy, [*self.hypotheses, self.conclusion])):
            return f"recall({self.id!r})"
        return formulas.sympy_source(self.hypotheses, self.conclusion)

    def __repr__(self) -> str:
        return f"{self.id}: {self.conclusion}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {displayed(formulas.implication(self.hypotheses, self.conclusion))}$"


class Stored:
    """A part as its notebook has stored it. It displays its statement."""

    id = ReadOnly[str]()
    companion = ReadOnly[str | None]()

    def __init__(self, record: Record, companion: str | None) -> None:
        self._id, self._companion, self._record = record["id"], companion, record
        self._given, self._conclusion = restored(record["statement"])

    def stated(self) -> tuple[list[Term], Term]:
        return list(self._given), self._conclusion

    @property
    def conclusion(self) -> Relation:
        return written(self._conclusion)

    @property
    def has_words(self) -> bool:
        return bool(self._record["setting"] or self._record["where"])

    @property
    def on_trust(self) -> list[Record]:
        unproved = [] if self._record["grade"] == "proved" else [not_proved(self.id)]
        return [dict(item) for item in self._record["on_trust"]] + unproved

    def __repr__(self) -> str:
        return f"{self.id}: {text(self._conclusion)}"

    def _repr_latex_(self) -> str:
        stated = [each for each in self._given if each.op != "integrable"]
        return rf"$\displaystyle {displayed(implication(stated, self._conclusion))}$"


def not_proved(part_id: str) -> Record:
    return {"kind": "step", "why": "It is used, and has not been proved.", "latex": "", "part": part_id}


# The parts whose cards this process has shown, which are newer than any that their notebook has stored.
_shown: dict[str, Any] = {}


def show_to_recall(parts: Iterable[Usable]) -> None:
    _shown.update((part.id, part) for part in parts)


def recall(id: str, companion: str | PathLike[str] | None = None) -> Any:
    """A result by its id, for `Part.use`: from this companion, or else from the single-neuron book.

    `companion` is the folder of another one, relative to the notebook's own. The ledger fails if the
    statement changes afterwards.
    """
    if companion is None and id in _shown:
        return _shown[id]
    record = stored_part(id, Path.cwd(), None if companion is None else Path(companion))
    if record["verdict"] == "false-as-printed":
        raise EvidenceError(f"{record['id']} is false, so only its correction may be used")
    if record["statement"] is None:
        raise EvidenceError(
            f"{record['id']} is not stored as data: run `verify refresh` on {record['notebook'].name}"
        )
    return Stored(record, None if companion is None else Path(companion).as_posix())
