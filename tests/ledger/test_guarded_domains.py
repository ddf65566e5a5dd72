"""Under a sum or a case, a term is defined by the sign of a symbol or by its guard, and not otherwise."""

import pytest
import sympy as sp

from verify import Claim, EvidenceError

a, k = sp.IndexedBase("a", real=True), sp.Symbol("k", integer=True)
n, c, r = sp.Symbol("n", integer=True), sp.Symbol("c", positive=True), sp.Symbol("r", real=True)


def derived(denominator, first):
    total = sp.Sum(a[k] / denominator, (k, first, n))
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(conclusion=a[0] <= a[0] ** 2 + 1)
    return part.derive(sp.Le(total, total + 1, evaluate=False))


@pytest.mark.parametrize(("denominator", "first"), [(c, 0), (k, 1)])
def test_a_sign_or_a_range_keeps_a_denominator_from_zero(denominator, first):
    assert derived(denominator, first).kind == "machine"


@pytest.mark.parametrize(("denominator", "first"), [(r, 1), (k, 0), (c - 1, 1)])
def test_a_denominator_that_may_vanish_is_refused(denominator, first, monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)
    with pytest.raises(EvidenceError, match="defined"):
        derived(denominator, first)
