"""A proof may name an activation, and pass it to a definition."""

import sympy as sp

from verify import Claim, Random, RandomVector, Vector, WithSlope, norm
from verify.logic.models.arithmetic import cases
from verify.neuron import Loss, activation


def test_a_named_activation_is_shown_inside_a_definition():
    w, sigma = Vector("w"), WithSlope("sigma")
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(conclusion=norm(w) >= 0)
    part.define(sigma, activation("ramp"))
    loss = Loss(w, sigma, RandomVector("x"), Random("y"))
    assert part.unfold(loss).relation.lhs == loss


def test_a_decided_condition_picks_its_case():
    assert [cases(condition, sp.S.Half, sp.S.One) for condition in (sp.true, sp.false)] == [sp.S.Half, 1]
