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
