"""The steps of a proof in the language: what each proves, what it refuses, and what goes on trust."""

import pytest
import sympy as sp

from verify import (
    Claim,
    E,
    EvidenceError,
    Exists,
    Finite,
    ForAll,
    Gaussian,
    IllFormed,
    Integrable,
    Random,
    RandomVector,
    Recalled,
    Square,
    Vector,
    WithSlope,
    dot,
    norm,
)
from verify.neuron import Loss, Sigmoidal, WellBehaved, activation

X, Y, x = Random("X"), Random("Y"), RandomVector("x")
u, v, w = map(Vector, "uvw")
p, t, M = sp.symbols("p t M", real=True)
b, c, C, L, R = sp.symbols("b c C L R", positive=True)
k, n = sp.Symbol("k", integer=True), sp.Symbol("n", integer=True, nonnegative=True)
a, sigma = sp.IndexedBase("a", real=True), WithSlope("sigma")
SIGN = Finite({-1: sp.S.Half, 1: sp.S.Half})


def part(conclusion, *hypotheses, id="demo/lemma-1", **statement):
    claim = Claim(id, "A lemma", source="pdf", page=1)
    return claim.part(conclusion=conclusion, hypotheses=hypotheses, **statement)


def lemma(conclusion, *hypotheses):
    proved = part(conclusion, *hypotheses, id="demo/lemma-0")
    proved.conclude()
    return proved


def assert_fully_checked(proof):
    proof.conclude()
    assert proof.on_trust == [] and not proof.theorem.hypotheses
    assert proof.theorem.conclusion.args[1] == proof.stated()[1]


def test_a_lifted_bound_is_proved_pointwise():
    proof = part(E(abs(X)) <= 1, E(X**2) <= 1)
    with pytest.raises(EvidenceError, match="does not follow"):
        proof.lift(abs(X) <= (X**2 + 1) / 3)
    assert proof.lift(abs(X) <= (X**2 + 1) / 2).relation == (E(abs(X)) <= E(X**2) / 2 + sp.S.Half)
    assert_fully_checked(proof)


def test_a_failed_step_shows_its_goal_its_facts_and_a_counterexample():
    with pytest.raises(EvidenceError) as failure:
        part(E(X**2) <= 2 * E(X) ** 2, X >= -1).conclude()
    message = str(failure.value)
    assert "E(X**2) <= 2*E(X)**2 does not follow: it fails at {X: Finite(" in message
    assert "X >= -1" in message.partition("The facts that it had")[2]


def test_an_expectation_that_the_statement_lacks_has_to_exist():
    proof = part(E(X) <= E(X) + E(Y**2))
    with pytest.raises(EvidenceError, match=r"Integrable\(X\*\*2\)"):
        proof.apply("cauchy-schwarz")
    with pytest.raises(EvidenceError, match=r"Integrable\(X\*\*2\)"):
        proof.use(lemma(E(X) ** 2 <= E(X**2)))
    proof.apply("cauchy-schwarz", {"X": sp.tanh(X) + Y})
    assert proof.derive(Integrable(X * sp.cos(Y) + sp.Max(Y, 1) ** 2)).kind == "machine"


def test_a_bound_for_a_fixed_vector_is_not_used_at_a_random_one():
    fixed = lemma(sp.Eq(E(dot(w, x)), 0), WellBehaved(x, L, R))
    proof = part(sp.Eq(E(dot(x, x)), 0), WellBehaved(x, L, R))
    with pytest.raises(EvidenceError, match="w is fixed inside an expectation"):
        proof.use(fixed, {w: x})


def test_a_value_for_a_lemma_is_defined_and_meets_its_hypotheses():
    unit = lemma(dot(u, v) <= norm(v), sp.Eq(norm(u), 1))
    proof = part(dot(w, v) <= norm(w) * norm(v))
    with pytest.raises(EvidenceError, match="undefined"):
        proof.use(unit, {u: w / norm(w)})
    with pytest.raises(EvidenceError, match="does not follow"):
        proof.use(unit, {u: w})
    with pytest.raises(ValueError, match="no symbol"):
        proof.use(unit, {w: u})
    assert proof.use(unit, {u: w / norm(w)}, when=sp.Ne(w, 0)).relation.args[0] == sp.Ne(w, 0)


def test_a_case_does_not_outlive_its_block():
    proof = part(E(X) >= 0)
    with proof.suppose(X >= 1):
        step = proof.lift(X >= 0)
        with pytest.raises(EvidenceError, match="inside a case"):
            proof.conclude()
    with pytest.raises(EvidenceError, match="does not follow"):
        proof.conclude(using=[step])


def test_an_envelope_keeps_the_factor_of_its_density():
    band = dot(v, x) ** 2 * sp.exp(-b * abs(dot(v, x)))
    hypotheses = WellBehaved(x, L, R), sp.Eq(norm(v), 1)
    proof = part(E(band) <= 4 / (L * (b + L) ** 3), *hypotheses)
    with pytest.raises(EvidenceError, match="does not follow"):
        proof.envelope(band, below=lambda t: sp.exp(-L * abs(t)))
    with pytest.raises(EvidenceError, match="does not follow"):
        proof.envelope(dot(v, x))
    with pytest.raises(EvidenceError, match="does not follow"):
        part(E(band) <= 1, WellBehaved(x, L, R)).envelope(band)
    proof.envelope(band)
    assert_fully_checked(proof)


def test_induction_poses_its_own_base_and_step():
    halving = ForAll(k, a[k + 1] <= a[k] / 2)
    proof = part(a[n] <= 2**-n, halving, a[0] <= 1)
    for wrong in (a[n] <= 2 ** (-n - 1), a[n] <= 1 - n):
        with pytest.raises(EvidenceError):
            proof.induct(n, wrong)
    proof.induct(n, proof.conclusion)
    assert_fully_checked(proof)


def test_a_sum_by_induction():
    proof = part(sp.Eq(sp.Sum(a[k + 1] - a[k], (k, 0, n - 1)), a[n] - a[0]))
    proof.induct(n, proof.conclusion)
    assert_fully_checked(proof)


def test_what_is_obtained_is_new_and_meets_its_assumptions():
    existence = Exists(t, sp.Eq(t**2, p))
    proof = part(E(X**2) * p >= 0, existence)
    for taken in (p, c):
        with pytest.raises(EvidenceError):
            proof.obtain(taken, existence)
    proof.obtain(M, existence)
    assert_fully_checked(proof)


def test_an_example_proves_an_existence():
    proof = part(Exists(u, sp.Eq(norm(u), 1) & sp.Eq(dot(u, w), norm(w))), sp.Ne(w, 0))
    with pytest.raises(EvidenceError):
        proof.exhibit(proof.conclusion, w)
    proof.exhibit(proof.conclusion, w / norm(w))
    assert_fully_checked(proof)


def test_a_name_for_a_random_term_is_random():
    proof = part(E(dot(w, x) ** 2) >= 0)
    with pytest.raises(IllFormed, match="is random"):
        proof.define(t, dot(w, x))
    proof.define(Y, dot(w, x))
    assert proof.lift(Y**2 + 1 >= 2 * abs(Y)).relation == (E(Y**2) + 1 >= 2 * E(abs(Y)))
    assert_fully_checked(proof)


def test_a_universal_constant_is_chosen_before_every_object():
    proof = part(E(X) ** 2 <= C * E(X**2), constants=[C])
    for value in (E(X**2) + 1, sp.Function("f", positive=True)(0)):
        with pytest.raises(EvidenceError, match="universal"):
            proof.define(C, value)
    proof.define(C, 2)
    assert_fully_checked(proof)
    assert not {name.name for name in proof.theorem.conclusion.free} & {"C"}


def test_a_definition_unfolds():
    step = part(Loss(w, sigma, x, Y) >= 0).unfold(Loss(w, sigma, x, Y))
    assert step.relation.rhs == E((sigma(dot(w, x)) - Y) ** 2) / 2


def test_a_symbol_of_a_step_is_any_value():
    proof = part(sigma.slope(3) <= b, Sigmoidal(sigma, c, 1, b))
    bound = proof.derive(sigma.slope(t) <= b)
    proof.conclude(using=[bound], alone=True)
    assert proof.on_trust == []


def test_trust_is_listed_and_carried_through_every_use(monkeypatch):
    # As for a false step that the search does not find.
    monkeypatch.setattr("verify.ledger.part.require_unrefuted", lambda *_: None)
    false = part(E(X**2) <= 2 * E(X) ** 2, id="demo/lemma-0")
    false.cite("jensen", false.conclusion, "Wrongly.")
    false.conclude()
    assert [(item["kind"], item["part"]) for item in false.on_trust] == [("cited", false.id)]
    user = part(E(Y**2) <= 3 * E(Y) ** 2)
    user.use(false, {X: Y})
    user.conclude()
    assert user.on_trust == false.on_trust
    with pytest.raises(EvidenceError, match="the fact .* is false"):
        user.instance("A coin.", {Y: Finite({0: sp.Rational(3, 5), 1: sp.Rational(2, 5)})})


def test_a_part_that_is_not_proved_is_on_trust_where_it_is_used():
    unproved, user = part(E(X) >= 1, id="demo/lemma-0"), part(E(X) >= 0)
    user.use(unproved)
    user.conclude()
    assert [item["part"] for item in user.on_trust] == [unproved.id]
    with pytest.raises(EvidenceError, match="rests on"):
        unproved.use(user)


def test_released_steps_that_cannot_be_checked_go_on_trust():
    kinds = {
        "cited": lambda proof: proof.cite("jensen", M <= 1, "Said."),
        "restated": lambda proof: proof.use(Recalled("demo/lemma-0#1", conclusion=M <= 1)),
        "setting": lambda proof: proof.expectation(M, t**2, Gaussian(t)),
    }
    for kind, step in kinds.items():
        proof = part(M <= 1, where={M: "A mean"})
        assert step(proof).on_trust
        proof.conclude()
        assert [item["kind"] for item in proof.on_trust] == [kind]


def test_an_integral_is_on_trust_unless_the_kernel_confirms_it():
    proof = part(b > 1)
    assert not proof.integral(M, sp.Integral(sp.exp(-b * t), (t, 0, sp.oo)), at=[{b: 1}]).on_trust
    assert proof.on_trust == []
    assert proof.integral(p, sp.Integral(1 / (1 + t**2), (t, 0, b)), at=[{b: 1}]).on_trust
    assert len(proof.on_trust) == 1


def test_a_statement_that_the_kernel_cannot_read_may_stay_open():
    unread = part(sp.besselj(0, t) <= 1)
    unread.leave_open("A bound on a Bessel function.")
    assert (unread.record()["verdict"], unread.record()["statement"]) == ("open", None)


def test_an_instance_is_a_model_that_meets_every_hypothesis():
    proof = part(E(sigma.slope(dot(w, x))) <= b, WellBehaved(x, L, R), Sigmoidal(sigma, c, 1, b))
    model = {x: Gaussian(p, t), w: [1, 2], sigma: activation("ramp"), L: sp.Rational(1, 20), R: 1, c: 1, b: 3}
    assert "0.34528" in proof.instance("The ramp.", model).latex  # erf(1/sqrt(10))
    for change in ({L: 1}, {b: 2}, {x: Finite({(1, 1): 1})}):
        with pytest.raises(EvidenceError, match="hypothesis .* is false"):
            proof.instance("Outside.", model | change)
    with pytest.raises(EvidenceError, match="needs values for w"):
        proof.instance("Incomplete.", {key: model[key] for key in model if key != w})


def test_a_witness_needs_no_typed_value():
    printed = part(E(X**2) <= 2 * E(X) ** 2, X >= 0)
    for law in (SIGN, Finite({1: 1})):
        with pytest.raises(EvidenceError):
            printed.witness("No.", values={X: law}).refute()
    printed.witness(
        "A rare event.", values={X: Finite({0: sp.Rational(3, 4), 1: sp.Rational(1, 4)})}
    ).refute()
    printed.control("Doubled.", conclusion=E(X**2) <= 4 * E(X) ** 2)
    record = printed.record()
    assert (record["verdict"], record["on_trust"]) == ("false-as-printed", [])
    assert [side[-11:] for side in record["witnesses"][0]["sides"]] == [r"\frac{1}{4}", r"\frac{1}{8}"]


def test_a_witness_defeats_every_constant():
    printed = part(E(X**2) <= C * E(X), X >= 0, constants=[C])
    for values, given in (({X: Finite({10**9: 1})}, []), ({X: Finite({2: 1})}, [C <= 1])):
        with pytest.raises(EvidenceError):
            printed.witness("Not for all.", values=values, given=given).refute()
    assert printed.witness("A family.", values={X: C + 1}).refute().kind == "machine"


def test_a_law_that_is_well_behaved_only_in_words_goes_on_trust():
    printed = part(E(dot(u, x) ** 2) <= sp.S.Half, WellBehaved(x, L, R))
    printed.witness("A square.", values={x: Square(p, t), u: [1, 0], L: sp.Rational(1, 12), R: 1}).refute()
    assert ["Square" in item["why"] for item in printed.on_trust] == [True]


def test_a_control_finds_its_own_model():
    proof = lemma(E(X) >= 0, X >= 0)
    assert "is false at an instance" in proof.control("Any sign.", drop=X >= 0).latex
    with pytest.raises(EvidenceError, match="was not rejected"):
        proof.control("Still true.", conclusion=E(X) >= -1)


def test_the_mean_of_a_sum_of_any_length():
    proof = part(sp.Eq(E(sp.Sum(X[k] ** 2, (k, 1, n))), sp.Sum(E(X[k] ** 2), (k, 1, n))))
    proof.apply("sum-linearity", {"X": lambda index: X[index] ** 2, "m": 1})
    assert_fully_checked(proof)
