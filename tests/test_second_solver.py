"""`verify check --second-solver`."""

import os
import re
from pathlib import Path

import pytest
import sympy as sp

from verify.engine.proving.algebra.relaxation import may_hold
from verify.engine.proving.algebra.solver import PROOFS_FOLDER
from verify.ledger.second_solver import with_second_solver

pytest.importorskip("cvc5")


def test_the_proofs_of_a_companion_are_confirmed_and_its_outputs_unchanged(cli, companion):
    result = cli("check", "--second-solver", companion)
    assert result.code == 0, result.err
    assert re.search(r"cvc5 confirmed [1-9]\d*, disputed 0 .*\nReproduced 1 notebook", result.out)
    assert PROOFS_FOLDER not in os.environ


def test_a_disagreement_is_a_problem_and_its_script_is_kept(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    x, y = sp.symbols("x y", real=True)
    wrong = "(declare-const x Real)(assert (> (* x x) 2.0))"

    def run():
        for _ in range(2):
            assert not may_hold([x**2 + y**2 < x * y])
        Path(os.environ[PROOFS_FOLDER], "wrong.smt2").write_text(wrong)
        return []

    (problem,) = with_second_solver(run)
    assert Path(problem.removeprefix("z3 answers unsat, but cvc5 sat, to ")).read_text() == wrong
    assert "of 2 distinct proof(s) by z3, cvc5 confirmed 1, disputed 1 and left 0" in capsys.readouterr().out


@pytest.fixture
def fake_cvc5(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return tmp_path / "cvc5.py"


def test_a_script_on_which_cvc5_dies_is_unknown(fake_cvc5, capsys):
    fake_cvc5.write_text("import os\ndef Solver(_): os._exit(1)\ndef TermManager(): pass")

    def run():
        for name in "ab":
            Path(os.environ[PROOFS_FOLDER], f"{name}.smt2").write_text("(assert false)")
        return []

    assert with_second_solver(run) == []
    assert "confirmed 0, disputed 0 and left 2 unknown" in capsys.readouterr().out


def test_a_missing_cvc5_is_named_before_any_notebook_runs(cli, companion, fake_cvc5):
    fake_cvc5.write_text("raise ModuleNotFoundError('No module named cvc5')")
    result = cli("check", "--second-solver", companion)
    assert result.code == 2 and "single-neuron-verify[cvc5]" in result.err and "[1/1]" not in result.err
