"""The rule that says on which examples a random term depends."""

from verify.logic.kernel.terms import (
    INTEGER,
    Term,
    bind,
    both,
    call,
    compare,
    implies,
    number,
    opened,
    takes_whole,
    unfolded,
)
from verify.logic.kernel.theorem import Theorem, _conclude, rule, shaped


@rule
def composed(statement: Term) -> Theorem:
    """Example i is determined by the examples m to n if m ≤ i ≤ n. Any other term is determined by them if
    each random variable in it is. Of a random sequence, only the entries count that a sum, a recursion or a
    guarded quantifier reaches. No index may be random."""
    term, *examples = shaped(statement, "determined")
    if term.random and term.op == "apply" and _is_entry(term):
        index, (points, labels, first, last) = term.args[1], examples
        if term in (call(points, index), call(labels, index)):
            return _conclude(
                implies(both(compare(first, "<=", index), compare(index, "<=", last)), statement)
            )

    def under(guards: list[Term], conditions: list[Term]) -> list[Term]:
        fixed = [guard for guard in guards if not guard.random]
        return [implies(both(*fixed), each) for each in conditions] if fixed else conditions

    def within(function: Term, *ends: Term) -> list[Term]:
        bound, body = opened(function, statement, *ends)
        guards = [compare(bound, op, end) for op, end in zip((">=", "<="), ends, strict=False)]
        return [Term("forall", (bind(bound, each),)) for each in under(guards, needs(body))]

    def needs(part: Term) -> list[Term]:
        op, args = part.op, part.args
        if not part.random:
            return []
        if _is_entry(part):
            return [Term("determined", (part, *examples))]
        if op == "lambda":
            return within(part)
        if op == "defined" and part.data.body.random:
            return needs(unfolded(part))
        if op in ("sum", "iterate") and args[0].op == "lambda":
            ends = args[1:] if op == "sum" else (number(0), Term("add", (args[2], number(-1))))
            return [*within(args[0], *ends), *needs(args[1]), *needs(args[2])]
        whole = takes_whole(op, part.data, args)
        found = [each for a, taken in zip(args, whole, strict=True) if not taken for each in needs(a)]
        return under(list(args if op == "and" else args[:1] if op == "implies" else ()), found)

    return _conclude(implies(both(*needs(term)), statement))


def _is_entry(term: Term) -> bool:
    """Whether it is a variable, or an entry of a sequence at a fixed index."""
    if term.op == "apply" and term.args[0].sort[0] == INTEGER and not term.args[1].random:
        return _is_entry(term.args[0])
    return term.op == "var"
