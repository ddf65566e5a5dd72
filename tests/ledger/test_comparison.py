"""What a fresh record may add to a stored one."""

import json

import pytest

from verify.ledger.comparison import difference
from verify.ledger.notebooks import read_notebook
from verify.ledger.record import MIME, statement_digest, validate
from verify.ledger.upgrade import upgraded

SOURCE = "n = sp.Symbol('n', integer=True)\nconclusion = n > 0"
FLAGGED = SOURCE.replace("True)", "True, nonzero=True, odd=True)")
ADDITIONS = [
    {"domains": [r"A \ge 0", r"n \in \mathbb Z", "L, b > 0"]},
    {"domains": ["A, L, b > 0", r"n \in \mathbb Z", r"n \ne 0", r"n \text{ odd}"]},
    {"sympy": FLAGGED},
    {"restatements": [["p/a#1", FLAGGED]]},
    {"on_trust": []},
]


@pytest.fixture
def stored(released):
    """A record of format 1, in which `A` is a symbol of `where`."""
    cells = json.loads((released("restating") / "notebooks/01-steep.ipynb").read_bytes())["cells"]
    record = cells[-1]["outputs"][0]["data"][MIME]
    domains = ["L, b > 0", r"n \in \mathbb Z"]
    return changed(record, {"domains": domains, "sympy": SOURCE, "restatements": [["p/a#1", SOURCE]]})


def changed(record, fields):
    return record | {"parts": [record["parts"][0] | fields]}


@pytest.mark.parametrize("fields", ADDITIONS)
def test_only_format_1_may_lack_what_is_stored_now(stored, fields):
    fresh = validate(changed(upgraded(stored), fields))
    assert difference(stored, fresh) is None
    assert f"parts[0].{next(iter(fields))}" in difference(upgraded(stored), fresh)


@pytest.mark.parametrize(
    "fields",
    [
        {"domains": ["L > 0", r"n \in \mathbb Z"]},
        {"domains": ["L, b > 0"]},
        {"domains": ["L, b > 0", r"n \in \mathbb Z", r"b \ne 0"]},
        {"sympy": SOURCE.replace("integer", "real")},
        {"sympy": FLAGGED},
        {"restatements": []},
        {"grade": "tested"},
        {"where": []},
        {"on_trust": []},
    ],
)
def test_any_edit_of_format_1_is_a_difference(stored, fields):
    assert f"parts[0].{next(iter(fields))}" in difference(changed(stored, fields), upgraded(stored))


def test_a_flag_that_format_1_stored_may_not_be_added(stored):
    fresh = changed(upgraded(stored), {"sympy": SOURCE.replace("True)", "True, positive=True)")})
    assert "sympy differs" in difference(stored, fresh)


def test_a_record_of_format_2_needs_its_own_fields(store, tmp_path):
    path = store(tmp_path, "p/a", on_trust=[{"kind": "hope", "why": "", "latex": ""}])
    assert "on_trust[0].kind is invalid" in read_notebook(path).problems[0]


def test_a_digest_depends_on_the_data_alone():
    assert statement_digest({"a": [1, 2], "b": "σ"}) == statement_digest({"b": "σ", "a": (1, 2)})
    assert statement_digest({"a": [1, 2]}) != statement_digest({"a": [2, 1]})
