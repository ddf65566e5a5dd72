"""What a card of format 2 shows."""

import html
from types import SimpleNamespace

import pytest

from verify.ledger.notebooks import read_notebook
from verify.ledger.project import Project
from verify.ledger.typesetting import displayed, with_short_rows
from verify.render.cards import card_html, card_text, citable_latex
from verify.render.notebook import card

TAG = "<script>alert(1)</script>"
LOSS = {"name": f"loss {TAG}", "latex": "F(w)", "meaning": r"\mathbb E X^2", "about": f"Definition 1 {TAG}"}


def step(**fields):
    plain = {"kind": "machine", "why": "", "latex": "x > 0", "theorem": None, "uses": []}
    return plain | {"on_trust": False, "premises": []} | fields


@pytest.fixture
def folder(store, tmp_path):
    store(tmp_path, "p/lemma-1", on_trust=[{"kind": "prose", "why": "Clearly.", "latex": ""}], axioms=[TAG])
    store(
        tmp_path,
        "p/lemma-2",
        names=["1", "2"],
        uses=["p/lemma-1#1"],
        on_trust=[{"kind": "step", "why": TAG, "latex": "y > 0"}],
        oracles=["prove"],
        existence=[r"\mathbb E Y"],
        definitions=[LOSS],
        steps=[step(on_trust=True), step(), step(theorem=f"fubini {TAG}", premises=[1, 2])],
    )
    return tmp_path


def test_a_card_tells_apart_what_a_part_rests_on(folder):
    statement = Project([str(folder)]).statement("p/lemma-2")
    page, text = card_html(statement), card_text(statement)
    assert TAG not in page
    for shown in (
        "<strong>proved, 3 steps on trust</strong>",
        "On trust: 2 steps (1 its own, 1 inherited)",
        "<strong>Inherited from</strong> <code>p/lemma-1#1</code></p><ul><li><em>prose.</em> Clearly.",
        f"Axioms: {html.escape(TAG)}",
        "Oracles: prove",
        f"fubini {html.escape(TAG)}</span>, from 1, 2.",
        "Taken to exist: <span",
    ):
        assert shown in page
    assert page.count("<strong>On trust.</strong>") == 2
    assert page.count("stands for<") == text.count("stands for") == 1
    assert "On trust, inherited from p/lemma-1#1:\n    prose: Clearly." in text
    assert citable_latex(statement["parts"][0]).endswith(r"stands for \[ \mathbb{E} X^{2} \]")
    assert r"the existence of $\mathbb{E} Y$." in citable_latex(statement["parts"][0])


def test_a_witness_shows_both_sides(store, tmp_path):
    witness = {"why": "", "values": [], "given": [], "meets": [], "steps": [], "sides": ["3", "2"]}
    store(tmp_path, "p/a", witnesses=[witness])
    statement = Project([str(tmp_path)]).statement("p/a")
    assert r"\(3\)</span> and <span" in card_html(statement)
    assert "The two sides: $3$, $2$" in card_text(statement)


def test_a_card_in_a_notebook_counts_inherited_items_and_stores_none(store, tmp_path, capsys):
    [record] = read_notebook(store(tmp_path, "p/b")).records
    part = SimpleNamespace(id="p/b#1", on_trust=[{"kind": "cited", "why": "", "latex": "", "part": "p/a#1"}])
    card(SimpleNamespace(record=lambda: record, parts={"1": part}))
    assert capsys.readouterr().out == "p/b: holds, proved, 1 step on trust\n"
    assert record["parts"][0]["on_trust"] == []


def test_a_card_links_to_the_page_of_definitions(cli, folder, store):
    store(folder, "p/lemma-3", definitions=[LOSS | {"meaning": "X^4"}])
    result = cli("book", folder)
    assert result.code == 0, result.err
    site = folder / "book/_build/html"
    page = (site / "book/generated/definitions.html").read_text(encoding="utf-8")
    claim = (site / "claims/p/lemma-2.html").read_text(encoding="utf-8")
    anchor = claim.partition('href="../../book/generated/definitions.html#')[2].partition('"')[0]
    assert page.count(f'id="{anchor}"') == 1
    assert page.count("stands for<") == 2
    assert TAG not in page
    assert "proved, 1 step on trust" in (site / "book/generated/status.html").read_text(encoding="utf-8")


def test_a_wide_row_of_a_meaning_is_broken():
    terms = " + ".join(f"x_{{{index}}}" for index in range(30))
    short = r"\begin{aligned}&a \\ &b = \begin{cases}1 & c \\ 2 & d\end{cases}\end{aligned}"
    assert displayed(with_short_rows(short)) == short
    wide = rf"\begin{{aligned}}a &= b \\ &= {terms}\end{{aligned}}"
    broken = displayed(with_short_rows(wide))
    assert broken != wide
    assert broken.replace(r" \\ &\qquad ", "") == wide
