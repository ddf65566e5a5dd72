"""What a chapter says of a fault, and of the numbers under which a part is printed."""

import pytest
import sympy as sp

from verify import Claim, Enclosure, EvidenceError, Measured
from verify.ledger.comparison import difference
from verify.ledger.grading import Ledger, as_numbered
from verify.ledger.record import validate
from verify.ledger.sides import sides_at
from verify.ledger.values import Valuation

a = sp.Symbol("a", positive=True)
MAIN, ALIAS = "demo/thm-23", "demo/thm-8"


def new_claim(source="pdf", **more):
    return Claim(MAIN, "A theorem", source=source, page=1, **more)


def refuted(claim, **place):
    part = claim.part("false", conclusion=a**2 <= a, **place)
    part.witness("Two", values={a: 2}).refute()
    part.control("Doubled", conclusion=a**2 <= 2 * a)
    return part


def standing(claim, **place):
    part = claim.part("true", conclusion=a <= a**2 + 1, **place)
    part.conclude()
    part.instance("One", {a: 1})
    part.control("Halved", conclusion=a <= a**2 / 2)
    return part


def graded(claim):
    return Ledger([validate(claim.record())]).statements[MAIN]


def test_a_refutation_keeps_its_grade_without_a_correction():
    refuted(claim := new_claim())
    assert (graded(claim)["verdict"], graded(claim)["grade"]) == ("false-as-printed", "proved")


def test_a_rating_is_stored_once_for_each_cause_and_only_if_given():
    part = refuted(claim := new_claim())
    before = claim.record()
    assert not {"ratings", "under", "displayed", "own_question"} & {*before, *before["parts"][0]}
    assert graded(claim)["parts"][0]["ratings"] == []
    part.fault("corner", "a  square", "First try.")
    part.fault("constant", "a square", "A square is lost.")
    part.fault("reading", "a range", "The range may be implied.")
    ratings = graded(claim)["parts"][0]["ratings"]
    assert [(each["severity"], each["cause"]) for each in ratings] == [
        ("constant", "a square"),
        ("reading", "a range"),
    ]
    assert "parts[0].ratings" in difference(before, claim.record())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("grave", "c", "S."), "severity is one of"),
        (("corner", " ", "S."), "cause is some words"),
        (("corner", "c", None), "summary is some words"),
        (("corner", "c" * 81, "S."), "at most 80"),
    ],
)
def test_a_bad_rating_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        refuted(new_claim()).fault(*arguments)


def test_a_rating_needs_evidence_of_a_fault():
    part = standing(claim := new_claim())
    part.fault("corner", "a square", "A step squares a bound.")
    with pytest.raises(EvidenceError, match="no witness or faulty step"):
        claim.record()
    part.faulty_step(a**2 <= a, "Squared.", 3, at={a: 2})
    assert graded(claim)["verdict"] == "holds-after-repair"


@pytest.mark.parametrize(("false", "true"), [(MAIN, ALIAS), (ALIAS, MAIN)])
def test_each_number_has_its_own_verdict(false, true):
    claim = new_claim(aliases=[ALIAS])
    refuted(claim, under=[false], page=7)
    with pytest.raises(EvidenceError, match=f"no printed part under {true}"):
        claim.record()
    standing(claim)
    statement = graded(claim)
    assert as_numbered(statement, false)["verdict"] == "false-as-printed"
    assert as_numbered(statement, true)["verdict"] == "holds"
    assert [part.get("page") for part in statement["parts"]] == [7, None]


def test_an_open_restatement_leaves_the_grade_of_the_first_number():
    claim = new_claim(aliases=[ALIAS])
    refuted(claim, under=[MAIN])
    claim.part("wider", conclusion=a <= a**3 + 1, under=[ALIAS]).leave_open("A proof.")
    statement = graded(claim)
    assert (statement["verdict"], statement["grade"]) == ("false-as-printed", "proved")
    restated = as_numbered(statement, ALIAS)
    assert (restated["verdict"], restated["grade"]) == ("open", None)


@pytest.mark.parametrize("under", [[], MAIN, ["demo/thm-9"]])
def test_under_names_the_numbers_of_the_claim(under):
    with pytest.raises(ValueError, match="`under` is a list"):
        refuted(new_claim(), under=under)


def test_only_a_reconstructed_statement_has_a_displayed_bound():
    with pytest.raises(ValueError, match="reconstructed"):
        refuted(new_claim(), displayed=True)
    refuted(claim := new_claim("reconstructed"), displayed=True)
    assert graded(claim)["parts"][0]["displayed"]


@pytest.mark.parametrize("fields", [{"ratings": [{"severity": "grave"}]}, {"under": [ALIAS]}, {"page": None}])
def test_a_damaged_optional_field_is_named(fields):
    refuted(claim := new_claim())
    record = claim.record()
    with pytest.raises(ValueError, match="damaged"):
        validate(record | {"parts": [record["parts"][0] | fields]})


def test_a_witness_of_plain_numbers_gives_both_sides():
    refuted(claim := new_claim())
    record = claim.record()
    [part] = record["parts"]
    [witness] = part["witnesses"]
    assert witness["sides"] == ["a^{2} = 4", "a = 2"]

    def stored(sides):
        return record | {"parts": [part | {"witnesses": [witness | {"sides": sides}]}]}

    assert difference(stored([]), record) is None
    assert "sides" in difference(stored(["a^{2} = 5", "a = 2"]), record)


def test_a_side_is_enclosed_or_left_out():
    b = sp.Symbol("b", positive=True)
    root = Enclosure.of(sp.sqrt(2))
    assert sides_at(Valuation({a: root}), a / 2 <= b) == [r"\frac{a}{2} \approx 0.70711"]
    assert sides_at(Valuation({a: Measured(1.0), b: 3}), a / 2 <= b) == ["b = 3"]
    assert sides_at(Valuation({a: b + 1}), 2 * a <= 1) == ["2 a = 2 b + 2"]
