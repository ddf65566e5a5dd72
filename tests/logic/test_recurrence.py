"""The step of a recursion is stated at the iterate before it, as a writer spells that."""

import sympy as sp

from verify import Vector, WithSlope
from verify.logic.kernel import read
from verify.logic.kernel.terms import subterms
from verify.logic.tactics.prover import Prover
from verify.logic.tactics.rewriting import recurrence
from verify.neuron import EmpiricalDescent


def test_the_step_to_t_plus_one_starts_from_t():
    t, Y = sp.Symbol("t", integer=True), sp.IndexedBase("Y", real=True)
    now, after = (read(EmpiricalDescent(k, WithSlope("sigma"), Vector("X"), Y, 3, 1)) for k in (t, t + 1))
    step = recurrence(Prover([]), after).conclusion
    assert {each for each in subterms(step) if each.op == "defined" and each.data == now.data} == {now, after}
