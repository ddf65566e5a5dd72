"""Grades pass along `uses`, and unsound joins are reported."""

import pytest

from verify.ledger.grading import Ledger


def part(id, verdict="holds", grade="proved", uses=(), role="printed", restatements=()):
    fields = {"id": id, "verdict": verdict, "grade": grade, "role": role, "uses": list(uses)}
    fields |= {key: [] for key in ("recalls", "on_trust", "axioms", "oracles")}
    return fields | {"restatements": restatements, "sympy": "original", "missing": None}


def record(*parts, aliases=(), paper_uses=()):
    id = parts[0]["id"].partition("#")[0]
    return {"id": id, "parts": parts, "aliases": aliases, "paper_uses": paper_uses, "notebook": id}


def outcome(ledger, id):
    return ledger.statements[id]["verdict"], ledger.statements[id]["grade"]


def test_the_weakest_link_sets_the_grade_in_any_order():
    ledger = Ledger(
        [
            record(part("p/c#1", uses=["p/b#1"])),
            record(part("p/b#1", uses=["p/a#1"])),
            record(part("p/a#1", grade="tested")),
        ]
    )
    assert outcome(ledger, "p/c") == ("holds", "tested")
    assert ledger.parts["p/c#1"]["local_grade"] == "proved"
    assert ledger.rests_on(ledger.find("p/c")) == ["p/b", "p/a"]
    assert ledger.used_by(ledger.find("p/a")) == ["p/b"]


def test_a_correction_counts_for_the_grade_and_not_for_the_verdict():
    false = record(
        part("p/a#1", "false-as-printed"), part("p/a#corrected", grade="certified", role="correction")
    )
    ledger = Ledger([false, record(part("p/b#1", uses=["p/a#corrected"]))])
    assert outcome(ledger, "p/a") == ("false-as-printed", "certified")
    assert outcome(ledger, "p/b") == ("holds", "certified")
    assert not ledger.problems


def test_what_rests_on_an_open_part_is_open():
    ledger = Ledger([record(part("p/a#1", "open", None)), record(part("p/b#1", uses=["p/a#1"]))])
    assert outcome(ledger, "p/b") == ("open", None)


@pytest.mark.parametrize(
    ("used", "user", "cause"),
    [
        (part("p/a#1"), part("p/b#1", uses=["p/z#1"]), "unknown id p/z#1"),
        (part("p/a#1", "false-as-printed"), part("p/b#1", uses=["p/a#1"]), "which is false"),
        (part("p/a#1", uses=["p/b#1"]), part("p/b#1", uses=["p/a#1"]), "cycle"),
        (part("p/a#1"), part("p/b#1", uses=["p/b#1"]), "cycle"),
        (part("p/a#1"), part("p/b#1", uses=["p/a#1"], restatements=[["p/a#1", "stronger"]]), "restates"),
    ],
)
def test_an_unsound_use_is_a_problem_and_supports_nothing(used, user, cause):
    ledger = Ledger([record(used), record(user)])
    assert cause in ledger.problems[0][1]
    assert outcome(ledger, "p/b") == ("open", None)


def test_aliases_resolve_and_may_not_collide():
    first = record(part("p/a#1"), aliases=["p/alias"])
    ledger = Ledger([first, record(part("p/b#1"), paper_uses=["p/alias"]), record(part("p/alias#1"))])
    assert ledger.affected_by(ledger.find("p/alias")) == ["p/b"]
    assert [problem for _, problem in ledger.problems] == ["duplicate id p/alias, also in p/a"]
