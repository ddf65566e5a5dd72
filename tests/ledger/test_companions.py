"""Using a stored part by its id: what is inherited, borrowed, looked up and accepted."""

import json
from pathlib import Path

import pytest

from verify.ledger import companions
from verify.ledger.lookup import stored_part
from verify.ledger.project import Project
from verify.ledger.record import statement_digest


def recall(id, companion=None):
    return {"id": f"{id}#1", "digest": statement_digest({"of": id}), "companion": companion}


def cited(*reasons):
    return [{"kind": "cited", "why": why, "latex": ""} for why in reasons]


def project(path):
    return Project([str(path)])


def origins(entry):
    return [item["part"] for item in entry["on_trust"]]


def test_what_is_on_trust_is_inherited_once(cli, store, tmp_path):
    store(tmp_path, "p/a", on_trust=cited("A."), axioms=["fubini"], oracles=["prove"])
    store(tmp_path, "p/b", recalls=[recall("p/a")])
    store(tmp_path, "p/c", on_trust=cited("A."), recalls=[recall("p/a"), recall("p/b")], names=["1", "2"])
    store(tmp_path, "p/d", axioms=["fubini"])
    store(tmp_path, "p/e", grade="certified")
    printed = json.loads(cli("status", tmp_path, "--json").out)
    claim = printed["claims"][2]
    assert printed["format"] == 1
    assert origins(claim) == ["p/c#1", "p/a#1", "p/c#2"]
    assert origins(claim["parts"][1]) == ["p/c#2", "p/a#1"]
    assert claim["axioms"] == claim["parts"][0]["axioms"] == ["fubini"]
    assert claim["oracles"] == ["prove"]
    lines = cli("status", tmp_path).out.splitlines()
    assert "proved, 1 step on trust" in lines[1]
    assert "proved, 3 steps on trust" in lines[2]
    assert "proved, fully checked" in lines[3]
    assert lines[-1].endswith("graded proved: 4; fully checked: 1")


def test_a_changed_statement_supports_nothing(store, tmp_path):
    store(tmp_path, "p/a", statement={"of": "something weaker"})
    store(tmp_path, "p/b", recalls=[recall("p/a")])
    assert "recalls p/a#1, whose statement has changed since; refresh" in project(tmp_path).problems()[0]
    part = stored_part("p/b", tmp_path)
    assert part["verdict"] == "open"
    assert "has changed since" in part["problems"][0]


@pytest.fixture
def chain(store, tmp_path):
    """Mine recalls from theirs, which recalls from itself, a third companion and our book."""
    store(tmp_path / "third", "r/a", on_trust=cited("Far away."))
    store(tmp_path / "theirs/notebooks", "q/a", recalls=[recall("r/a", "../../third")])
    store(tmp_path / "theirs/notebooks", "q/b", recalls=[recall("q/a")], uses=["dktz22/claim-36#1"])
    store(tmp_path / "theirs/notebooks", "p/a")
    store(tmp_path / "mine", "p/a", recalls=[recall("q/b", "../theirs")])
    return tmp_path / "mine"


def test_records_are_borrowed_transitively(chain):
    mine = project(chain)
    assert mine.problems() == []
    assert [statement["id"] for statement in mine.statements] == ["p/a"]
    assert "r/a#1" in origins(mine.statements[0])
    assert "dktz22/claim-36" in mine.ledger.rests_on(mine.statements[0])


def test_a_missing_companion_or_claim_is_named(chain, tmp_path):
    (tmp_path / "third/r-a.ipynb").unlink()
    assert "third, which has no stored claim r/a" in project(chain).problems()[0]
    (tmp_path / "third").rmdir()
    assert "third, but there is no such folder" in project(chain).problems()[0]
    assert project(chain).statements[0]["verdict"] == "open"


@pytest.mark.parametrize("id", ["q/a", "q/b"])
def test_a_namesake_does_not_stand_in_for_a_borrowed_claim(chain, store, id):
    store(chain, id)
    assert "has that id too" in project(chain).problems()[0]
    assert project(chain).statement("p/a")["verdict"] == "open"


def test_companions_may_borrow_from_each_other(store, tmp_path):
    store(tmp_path / "mine", "p/a", on_trust=cited("Mine."))
    store(tmp_path / "theirs", "q/a", recalls=[recall("p/a", "../mine")])
    store(tmp_path / "mine", "p/b", recalls=[recall("q/a", "../theirs")])
    assert project(tmp_path / "mine").problems() == []
    assert origins(stored_part("p/b", tmp_path / "mine")) == ["p/a#1"]


def test_a_released_form_counts_only_beside_the_part(store, released, repository, tmp_path, monkeypatch):
    mine, book = released("restating") / "notebooks", tmp_path / "book/notebooks"
    store(book, "dktz22/claim-36", sympy="the new language")
    project(book).accept()
    monkeypatch.setattr(companions, "OUR_BOOK", book.parent)
    forms = (repository / "notebooks/released-forms.json").read_bytes()
    (mine / "released-forms.json").write_bytes(forms)
    assert "restates dktz22/claim-36#1" in project(mine).problems()[0]
    (book / "released-forms.json").write_bytes(forms)
    assert project(mine).problems() + project(mine).departures() == []
    (book / "released-forms.json").write_text("[]")
    assert "released-forms.json: the released forms are corrupt" in project(mine).problems()[0]


def test_only_a_restatement_of_format_1_may_lack_a_flag(store, released, tmp_path):
    mine = released("restating") / "notebooks"
    restated = project(mine).ledger.parts["mine/lemma-1#1"]["restatements"]
    store(mine, "dktz22/claim-36", sympy=restated[0][1].replace("True)", "True, nonzero=True)", 1))
    assert project(mine).problems() == []
    store(mine, "mine/lemma-2", uses=["dktz22/claim-36#1"], restatements=restated)
    assert "mine/lemma-2#1 restates" in project(mine).problems()[0]


def test_an_accepted_count_may_shrink_and_not_grow(store, tmp_path):
    store(tmp_path, "p/a", on_trust=cited("A."))
    user = store(tmp_path, "p/b", recalls=[recall("p/a")])
    project(tmp_path).accept()
    store(tmp_path, "p/a")
    assert project(tmp_path).departures() == []
    store(tmp_path, "p/a", on_trust=cited("A.", "B."))
    [departure] = project(user).departures()
    assert departure.endswith("p/b#1 has 2 steps on trust, but the accepted ledger has 1")


def test_accepting_one_notebook_keeps_the_other_entries(store, tmp_path):
    first, second = store(tmp_path, "p/a", on_trust=cited("A.")), store(tmp_path, "p/b")
    parts = {"p/a#1": "holds (proved)", "p/b#1": "holds (proved)"}
    path = tmp_path / "accepted-ledger.json"
    path.write_text(json.dumps({"format": 1, "parts": parts}))
    project(second).accept()
    assert json.loads(path.read_text()) == {"format": 2, "parts": parts, "on_trust": {"p/b#1": 0}}
    assert project(tmp_path).departures() == []
    project(first).accept()
    assert json.loads(path.read_text())["on_trust"] == {"p/a#1": 1, "p/b#1": 0}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"format": 3}, "newer format 3"), ({}, "corrupt"), ({"on_trust": {"p/a#1": "1"}}, "corrupt")],
)
def test_an_unreadable_accepted_ledger_is_named(store, tmp_path, fields, cause):
    store(tmp_path, "p/a")
    (tmp_path / "accepted-ledger.json").write_text(json.dumps({"format": 2, "parts": {}} | fields))
    assert cause in project(tmp_path).departures()[0]


def test_a_part_is_found_at_home_in_a_named_companion_and_in_our_book(chain, store):
    store(chain / "deep", "p/b", aliases=["p/alias"])
    project(chain).accept()
    (chain / "broken.ipynb").write_text("{")
    assert stored_part("p/alias#1", chain)["id"] == "p/b#1"
    assert "r/a#1" in origins(stored_part("p/a", chain / "deep"))
    assert stored_part("p/a", chain, Path("../theirs"))["on_trust"] == []
    assert stored_part("dktz22/claim-36#1", chain)["verdict"] == "holds"


@pytest.mark.parametrize(
    ("id", "companion", "cause"),
    [
        ("p/lemma-1", None, "name one of p/lemma-1#left .*p/lemma-1#right"),
        ("p/lemma-1#middle", None, "has no part #middle; it has p/lemma-1#left"),
        ("p/lemma-2", None, "did you mean p/lemma-1.*has not been run: .*broken.ipynb"),
        ("dktz22/claim-360", None, "did you mean .*dktz22/claim-36"),
        ("dktz22/claim-36#1", Path("."), "no claim dktz22/claim-36 is stored"),
        ("p/lemma-1#left", Path("nowhere"), "no such folder"),
        ("p/twice", None, "duplicate id"),
        ("lemma 1", None, "is not an id"),
    ],
)
def test_a_failed_lookup_says_what_there_is(store, tmp_path, id, companion, cause):
    store(tmp_path, "p/lemma-1", names=["left", "right"])
    store(tmp_path, "p/twice")
    store(tmp_path / "copy", "p/twice")
    (tmp_path / "broken.ipynb").write_text("{")
    with pytest.raises((LookupError, ValueError), match=cause):
        stored_part(id, tmp_path, companion)
