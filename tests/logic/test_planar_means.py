"""The mean of a function of two variables whose density is known."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, RandomVector, Vector, dot, norm


def test_a_planar_density_gives_an_exact_mean():
    u, v, z = Vector("u"), Vector("v"), RandomVector("z", law="gaussian")
    mean = E(sp.Max(dot(u, z), 0) * dot(v, z) ** 2)
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(
        hypotheses=[sp.Eq(norm(u), 1), sp.Eq(norm(v), 1), sp.Eq(dot(u, v), 0)],
        conclusion=sp.Eq(mean, 1 / sp.sqrt(2 * sp.pi)),
    )
    density = part.apply("gaussian-plane", {"z": z})
    with pytest.raises(EvidenceError):
        part.derive(mean <= 0, using=[density])
    part.conclude(using=[density])
    assert part.theorem and part.on_trust == []
