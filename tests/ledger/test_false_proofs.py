"""No false statement ends proved, and no true one refuted. Only the public interface is used."""

import pytest
import sympy as sp

from verify import Claim, Enclosure, EvidenceError, Gaussian, Measured, Recalled, expect

x, y, t, a, b, M, N = sp.symbols("x y t a b M N", real=True)
p, q, K = sp.symbols("p q K", positive=True)
n = sp.Symbol("n", integer=True)
HALF = sp.S.Half


def claim():
    return Claim("demo/lemma-1", "A lemma", source="pdf", page=1)


def part(conclusion=M <= a, **statement):
    return claim().part(conclusion=conclusion, **statement)


@pytest.mark.parametrize(
    "name",
    ["conclusion", "hypotheses", "setting", "where", "constants", "id", "role", "symbols", "facts", "steps"],
)
def test_a_statement_cannot_be_assigned(name):
    bound = part()
    with pytest.raises(AttributeError):
        setattr(bound, name, getattr(bound, name))


def test_a_statement_cannot_be_changed_in_place():
    hypotheses, setting, where = [p <= 1], ["Words."], {q: "A norm"}
    bound = part(p**2 <= K * p + q, hypotheses=hypotheses, setting=setting, where=where, constants=[K])
    bound.define(K, 1)
    bound.conclude()
    bound.instance("One", {p: 1, q: 1})
    bound.control("Large", drop=p <= 1, at={p: 3, q: 1})
    record = bound.record()
    before = str(record)
    for held in (hypotheses, setting, where, record["setting"], record["controls"][0], record["controls"]):
        held.clear()
    for name in ("hypotheses", "setting", "where", "constants", "symbols", "facts", "steps"):
        getattr(bound, name).clear()
    assert str(bound.record()) == before
    assert bound.hypotheses + [p > q] == [p <= 1, p > q]
    assert bound.where | {M: "A mean"} == {q: "A norm", M: "A mean"}


def test_no_fact_is_added_from_outside():
    bound = part()
    bound.facts.append(M <= a)
    with pytest.raises(EvidenceError, match="does not follow"):
        bound.conclude()
    other = Recalled("demo/lemma-0#1", hypotheses=[a >= 1], conclusion=M <= a)
    other.hypotheses.clear()
    with pytest.raises(EvidenceError, match="does not follow"):
        bound.use(other)
    with pytest.raises(AttributeError):
        other.conclusion = M <= 0
    with pytest.raises(AttributeError):
        bound.witness("None", values={a: 1, M: 0}).complete = True


def lemma(conclusion):
    return Recalled("demo/lemma-0#1", conclusion=conclusion)


@pytest.mark.parametrize("value", [sp.log(x), sp.sqrt(x), 1 / (x + 1), sp.asin(x), sp.Abs(sp.log(x))])
def test_an_undefined_value_stands_for_no_symbol(value):
    cosh = lemma(sp.exp(t) + sp.exp(-t) >= 2)
    statement = {"conclusion": x + 1 / x >= 2, "hypotheses": [sp.Ne(x, 0)]}
    for attempt in (
        lambda bound: bound.use(cosh, {t: value}),
        lambda bound: bound.use(cosh, {t: value}, when=x < 5),
        lambda bound: bound.define(t, value),
        lambda bound: bound.witness("Any", values={t: value}, given=[x < 0]).refute(),
    ):
        with pytest.raises(EvidenceError, match="undefined"):
            attempt(part(**statement))
    inside = sp.And(x > 0, x < 1)
    assert part(**statement).use(cosh, {t: value}, when=inside).kind == "machine"
    assert part(x + 1 / x >= 2, hypotheses=[inside]).define(t, value).kind == "machine"


@pytest.mark.parametrize(
    ("flag", "bad", "good"),
    [("nonzero", x, x**2 + 1), ("odd", n, 2 * n + 1), ("even", n, 2 * n), ("integer", x, sp.floor(x))],
)
def test_an_assumption_is_proved_of_the_value(flag, bad, good):
    z = sp.Symbol("z", **{flag: True})
    for step in (lambda value: part().define(z, value), lambda value: part().use(lemma(z <= M), {z: value})):
        with pytest.raises(EvidenceError):
            step(bad)
        assert step(good).relation.has(good)


def test_an_assumption_may_follow_from_the_hypotheses():
    z = sp.Symbol("z", nonzero=True)
    assert part(hypotheses=[x > 1]).define(z, x).relation == sp.Eq(z, x)


@pytest.mark.parametrize("flag", ["prime", "irrational", "rational", "composite", "imaginary", "zero"])
def test_an_assumption_that_cannot_be_stated_is_refused_by_name(flag):
    z = sp.Symbol("z", **{flag: True})
    for attempt in (
        lambda: part(sp.Eq(z, x, evaluate=False)),
        lambda: lemma(sp.Eq(z, x, evaluate=False)),
        lambda: part().define(z, 4),
    ):
        with pytest.raises(ValueError, match=f"{flag}=True"):
            attempt()


def test_every_assumption_is_shown_and_restated():
    i, j, z = sp.Symbol("i", odd=True), sp.Symbol("j", even=True, positive=True), sp.Symbol("z", nonzero=True)
    bound = part(i + j + z <= p + q, where={q: "A norm"})
    bound.leave_open("Everything.")
    record = bound.record()
    assert set(record["domains"]) == {
        r"i, j \in \mathbb Z",
        r"i \text{ odd}",
        r"j \text{ even}",
        "j, p, q > 0",
        r"z \ne 0",
    }
    assert "sp.Symbol('j', integer=True, positive=True, even=True)" in record["sympy"]
    assert "sp.Symbol('p', positive=True)" in record["sympy"]
    scope = {"sp": sp}
    exec(record["sympy"], scope)
    assert scope["conclusion"] == bound.conclusion


@pytest.mark.parametrize(
    "values",
    [{n: Enclosure(0.7, 0.8)}, {n: Measured(0.5)}, {n: M, M: Enclosure(0.7, 0.8)}, {n: sp.EulerGamma}],
)
def test_an_integer_takes_only_an_exact_integer(values):
    with pytest.raises(EvidenceError):
        part(n**2 >= n).witness("Between", values=values).refute()
    with pytest.raises(EvidenceError, match="assumption"):
        part(n**2 <= n).instance("Between", values)
    with pytest.raises(EvidenceError, match="assumption"):
        part(n**2 >= n).control("Between", conclusion=n**2 >= 2 * n, at=values)


def test_a_witness_lies_in_its_symbols_domains():
    odd, z = sp.Symbol("k", odd=True), sp.Symbol("z", nonzero=True)
    for conclusion, values in [
        (p**3 + p >= p**2, {p: -expect(sp.Abs(x), Gaussian(x))}),
        (p >= 2, {p: Enclosure(-1, 1)}),
        (odd**2 >= odd + 6, {odd: 0}),
        (z**2 + sp.Abs(z) > z, {z: 0}),
    ]:
        with pytest.raises(EvidenceError):
            part(conclusion).witness("Outside", values=values).refute()
    assert part(odd**2 >= 2).witness("Inside", values={odd: 1}).refute().relation == (odd**2 < 2)


@pytest.mark.parametrize(
    ("expression", "end", "hypotheses", "right"),
    [
        ((a * t + 1) / (a * t + 2), sp.oo, [a >= 0], "1/2"),
        (((3 * a - 17) * t + 1) / ((3 * a - 17) * t + 2), sp.oo, [], "1/2"),
        ((a * t - b * t + 1) / (a * t - b * t + 3), sp.oo, [a >= b], "1/3"),
        (((a**2 - 2) * t + 1) / ((a**2 - 2) * t + 4), sp.oo, [a > 0], "1/4"),
        ((a + t) / (a + 2 * t), 0, [], "1/2"),
        (sp.exp(-(a**2) * t), sp.oo, [], "1"),
    ],
)
def test_a_limit_is_tried_at_special_parameters(expression, end, hypotheses, right):
    with pytest.raises(EvidenceError, match=f"the limit is {right} at|not determined"):
        part(hypotheses=hypotheses).limit(N, expression, t, end)


@pytest.mark.parametrize("hypotheses", [[a > 0], [sp.Ne(a, 0)], [a >= b, b >= 1], [sp.Eq(a, p)]])
def test_a_limit_stands_where_the_special_parameter_is_excluded(hypotheses):
    step = part(hypotheses=hypotheses).limit(N, (a * t + 1) / (a * t + 2), t, sp.oo)
    assert step.relation == sp.Eq(N, 1)


def test_a_witness_takes_a_limit_at_its_own_values():
    ratio = (a * t + 1) / (a * t + 2)
    assert part().witness("Two", values={a: 2}).limit(M, ratio, t, sp.oo).relation == sp.Eq(M, 1)
    with pytest.raises(EvidenceError, match="the limit is 1/2"):
        part().witness("Zero", values={a: 0}).limit(M, ratio, t, sp.oo)


@pytest.mark.parametrize(
    ("integral", "hypotheses", "at"),
    [
        (sp.Integral(sp.Abs(sp.sin(x)), (x, 0, a)), [a >= 0], [1, 3, 6]),
        (sp.Integral(sp.Abs(sp.sin(x)), (x, 0, a)), [a > 40, a < 41], [1]),
        (sp.Integral(sp.Abs(sp.sin(x)), (x, 0, a / 20)), [a >= 0], [1]),
        (sp.Integral(1 / sp.sqrt(x**2 + a**2), (x, 0, 1)), [a < 0], [1]),
        (sp.Integral(1 / (x - a) ** 2, (x, -1, 1)), [a > -1, a < 1], [2]),
    ],
)
def test_an_integral_is_tried_beyond_the_given_points(integral, hypotheses, at):
    with pytest.raises(EvidenceError, match="quadrature gives|no finite|unevaluated"):
        part(hypotheses=hypotheses).integral(N, integral, at=[{a: value} for value in at])


@pytest.mark.parametrize(
    ("integral", "hypotheses"),
    [
        (sp.Integral(sp.Abs(sp.sin(x)), (x, 0, a)), [a >= 0, a <= b, b <= 3]),
        (sp.Integral(1 / sp.sqrt(x**2 + a**2), (x, 0, 1)), [a > 0]),
        (sp.Integral(sp.cos(a * x), (x, 0, 1)), []),
        (sp.Integral(x * sp.cos(x**2), (x, 0, a)), []),
        (sp.Integral(x ** (p - 1), (x, 0, 1)), []),
    ],
)
def test_a_right_integral_stands(integral, hypotheses):
    assert part(hypotheses=hypotheses).integral(N, integral, at=[{a: 1, p: 1}]).relation.lhs == N


STEPS = {
    "expectation": lambda on, symbol, value: on.expectation(symbol, value * x**2, Gaussian(x)),
    "integral": lambda on, symbol, value: on.integral(
        symbol, sp.Integral(value, (x, 0, 1)), at=[dict.fromkeys(sp.S(value).free_symbols, 1)]
    ),
    "limit": lambda on, symbol, value: on.limit(symbol, value + 1 / t, t, sp.oo),
    "enclose": lambda on, symbol, value: on.enclose(symbol, Enclosure.of(value)),
}
every_step = pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
exact_steps = pytest.mark.parametrize("step", list(STEPS.values())[:3], ids=list(STEPS)[:3])


@exact_steps
def test_a_step_proves_its_targets_assumptions(step):
    with pytest.raises(EvidenceError, match="does not follow"):
        step(part(a >= 0), p, a)
    with pytest.raises(EvidenceError, match="does not follow"):
        step(part(a >= 0).witness("Any", values={}), p, a)
    assert step(part(hypotheses=[a > 1]), p, a).relation == sp.Eq(p, a)


@pytest.mark.parametrize(("symbol", "ends"), [(p, (-1, 1)), (n, (0.5, 1.5))])
def test_an_enclosure_meets_its_targets_assumptions(symbol, ends):
    with pytest.raises(EvidenceError, match="assumption"):
        part().enclose(symbol, Enclosure(*ends))


@every_step
def test_a_target_has_one_value(step):
    bound = part(where={M: "A mean"})
    assert step(bound, M, 1).relation == step(bound, M, 1).relation
    bound.define(N, a)
    for target in (M, N):
        with pytest.raises(EvidenceError, match="already has"):
            step(bound, target, 2)
    with pytest.raises(TypeError, match="symbol"):
        step(bound, a + b, 2)


@exact_steps
def test_a_target_is_not_in_its_own_value(step):
    bound = part(where={M: "A mean"})
    bound.define(N, M + a)
    for value in (M + a, N):
        with pytest.raises(EvidenceError, match="its own value"):
            step(bound, M, value)


@every_step
def test_a_target_is_no_parameter_and_no_constant(step):
    bound = part(M <= K * a, where={M: "A mean"}, constants=[K])
    with pytest.raises(EvidenceError, match="parameter"):
        step(bound, a, 1)
    with pytest.raises(EvidenceError, match="universal"):
        step(bound, K, 1)
    bare, worded = part(a >= 0), part(a >= 0, setting=["$a$ is a second moment."])
    step(bare, a, 1)
    with pytest.raises(EvidenceError, match="parameter"):
        bare.conclude()
    step(worded, a, 1)
    assert worded.conclude().kind == "machine"


@every_step
def test_a_step_does_not_narrow_a_witness(step):
    witness = part(M <= K * a, constants=[K]).witness("Family", values={a: K, M: q}, given=[q >= K])
    for target in (K, a, q, M):
        with pytest.raises(EvidenceError):
            step(witness, target, 1)
    assert step(part().witness("Agrees", values={M: 1}), M, 1).kind == "machine"


@pytest.mark.parametrize(
    ("values", "given"),
    [
        ({p: 1}, [K <= 1]),
        ({p: 1}, [sp.Eq(K, 1)]),
        ({p: 1}, [K >= HALF, K <= 1]),
        ({p: 1}, [K <= q, q <= 1]),
        ({p: 1, q: K}, [q <= 1]),
        ({p: 1, q: Enclosure(0.5, 1)}, [K <= q]),
        ({p: 1}, [K + q <= 1]),
    ],
)
def test_a_witness_cannot_cap_a_constant(values, given):
    with pytest.raises(EvidenceError, match="`given`"):
        part(2 * p <= K * p, constants=[K]).witness("Capped", values=values, given=given).refute()


@pytest.mark.parametrize(
    ("hypotheses", "conclusion", "values", "cap"),
    [
        ([p <= K], p**2 <= p, {p: 2}, K >= 2),
        ([sp.Eq(q, K * p)], 2 * p <= q, {p: 1, q: K}, K <= 1),
        ([p >= K], p**2 >= 2 * K, {p: K}, K <= 1),
    ],
)
def test_a_constant_in_a_hypothesis_cannot_be_capped(hypotheses, conclusion, values, cap):
    with pytest.raises(EvidenceError, match="caps"):
        part(conclusion, hypotheses=hypotheses, constants=[K]).witness(
            "Capped", values=values, given=[cap]
        ).refute()


@pytest.mark.parametrize(
    ("conclusion", "values", "given"),
    [
        (p**2 <= K * p, {p: 2 * K**2}, [K >= 1]),
        (p**2 >= K * p, {p: K**2 / 2}, [K <= 1]),
        (p**2 <= K * p, {}, [p >= 2 * K, p * K >= 7]),
        (p**2 <= K * p, {}, [p > K, p < K + 1]),
    ],
)
def test_a_constant_may_be_sufficiently_large_or_small(conclusion, values, given):
    witness = part(conclusion, constants=[K]).witness("Family", values=values, given=given)
    assert witness.refute().relation == conclusion.negated


def sampled(bound, values):
    """Makes a part hold on one instance, whether or not it is true."""
    bound.instance("Small", values)
    bound.control("Reversed", conclusion=bound.conclusion.negated)
    return bound


def test_a_control_does_not_refute_its_own_part():
    bound = sampled(part(p**2 <= p), {p: HALF})
    assert bound.record()["verdict"] == "holds"
    bound.control("Halved", conclusion=p**2 <= p / 2, at={p: 2})
    with pytest.raises(EvidenceError, match="the point of a control"):
        bound.record()


def test_a_faulty_step_does_not_refute_its_own_part():
    bound = sampled(part(p**2 <= p, hypotheses=[p <= 3]), {p: HALF})
    bound.faulty_step(p <= 1, "Unfounded", 1, at={p: 4})
    assert bound.record()["verdict"] == "holds-after-repair"
    bound.faulty_step(p <= 1, "Unfounded", 1, at={p: 2})
    with pytest.raises(EvidenceError, match="the point of a faulty step"):
        bound.record()


def corrected(values, given=(), **statement):
    whole = claim()
    printed = whole.part(conclusion=M <= p, setting=["Centred."], where={M: "A mean"})
    printed.witness("Large", values=values, meets=["It is."], given=given).refute()
    printed.control("Weakened", conclusion=M <= 9 * p)
    statement = {"setting": ["Centred."], "where": {M: "A mean"}} | statement
    correction = whole.correction(conclusion=M <= K * p, constants=[K], **statement)
    correction.define(K, 2)
    sampled(correction, {M: 0, p: HALF})
    return whole


@pytest.mark.parametrize(
    ("values", "given"), [({p: 1, M: 3}, []), ({M: 3 * p}, []), ({p: 1}, [M >= 3, M <= 4])]
)
def test_a_witness_does_not_refute_the_correction(values, given):
    for statement in ({}, {"setting": []}):
        with pytest.raises(EvidenceError, match="a witness of demo/lemma-1#1"):
            corrected(values, given, **statement).record()
    for statement in ({"setting": ["Bounded."]}, {"where": {M: "A median"}}, {"hypotheses": [M <= 1, p < 1]}):
        assert corrected(values, given, **statement).record()["parts"][1]["verdict"] == "holds"
