"""The axiom on an orthogonal image of a pair is true in models, and false without its hypotheses."""

import pytest
import sympy as sp

from verify import Disk, Gaussian, Random
from verify.logic import kernel as k
from verify.logic.kernel.terms import both, call, number
from verify.logic.models import Model

from .judging import assert_each_is_needed

X, Y, U, V, S, T = map(Random, "XYUVST")
a, b, c, h, g, p, q, s, t = sp.symbols("a b c h g p q s t", real=True)
FIFTH = sp.Rational(1, 5)
TURN, MIRROR = (3 * FIFTH, 4 * FIFTH, -4 * FIFTH, 3 * FIFTH), (0, 1, 1, 0)
STATED = k.axioms()["rotation"]


def bell(point, mean=0):
    return sp.exp(-((point - mean) ** 2) / 2) / sp.sqrt(2 * sp.pi)


def shifted(matrix, centre=(1, 0)):
    """A normal pair off the origin, so that a matrix and its transpose give different laws."""
    density = sp.Lambda((s, t), bell(s, centre[0]) * bell(t, centre[1]))
    rows = sp.Matrix(2, 2, matrix)
    return dict(zip((a, b, c, h), matrix, strict=True)) | {
        (S, T): Gaussian(s, t),
        **{X: S + centre[0], Y: T + centre[1], p: density},
        **dict(zip((U, V), rows * sp.Matrix([X, Y]), strict=True)),
        q: sp.Lambda((s, t), density(*(rows.T * sp.Matrix([s, t])))),
        g: sp.Lambda(s, bell(s, (rows * sp.Matrix(centre))[0])),
    }


@pytest.mark.parametrize("matrix", [TURN, MIRROR])
def test_it_is_true_with_every_condition_met(matrix):
    model, (pair, marginal) = Model(shifted(matrix), junk=-1), STATED.conclusion.args
    sections, single = marginal.args
    points = [call(sections.args[0], number(point)) for point in (-1, 0, 2)]
    assert [model.truth(each) for each in (both(*STATED.hypotheses), pair, single, *points)] == [True] * 6


def test_it_is_true_of_a_density_with_a_jump():
    disc = sp.Lambda((s, t), Disk(s, t).density)
    model = Model(shifted(TURN, (0, 0)) | {(S, T): Disk(s, t), p: disc, q: disc})
    assert [model.truth(each) for each in (*STATED.hypotheses, STATED.conclusion.args[0])] == [True] * 8


def test_the_other_marginal_is_not_claimed():
    model = Model(shifted(TURN) | {g: sp.Lambda(s, bell(s, TURN[2]))})
    sections, single = STATED.conclusion.args[1].args
    assert [model.truth(each) for each in (call(sections.args[0], number(1)), single)] == [False, False]


def test_a_section_that_diverges_gives_no_marginal():
    """On the null set s = 0 the integral has the value of junk, which is negative and so no density's."""
    spiked, marginal = (
        sp.Piecewise((at, sp.Eq(s, 0)), (off, True)) for at, off in ((1, bell(s) * bell(t)), (-1, bell(s)))
    )
    model = Model({q: sp.Lambda((s, t), spiked), g: sp.Lambda(s, marginal)}, junk=-1)
    section = call(STATED.conclusion.args[1].args[0].args[0], number(0))
    assert {each.op: model.truth(each) for each in section.args} == {"converges": False, "compare": True}


def test_it_is_false_without_any_one_hypothesis():
    plain = shifted((1, 0, 0, 1))
    skewed = [shifted(matrix) for matrix in ((0, 0, 0, 1), (1, 0, 0, 0), (1, 0, 1, 0))]
    wrong = [plain | {U: 0}, plain | {V: 0}, plain | {q: sp.Lambda((s, t), 0)}]
    assert_each_is_needed(STATED, [plain | {X: 0}, *skewed, *wrong])
