"""A proved witness may take an activation from its model, and argue by cases."""

import sympy as sp

from verify import Claim, WithSlope
from verify.neuron import IsReLU, activation


def test_a_case_ends_in_a_witness_with_an_activation():
    sigma, t = WithSlope("sigma"), sp.Symbol("t", real=True)
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    part = claim.part(hypotheses=[IsReLU(sigma)], conclusion=sigma(-1) > 0)
    witness = part.witness("ReLU.", values={}, given=[IsReLU(sigma)], model={sigma: activation("relu")})
    with witness.suppose(t < 0):
        witness.derive(sp.Eq(sigma(t), 0))
    witness.refute()
    assert witness.complete and part.on_trust == []
