"""What a record says of a statement: as data, and what a reader needs beside its formulas."""

import re

from verify.ledger.record import Record
from verify.logic.kernel import Term, assumed
from verify.logic.kernel.terms import INTEGER, REAL, TRUTH, VECTOR, Meaning, Name
from verify.logic.statement import Statement
from verify.logic.storing import meanings, stored
from verify.logic.writing import definition, latex, name_latex, typeset

_SPACES = {REAL: r"\mathbb R", INTEGER: r"\mathbb Z", VECTOR: r"\mathbb R^d"}


def data_of(statement: Statement | None, stated: tuple[list[Term], Term] | None) -> Record:
    if statement is None or stated is None:
        return {"statement": None, "existence": [], "definitions": []}
    used = meanings([*statement.hypotheses, statement.conclusion])
    return {
        "statement": stored(*stated),
        "existence": list(map(_existence, statement.existence)),
        "definitions": list(map(_definition, used)),
    }


def domains_of(statement: Statement) -> list[str]:
    """LaTeX for what kind of object each vector and random variable is, and for what it assumes."""
    groups: dict[str, list[str]] = {}
    assumptions: list[str] = []
    for name in statement.names:
        if tail := _kind(name):
            groups.setdefault(tail, []).append(name_latex(name))
        if name.random or isinstance(name.sort, tuple):
            assumptions += map(latex, assumed(name))
    return [f"{', '.join(names)} {tail}" for tail, names in groups.items()] + assumptions


def _kind(name: Name) -> str:
    if isinstance(name.sort, tuple):
        whole = name.sort[1] == INTEGER
        return r"\text{ random}" if name.random else r"\text{ with whole values}" if whole else ""
    if name.random:
        return rf"\in {_SPACES[name.sort]} \text{{ random}}"
    return rf"\in {_SPACES[VECTOR]}" if name.sort == VECTOR else ""


def _existence(condition: Term) -> str:
    whole = {"integrable": "E", "converges": "integral"}.get(condition.op)
    return latex(Term(whole, condition.args) if whole else condition)


def _definition(meaning: Meaning) -> Record:
    body = meaning.body
    shown = latex(body)
    if body.sort == TRUTH and body.op == "and":
        rows = [line for each in body.args for line in _lines(each)]
        shown = r"\begin{aligned}" + r" \\ ".join(f"& {row}" for row in rows) + r"\end{aligned}"
    return {
        "name": meaning.name,
        "latex": typeset(definition(meaning)),
        "meaning": shown,
        "about": meaning.about,
    }


def _lines(condition: Term) -> list[str]:
    """One condition, with a new line at each inner quantifier."""
    pieces = re.split(r"(?=\\bigl\(\\(?:exists|forall))", latex(condition))
    return [r"\quad " * depth + piece for depth, piece in enumerate(pieces)]
