"""A witness whose objects no evaluator can hold is proved, and their existence goes on trust."""

import pytest
import sympy as sp

from verify import Claim, EvidenceError, dimension

C = sp.Symbol("C", positive=True)


def witness(given, model):
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(
        conclusion=dimension <= C, constants=[C]
    )
    return part, part.witness("Many dimensions.", values={}, given=[given], model=model)


def test_the_objects_are_one_item_on_trust():
    part, family = witness(dimension > C, "There are spaces of every dimension.")
    family.refute()
    (item,) = part.on_trust
    assert "every dimension" in item["why"] and item["latex"] == "d > C"


def test_the_rest_is_still_proved(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.1)
    with pytest.raises(EvidenceError):
        witness(dimension >= C, "There are spaces of every dimension.")[1].refute()


def test_the_words_may_not_be_empty():
    with pytest.raises(ValueError, match="has to say why"):
        witness(dimension > C, " ")
