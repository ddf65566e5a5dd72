"""The generated pages of a small book."""

import html

from verify.ledger.typesetting import displayed
from verify.render.markup import display_math, unbroken
from verify.render.words import label

HOSTILE = "<script>alert(1)</script> **bold** $x$ {eval}`1`\n```\n# no"


def page(companion, name):
    return (companion.folder / f"book/_build/html/{name}.html").read_text(encoding="utf-8")


def test_a_book_has_errata_and_keeps_a_title_as_text(cli, companion):
    companion.edit_record(lambda record: record.update(title=HOSTILE), card="card(second)")
    result = cli("book", companion)
    assert result.out.strip() == str(companion.folder / "book/_build/html/index.html"), result.err
    for name in (
        "notebooks/01-moments",
        "claims/mypaper/lemma-2",
        "book/generated/status",
        "book/generated/graph",
    ):
        assert html.escape(HOSTILE) in page(companion, name)
        assert "<script>alert" not in page(companion, name)
    errata = page(companion, "book/generated/errata")
    assert html.escape(HOSTILE) in errata
    assert "Witness." in errata
    assert "Lemma 1" not in errata.partition("Root cause")[2]
    assert r"\frac{3}{4}" in page(companion, "book/generated/constants")
    download = companion.folder / "book/_build/html/notebooks/01-moments.ipynb"
    assert download.read_bytes() == companion.notebook.read_bytes()


def test_cards_show_effective_grades_and_errata_spare_reconstructions(cli, companion):
    def weaken(record):
        record["source"] = "reconstructed"
        record["parts"][1]["grade"] = "tested"

    companion.edit_record(weaken, card="card(second)")
    companion.edit_record(lambda record: record["parts"][0].update(uses=["mypaper/lemma-2#corrected"]))
    assert (
        cli("book", companion.folder / "notebooks", "--out", companion.folder / "book/_build/html").code == 0
    )
    assert "<strong>tested</strong> · <code>mypaper/lemma-1" in page(companion, "notebooks/01-moments")
    assert "false as reconstructed" in page(companion, "book/generated/status")
    assert "Lemma 2" not in page(companion, "book/generated/errata")


def test_an_unknown_id_or_a_cycle_fails_the_build(cli, companion):
    for used, cause in (("mypaper/lemma-9#1", "unknown id"), ("mypaper/lemma-1#1", "cycle")):
        companion.edit_record(lambda record, used=used: record["parts"][0].update(uses=[used]))
        result = cli("book", companion)
        assert result.code == 1
        assert cause in result.err


def test_labels():
    names = ["p/thm-12", "p/lemma-b.1", "p/eq-c.5", "p/sgd-output"]
    assert [label(name) for name in names] == ["Theorem 12", "Lemma B.1", "Equation C.5", "SGD output"]


def test_a_page_joins_the_lines_that_were_broken_at_a_guess_and_no_others():
    rows = r"\begin{gathered}a = 1 \\ b = 2\end{gathered}"
    wide = " + ".join(f"x_{{{n}}}" for n in range(40)) + f" + {rows}"
    for output in (display_math(wide), rf"$\displaystyle {displayed(wide)}$"):
        assert output.count("gathered") == 4
        assert wide.replace(" ", "") in unbroken(output).replace(" ", "")
        assert unbroken(output).count("gathered") == 2
    assert unbroken(display_math(rows)) == display_math(rows)
