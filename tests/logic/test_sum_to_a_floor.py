"""A sum may end at a function of numbers."""

import sympy as sp

from verify import Claim


def test_a_comparison_adds_up_to_a_floor():
    k, t, a = sp.Symbol("k", integer=True), sp.Symbol("t", positive=True), sp.IndexedBase("a", real=True)
    span = (k, 1, sp.floor(t))
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    part = claim.part(conclusion=2 * sp.Sum(a[k], span) <= sp.Sum(a[k] ** 2, span) + t)
    part.conclude(using=[part.add_up(2 * a[k] <= a[k] ** 2 + 1, span)])
    assert part.theorem
