"""What "with probability at least p" says of a statement that need not be a measurable event."""

import sympy as sp

from verify.logic.kernel import read
from verify.logic.language import AlmostSurely, Definition, Exists, Prob, Random
from verify.logic.language.objects import Event

_p, _A, _B = sp.Symbol("p", real=True), Event("A"), Random("B")

WithProbability = Definition(
    "WithProbability",
    [_p, _A],
    Exists(_B, (Prob(_B > 0) <= 1 - _p) & AlmostSurely(sp.Implies(_B <= 0, _A))),
    r"\text{w.p. at least } #1\colon \left(#2\right)",
    "With probability at least p: the statement holds outside an event of probability at most 1 − p.",
)
LIKELY = read(WithProbability(_p, _A)).data
