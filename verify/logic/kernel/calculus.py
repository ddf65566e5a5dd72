"""The rules for sums, recursions and slopes."""

from collections.abc import Callable, Sequence

import sympy as sp

from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import (
    INTEGER,
    REAL,
    VECTOR,
    ZERO,
    Name,
    Refused,
    Term,
    bind,
    both,
    call,
    compare,
    implies,
    number,
    opened,
    require,
    variable,
)
from verify.logic.kernel.theorem import Theorem, _conclude, rule, shaped

_u = sp.Symbol("u", real=True)
# Each is smooth on the whole line, but for the logarithm.
_DERIVATIVES = {
    name: read(sp.Lambda(_u, derivative))
    for name, derivative in {
        "exp": sp.exp(_u),
        "log": 1 / _u,
        "sin": sp.cos(_u),
        "cos": -sp.sin(_u),
        "sinh": sp.cosh(_u),
        "cosh": sp.sinh(_u),
        "tanh": 1 / sp.cosh(_u) ** 2,
        "atan": 1 / (1 + _u**2),
        "erf": 2 * sp.exp(-(_u**2)) / sp.sqrt(sp.pi),
    }.items()
}


@rule
def last_term(total: Term) -> Theorem:
    r"""$\sum_{k=m}^{n} a_k$ is 0 if $n < m$, and otherwise $\sum_{k=m}^{n-1} a_k + a_n$."""
    summand, low, high = shaped(total, "sum")
    shorter = Term("sum", (summand, low, Term("add", (high, number(-1)))))
    empty = compare(total, "==", ZERO if total.sort == VECTOR else number(0))
    step = compare(total, "==", Term("add", (shorter, call(summand, high))))
    return _conclude(both(implies(compare(high, "<", low), empty), implies(compare(high, ">=", low), step)))


@rule
def last_step(iterate: Term) -> Theorem:
    r"""The iterate $w_n$ of $F$ from $s$ is $s$ if $n \le 0$, and otherwise $F(n - 1, w_{n-1})$."""
    step, start, count = shaped(iterate, "iterate")
    before = Term("add", (count, number(-1)))
    later = compare(iterate, "==", call(step, before, Term("iterate", (step, start, before))))
    first = implies(compare(count, "<=", number(0)), compare(iterate, "==", start))
    return _conclude(both(first, implies(compare(count, ">", number(0)), later)))


@rule
def piecewise_slope(function: Term, slope: Term, pieces: Sequence[Term], cuts: Sequence[Term]) -> Theorem:
    """A function has a given slope if increasing cuts split the line into closed intervals, on each of which
    it equals a formula that is smooth there, and inside which the slope is that formula's derivative. The
    kernel differentiates the formulas; the theorem is that these conditions suffice."""
    pieces, cuts = list(pieces), list(cuts)
    require(len(pieces) == len(cuts) + 1, lambda: Refused("there must be one more piece than there are cuts"))
    model = variable(Name("t", REAL))
    t, _ = opened(bind(model, model), function, slope, *pieces, *cuts)
    conditions = [compare(left, "<", right) for left, right in zip(cuts, cuts[1:], strict=False)]
    for index, piece in enumerate(pieces):
        ends = [(cut, ">") for cut in cuts[:index][-1:]] + [(cut, "<") for cut in cuts[index:][:1]]
        smooth: list[Term] = []
        formula = call(piece, t)
        derivative = _derivative(formula, t, smooth.append)
        closed, inside = (both(*(compare(t, op + equal, cut) for cut, op in ends)) for equal in ("=", ""))
        agrees = implies(closed, both(*smooth, compare(call(function, t), "==", formula)))
        for condition in (agrees, implies(inside, compare(call(slope, t), "==", derivative))):
            conditions.append(Term("forall", (bind(t, condition),)))
    return _conclude(implies(both(*conditions), Term("slope", (function, slope))))


def _derivative(term: Term, t: Term, demand: Callable[[Term], None]) -> Term:
    """The derivative in `t`, wherever the conditions passed to `demand` hold."""
    op, args = term.op, term.args
    if t.data not in term.free or term == t:
        return number(int(term == t))
    require(
        op in ("add", "multiply")
        or (op == "power" and t.data not in args[1].free)
        or (op == "function" and term.data in _DERIVATIVES),
        lambda: Refused(f"{term} is not known to be smooth"),
    )
    inner = [_derivative(argument, t, demand) for argument in args]
    if op == "add":
        return Term("add", tuple(inner))
    if op == "multiply":
        products = (Term("multiply", (*args[:i], inner[i], *args[i + 1 :])) for i in range(len(args)))
        return Term("add", tuple(products))
    if op == "power":
        base, exponent = args
        if not (exponent.op == "number" and exponent.sort == INTEGER and exponent.data >= 1):
            demand(compare(base, "!=" if exponent.sort == INTEGER else ">", number(0)))
        lowered = Term("power", (base, Term("add", (exponent, number(-1)))))
        return Term("multiply", (exponent, lowered, inner[0]))
    if term.data == "log":
        demand(compare(args[0], ">", number(0)))
    return Term("multiply", (call(_DERIVATIVES[term.data], args[0]), inner[0]))
