"""`verify report`, and the LaTeX to cite: both have to compile, and to say what was written."""

import json
import os
import random
import re
import shutil
import subprocess
import unicodedata

import pytest

from verify.ledger.project import Project
from verify.ledger.record import MIME
from verify.render import glyphs, tex, vocabulary
from verify.render.citing import citable_latex

NASTY = r"At most 5% of a_b, #1 & ε ≤ ‖w‖₂² in ℝ {x} ~ ^ \input{none} --flag <é|ł> 中 😀 ^^5c [end]"
RATED = {"severity": "corner", "cause": "50% of $ε_1$", "summary": NASTY}
WITNESS = {"why": NASTY, "values": ["a%b = 2"], "given": [], "meets": [NASTY], "steps": []}
LOSS = {"name": "loss", "latex": "F(w)", "meaning": r"\mathbb E (y - w)^2", "about": "The 100% loss."}


@pytest.fixture
def compiled():
    """Run pdflatex and bibtex on a file, and return its log and the text of its pages."""
    if missing := [name for name in ("pdflatex", "bibtex", "pdftotext") if not shutil.which(name)]:
        (pytest.fail if os.environ.get("REQUIRE_LATEX") else pytest.skip)(f"{missing[0]} is not on the path")

    def compile_(path, with_bibliography=True):
        latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
        passes = [latex, ["bibtex", path.stem], latex, latex] if with_bibliography else [latex]
        for command in [*passes, ["pdftotext", f"{path.stem}.pdf", "-"]]:
            done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
            assert done.returncode == 0, done.stdout[-2000:]
        log = path.with_suffix(".log").read_text(errors="replace")
        assert "Missing character" not in log
        assert not with_bibliography or "undefined references" not in log
        return log, " ".join(done.stdout.split())

    return compile_


def document(path, paragraphs):
    body = "\n\n".join(paragraphs)
    path.write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    )
    return path


def retitle(path, **fields):
    content = json.loads(path.read_bytes())
    content["cells"][0]["outputs"][0]["data"][MIME].update(fields)
    path.write_text(json.dumps(content))


@pytest.fixture
def nasty(store, tmp_path):
    folder = tmp_path / "mon café [v2]"
    false = store(
        folder,
        "my_paper.v2/lemma-1_a",
        verdict="false-as-printed",
        setting=[NASTY, "It costs $5, or 10% of $6.", r"$\frac{1}$ $x^$ $\R$ $}$ $\end{document}$"],
        where=[["ε", "[a] #2"]],
        ratings=[RATED],
        witnesses=[WITNESS | {"sides": ["a^2 = 4321", "a = 1234"]}],
        faults=[{"why": NASTY, "page": "§3 & A_1", "latex": r"\text{5% of_it} & 1", "values": []}],
        definitions=[LOSS],
    )
    retitle(false, title=NASTY, page=17, misprints=[{"printed": "[*] 5%", "read": "&", "page": "#4"}])
    retitle(store(folder, "my_paper.v2/thm-2", setting=[NASTY]), paper_uses=["my_paper.v2/lemma-1_a"])
    store(folder, "other/lemma-1")
    return folder


def test_the_report_of_this_book_compiles(cli, compiled, tmp_path):
    result = cli("report", "--out", tmp_path)
    assert (result.code, result.err) == (0, "")
    for paper, author in (("dktz22", "Diakonikolas"), ("fcg20", "Frei")):
        log, pages = compiled(tmp_path / f"{paper}.tex")
        assert author in pages
        assert "model-written" in pages
        assert pages.index("What survives") < pages.index("Witness.")
        assert not [width for width in re.findall(r"Overfull \\hbox \((\d+)", log) if int(width) > 30]
        assert r"\ttfamily" not in (tmp_path / f"{paper}.tex").read_text(), "a formula is shown as typed"


def test_a_nasty_report_compiles_and_keeps_its_text(cli, compiled, nasty, tmp_path):
    result = cli("report", nasty, "--paper", "my_paper.v2", "--out", tmp_path / "out")
    assert result.out.strip() == str(tmp_path / "out/my_paper.v2.tex")
    assert "no entry with the key my_paper.v2" in result.err
    assert not (tmp_path / "out/other.tex").exists()
    _, pages = compiled(tmp_path / "out/my_paper.v2.tex")
    for shown in (
        *("At most 5% of a", "#1 & ε ≤", r"\input{none}", "--flag", "[U+4E2D]", "[end]", r"\end{document}"),
        *(
            "Findings in a corner",
            "p. 17",
            "4321",
            "1234",
            "None is offered",
            "lean on it: Theorem 2 (holds)",
        ),
        *("The 100% loss. F (w) stands for", "[*] 5%", "No bibliographic data"),
    ):
        assert shown in pages


def test_the_bibliography_is_the_companions(cli, compiled, nasty, tmp_path):
    entry = '@article{other, author = "Erdős, Pál", title = {On {$L_2$} and Δ}, journal = {J}, year = 1950}'
    (nasty / "references.bib").write_text(entry, encoding="utf-8")
    assert cli("report", nasty, "--paper", "other", "--out", tmp_path).err == ""
    _, pages = compiled(tmp_path / "other.tex")
    assert pages.startswith("A note on “On L2 and ∆”")
    assert "No fault was found" in pages
    assert "1950" in pages


def test_a_report_replaces_only_its_own_unedited_files(cli, nasty, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("report", nasty).code == cli("report", nasty).code == 0
    note = tmp_path / "_build/report/other.tex"
    note.write_text(edited := note.read_text() + "% Mine.")
    result = cli("report", nasty)
    assert (result.code, note.read_text()) == (2, edited)
    assert "other.tex" in result.err
    assert "there is my_paper.v2, other" in cli("report", nasty, "--paper", "third").err


def test_a_stale_record_gets_no_report(cli, companion, tmp_path):
    companion.replace("card(second)", "pass\ncard(second)")
    result = cli("report", companion, "--out", tmp_path / "out")
    assert result.code == 1
    assert "stale" in result.err
    assert not (tmp_path / "out").exists()


def test_the_latex_to_cite_stands_on_its_own(compiled, nasty, tmp_path):
    statements = Project().statements + Project([str(nasty)]).statements
    citable = {part["id"]: citable_latex(part, each) for each in statements for part in each["parts"]}
    assert r"Lemma 40 of \cite[{p. 27}]{dktz22}, corrected" in citable["dktz22/lemma-40#corrected"]
    assert "Here $F(w)$ stands for" in citable["my_paper.v2/lemma-1_a#1"]
    assert [name for name, latex in citable.items() if re.search(r"\d0{6}", latex)] == []
    _, pages = compiled(document(tmp_path / "cited.tex", citable.values()), with_bibliography=False)
    assert "At most 5% of a" in pages


def test_every_known_command_and_character_compiles(compiled, tmp_path):
    formulas = [f"a {name} b" for name in vocabulary.SYMBOLS]
    formulas += [rf"{name}\limits_a" for name in vocabulary.OPERATORS]
    formulas += [rf"\left{name} a \right{name}" for name in vocabulary.DELIMITERS]
    formulas += [f"{name}(" for name in vocabulary.SIZES]
    formulas += [f"{name}{{A}}{{B}}" for name in [*vocabulary.ARGUMENTS, *vocabulary.TEXTS]]
    formulas += [rf"\begin{{{name}}}{{c}} a \\ [b] \end{{{name}}}" for name in vocabulary.ENVIRONMENTS]
    assert [each for each in formulas if r"\ttfamily" in tex.formula(each)] == []
    points = [*range(0x400), *range(0x1E00, 0x2330), *range(0x27E0, 0x27F0), *range(0x1D400, 0x1D800)]
    characters = [chr(point) for point in points if unicodedata.category(chr(point)) != "Cn"]
    paragraphs = [*map(tex.math, sorted(formulas))]
    paragraphs += [f"{tex.plain(f'{each}a{each}')} {tex.math(f'x^{each} {each}')}" for each in characters]
    assert all(paragraph.isascii() for paragraph in paragraphs)
    compiled(document(tmp_path / "all.tex", paragraphs), with_bibliography=False)


def test_any_formula_compiles(compiled, tmp_path):
    pieces = r"""a 1 ε ² { } { } ^ _ ' & \\ % # $ [ ] * ( ~ \ \frac \sqrt \hat \text \left \right \middle \big
    \sum \limits \operatorname \mathbb \begin{cases} \end{cases} \begin{aligned} \end{aligned} \par \not \,
    \substack \alpha \underbrace \colon \pmod \dots \boldsymbol \bmod \displaystyle""".split()  # noqa: SIM905
    draw = random.Random(0)
    formulas = [draw.choice(["", " "]).join(draw.choices(pieces, k=draw.randint(1, 6))) for _ in range(8000)]
    compiled(document(tmp_path / "any.tex", map(tex.math, formulas)), with_bibliography=False)


@pytest.mark.parametrize(
    ("written", "latex"),
    [
        ("5% of $x_{1}$", r"5\% of $x_{1}$"),
        (r"$\alpha ≤ 500000000000$", r"$\alpha \leq  {5 \cdot 10^{11}}$"),
        ("w₂ ∈ ℝ", r"w\ensuremath{{}_{2}} \ensuremath{\in} \ensuremath{\mathbb{R}}"),
        (r"$\mathbb 1$", r"$\mathbf{1}$"),
        (r"$\R$", r"$\text{\ttfamily \textbackslash{}R}$"),
    ],
)
def test_text_as_latex(written, latex):
    assert tex.text(written) == latex
    assert "".join(glyphs.clusters(written)) == written
