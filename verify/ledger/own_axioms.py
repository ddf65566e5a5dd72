"""A user's own axiom: stated once, applied like the kernel's, and on trust."""

from collections.abc import Sequence

from verify.ledger import formulas
from verify.ledger.attacks import require_unrefuted
from verify.ledger.formulas import Relation
from verify.logic.statement import Statement, require_distinct


class Axiom:
    """A theorem from elsewhere. `Part.apply` proves its hypotheses, and counts it once as on trust."""

    def __init__(
        self, title: str, *, conclusion: Relation, hypotheses: Sequence[Relation] = (), source: str
    ) -> None:
        if not title.strip() or not source.strip():
            raise ValueError("an axiom needs a title, and the source in which a reader finds it")
        hypotheses, conclusion = formulas.relations(hypotheses), formulas.relation(conclusion)
        self.title, self.source, self.statement = title, source, Statement.of(hypotheses, conclusion)
        require_distinct(self.statement.names, [self.statement.formula])
        require_unrefuted(f"the axiom {title!r}", self.statement.given, self.statement.conclusion)
        self.latex = formulas.implication(hypotheses, conclusion)

    def __repr__(self) -> str:
        return f"Axiom({self.title!r})"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"
