"""Verdicts and grades follow from the evidence, and bad evidence is refused."""

import pytest
import sympy as sp

from verify import Claim, EvidenceError, Gaussian, Measured, Recalled, expect
from verify.ledger.part import OutsideHypotheses

a, M, C, n = sp.symbols("a M C n", positive=True)
x, t = sp.symbols("x t", real=True)
HALF = sp.S.Half


def part(conclusion=M <= a, **statement):
    return Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(conclusion=conclusion, **statement)


def judged(part):
    record = part.record()
    return record["verdict"], record["grade"]


def proved(**statement):
    bound = part(**statement)
    bound.cite("cauchy-schwarz", M**2 <= a**2, "Applied to |aX| and 1.")
    bound.conclude()
    bound.instance("Gaussian", {a: 1, M: expect(sp.Abs(x), Gaussian(x))})
    bound.control("Halved", conclusion=M <= a / 2)
    return bound


def test_machine_and_cited_steps_prove():
    assert judged(proved()) == ("holds", "proved")


def test_one_prose_step_leaves_only_the_instances():
    bound = proved()
    bound.argue("By symmetry.")
    assert judged(bound) == ("holds", "certified")


def test_a_measurement_earns_tested_and_is_not_stored():
    bound = part()
    bound.instance("Simulated", {a: 1, M: Measured(0.79123, 0.01)})
    bound.control("Halved", conclusion=M <= a / 2)
    assert judged(bound) == ("holds", "tested")
    assert "791" not in str(bound.record())


def test_a_failing_step_marks_the_repair():
    bound = proved()
    with pytest.raises(EvidenceError, match="not shown to fail"):
        bound.faulty_step(sp.Eq((x + t) ** 2, x**2 + t**2), "Cross term", 3, at={x: 1, t: 0})
    bound.faulty_step(sp.Eq((x + t) ** 2, x**2 + t**2), "Cross term", 3, at={x: 1, t: -1})
    assert judged(bound) == ("holds-after-repair", "proved")


def test_a_conclusion_that_does_not_follow_is_refused():
    bound = part()
    bound.cite("cauchy-schwarz", M <= 2 * a, "Too weak.")
    with pytest.raises(EvidenceError, match="does not follow"):
        bound.conclude()


def test_contradictory_facts_prove_nothing():
    bound = part(hypotheses=[a > 2])
    bound.cite("jensen", a < 1, "Wrongly.")
    with pytest.raises(EvidenceError, match="contradictory"):
        bound.conclude()


def test_an_instance_tests_cited_facts_even_later_ones():
    bound = proved()
    bound.cite("jensen", M <= a / 10, "Wrongly.")
    with pytest.raises(EvidenceError, match="is false at"):
        bound.record()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({a: 2, M: 1}, "hypothesis .* is false"),
        ({a: HALF, M: 1}, "is false"),
        ({a: 1, M: Measured(1, 0.1)}, "undecided"),
        ({a: 1}, "needs values for M"),
        ({a: 1, M: -1}, "assumption"),
    ],
)
def test_an_instance_must_meet_the_statement(values, cause):
    with pytest.raises(EvidenceError, match=cause):
        part(hypotheses=[a <= 1]).instance("Bad", values)


def test_floats_and_python_comparisons_are_refused():
    with pytest.raises(TypeError, match="Measured"):
        part().instance("Float", {a: 1, M: 0.5})
    with pytest.raises(TypeError, match="sp.Eq"):
        part(conclusion=M == a)


def test_a_part_needs_an_instance_and_a_control_that_fails():
    bound = part()
    with pytest.raises(EvidenceError, match="needs an instance"):
        bound.record()
    bound.instance("Exact", {a: 1, M: HALF})
    with pytest.raises(EvidenceError, match="no control"):
        bound.record()
    with pytest.raises(EvidenceError, match="was not rejected"):
        bound.control("Still true", conclusion=M <= 2 * a)
    with pytest.raises(ValueError, match="no mutation"):
        bound.control("Unrelated", conclusion=x > 1)


def test_dropping_a_hypothesis_is_a_control():
    bound = part(conclusion=a**2 <= a, hypotheses=[a <= 1])
    bound.conclude()
    assert "is false at an instance" in bound.control("Large a", drop=a <= 1, at={a: 2}).latex
    assert "does not follow" in bound.control("Large a", drop=a <= 1).latex


def test_a_witness_must_meet_every_hypothesis_and_break_the_conclusion():
    bound = part(hypotheses=[a <= 1], setting=["X is centred."])
    with pytest.raises(EvidenceError, match="one reason for each"):
        bound.witness("No reason", values={a: 1, M: 2})
    for values in ({a: 2, M: 3}, {a: 1, M: 1}, {a: -1, M: 2}, {a: 1}):
        with pytest.raises(EvidenceError):
            bound.witness("Bad", values=values, meets=["It is."]).refute()
        with pytest.raises(EvidenceError, match="has not succeeded"):
            bound.record()
    bound.witness("Good", values={a: 1, M: 2}, meets=["It is."]).refute()
    with pytest.raises(EvidenceError, match="does not satisfy"):
        bound.control("Also refuted", conclusion=M <= 3 * a / 2)
    bound.control("Weakened", conclusion=M <= 2 * a)
    assert judged(bound) == ("false-as-printed", "proved")


def test_an_unspecified_constant_is_refuted_only_by_a_family():
    bound = part(conclusion=M <= C * a, constants=[C])
    with pytest.raises(EvidenceError, match="every value of C"):
        bound.witness("Fixed", values={C: 1, a: 1, M: 2})
    with pytest.raises(EvidenceError, match="does not follow"):
        bound.witness("One point", values={a: 1, M: 10**9}).refute()
    assert bound.witness("Family", values={a: C + 1, M: a**2}).refute().relation == (M > C * a)


def test_a_definition_cannot_smuggle_in_an_assumption():
    bound = part(conclusion=M <= C * a, constants=[C])
    with pytest.raises(EvidenceError, match="already in use"):
        bound.define(M, a)
    with pytest.raises(EvidenceError, match="universal"):
        bound.define(C, M / a)
    with pytest.raises(EvidenceError, match="does not follow"):
        bound.define(n, a - 1)
    bound.define(C, 3)
    assert bound.recalled().conclusion == (M <= 3 * a)


def test_use_proves_the_hypotheses_of_the_other_part():
    other = Recalled("demo/lemma-0#1", hypotheses=[a <= 1], conclusion=M <= a)
    bound = part(conclusion=M <= n, hypotheses=[n <= 2])
    for at in ({a: n}, {a: n - 1}):
        with pytest.raises(EvidenceError, match="does not follow"):
            bound.use(other, at)
    assert bound.use(other, {a: n}, when=n <= 1).relation == sp.Implies(n <= 1, M <= n)
    with pytest.raises(EvidenceError, match="does not follow"):
        bound.conclude()
    assert bound.use(other, {a: n / 2}).uses == ("demo/lemma-0#1",)
    bound.conclude()


def test_using_takes_only_established_facts():
    bound = part()
    conditional = bound.check(M <= a, given=[M <= a / 2])
    with pytest.raises(EvidenceError, match="is not one"):
        bound.conclude(using=[conditional])


def test_an_exact_integral_is_compared_with_quadrature():
    bound = part()
    step = bound.integral(M, sp.Integral(sp.exp(-t / a), (t, 0, sp.oo)), at=[{a: 3}])
    assert step.relation == sp.Eq(M, a)
    with pytest.raises(EvidenceError, match="quadrature gives"):
        bound.integral(n, sp.Integral(sp.Max(sp.cos(t), 0) ** 2, (t, -sp.pi, sp.pi)))


def test_a_name_is_for_one_statement():
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    claim.part(conclusion=a**2 <= a)
    with pytest.raises(ValueError, match="another statement"):
        claim.part(conclusion=a**2 <= 2 * a)


def test_require_names_the_hypothesis():
    bound = part(hypotheses=[a <= 1])
    bound.require({a: 0.5})
    for value, hypothesis in ((1.5, "a <= 1"), (-1, "a > 0")):
        with pytest.raises(OutsideHypotheses, match=hypothesis):
            bound.require({a: value})


def test_the_printed_source_restates_the_part():
    norm, rate = sp.Symbol(r"\|q\|_w", nonnegative=True), sp.Symbol("lambda", positive=True)
    steps = sp.Symbol("E", integer=True, positive=True)
    conclusion = sp.Implies(
        norm > HALF, sp.Max(norm, sp.E) <= rate ** sp.Rational(3, 2) / sp.sqrt(steps) + sp.pi
    )
    source = Recalled("demo/a#1", hypotheses=[rate >= HALF], conclusion=conclusion).sympy_source()
    scope = {"sp": sp}
    exec(source, scope)
    assert (scope["hypotheses"], scope["conclusion"]) == ([rate >= HALF], conclusion)


def test_sympy_does_not_guess_the_sign_of_a_value():
    # SymPy takes this positive number for zero.
    bound = part(conclusion=sp.sign(sp.acosh(1 + a)) <= 0)
    with pytest.raises(EvidenceError, match="is false"):
        bound.instance("Tiny", {a: sp.Rational(1, 10**6)})
