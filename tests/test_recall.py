"""A result is used by its id: from the same companion, from another, and from this book."""

import json

import nbformat
import pytest

from verify import EvidenceError, recall

START = """
import sympy as sp
from verify import *
X = Random("X")
claim = Claim("{id}", "A lemma", source="pdf", page=1)
part = claim.part(conclusion=E(X) ** 2 <= {constant} * E(X**2))
{step}
part.conclude()
part.instance("One.", {{X: 1}})
part.control("Halved.", conclusion=2 * E(X) ** 2 <= E(X**2))
card(claim)
"""


def chapter(folder, id, constant=1, step=""):
    folder.mkdir(exist_ok=True)
    path = folder / f"{id.partition('/')[2]}.ipynb"
    cell = nbformat.v4.new_code_cell(START.format(id=id, constant=constant, step=step))
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)
    return path


def on_trust(cli, folder, id):
    claims = json.loads(cli("status", folder, "--json").out)["claims"]
    return next(claim["on_trust"] for claim in claims if claim["id"] == id)


def test_another_companions_result_brings_its_trust_and_may_not_change(cli, tmp_path):
    theirs, mine = tmp_path / "theirs", tmp_path / "mine"
    cited = "part.cite('jensen', part.conclusion, 'For the square.')"
    assert cli("refresh", chapter(theirs, "theirs/lemma-1", step=cited)).code == 0
    use = "part.use(recall('theirs/lemma-1', '../theirs'))"
    assert cli("refresh", chapter(mine, "mine/lemma-2", 2, use)).code == 0
    assert [item["part"] for item in on_trust(cli, mine, "mine/lemma-2")] == ["theirs/lemma-1#1"]
    assert cli("show", "mine/lemma-2", mine).out.startswith("mine/lemma-2: holds, proved, 1 step on trust")

    stored = theirs / "lemma-1.ipynb"
    stored.write_text(stored.read_text().replace("<= 1 * E", "<= 3 * E"))
    stale = cli("status", mine)
    assert stale.code == 1 and "its code has changed" in stale.err
    assert cli("refresh", stored).code == 0
    changed = cli("status", mine)
    assert changed.code == 1 and "has changed" in changed.err


def test_a_result_of_this_book_is_recalled_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = recall("dktz22/claim-36#1")
    assert stored.on_trust == [] and str(stored.conclusion.rhs) == "8/(L**4*b)"
    assert recall("dktz22/thm-19#1").on_trust == []


@pytest.mark.parametrize(
    ("id", "error", "cause"),
    [
        ("dktz22/claim-39#1", EvidenceError, "only its correction"),
        ("dktz22/claim-36", LookupError, "2 printed parts"),
        ("dktz22/claim-366", LookupError, "did you mean dktz22/claim-36"),
    ],
)
def test_what_cannot_be_recalled_is_named(tmp_path, monkeypatch, id, error, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=cause):
        recall(id)
