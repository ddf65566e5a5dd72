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
    assert bound.hypotheses + [p > q] == [p <= 1, p > q]  # noqa: RUF005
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
        (odd**2 >= 1, {odd: 0}),
        (z**2 > z - sp.Abs(z), {z: 0}),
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
        (sp.Integral(x ** (p - 1), (x, 0, 1)), []),
    ],
)
def test_a_right_integral_stands(integral, hypotheses):
    assert part(hypotheses=hypotheses).integral(N, integral, at=[{a: 1, p: 1}]).relation.lhs == N
