"""The book as stored: nothing is missing, and what its prose counts is what the ledger says."""

import json
import re
import subprocess
import sys

import jupytext
import pytest

import verify.neuron
from verify.ledger.project import Project
from verify.render.status import counts
from verify.render.words import is_ours

# Every statement of each paper, with the numbers under which it is restated.
INVENTORY = {
    "dktz22": """
        figure-1 def-10 remark-11 fact-28 claim-58 lemma-59 remark-48 prop-9=prop-24 lemma-13=lemma-25
        claim-36 lemma-35 lemma-34 lemma-16 lemma-17 lemma-18 claim-37 claim-39 lemma-38 lemma-40
        lemma-41 prop-15=prop-33 claim-27 claim-29 claim-30 claim-31=claim-42 prop-14=prop-26 lemma-43
        thm-12=thm-4=thm-32 claim-45 claim-46 prop-21=prop-44 thm-19=thm-7=thm-47 restarts
        lemma-50=lemma-57 claim-51=claim-60 thm-22=thm-5=thm-49 claim-53=claim-62 lemma-54=lemma-61
        claim-55=claim-56 thm-23=thm-8=thm-52 cor-63 fact-65 cor-64 lemma-66
    """,
    "fcg20": """
        lemma-b.1 lemma-3.5 fact-c.2 lemma-c.1=lemma-3.10 eq-c.5=eq-d.6 lemma-3.8 lemma-3.9 thm-3.3
        lemma-d.1 lemma-d.3 lemma-d.4 thm-4.1 lemma-e.2 assumption-e.3 thm-e.4 lemma-e.6 lemma-e.7
        lemma-e.8 thm-e.1 sgd-output
    """,
}


@pytest.fixture(scope="module")
def project():
    return Project()


def test_every_statement_has_an_entry_under_all_its_numbers(project):
    expected = {
        f"{paper}/{name}": {f"{paper}/{alias}" for alias in aliases}
        for paper, entries in INVENTORY.items()
        for name, *aliases in (entry.split("=") for entry in entries.split())
    }
    of_papers = [statement for statement in project.statements if not is_ours(statement)]
    assert {statement["id"]: set(statement["aliases"]) for statement in of_papers} == expected


def test_the_ledger_is_sound_fresh_and_accepted(project):
    assert (project.root / "accepted-ledger.json").exists()
    assert project.problems() + project.departures() == []
    assert [statement["id"] for statement in project.statements if statement["stale"]] == []


@pytest.mark.parametrize("paper", INVENTORY)
def test_the_readme_counts_are_the_ledgers(project, repository, paper):
    statements = [statement for statement in project.statements if statement["id"].startswith(paper)]
    row = next(line for line in (repository / "README.md").read_text().splitlines() if f"| `{paper}`" in line)
    assert re.findall(r"\d+", row.replace(paper, "")) == [str(count) for count in counts(statements).values()]


def test_every_chapter_has_one_parameter_cell_and_no_warning(project):
    for path in project.selected:
        cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
        tagged = [cell for cell in cells if "parameters" in cell["metadata"].get("tags", [])]
        assert len(tagged) == 1, path
        assert "with exploring()" in "".join(tagged[0]["source"]), path
        assert not [out for cell in cells for out in cell["outputs"] if out.get("name") == "stderr"], path


def test_each_notebook_equals_its_text_twin(project):
    def cells(path):
        found = jupytext.read(path).cells
        return [(cell.cell_type, cell.source.strip(), cell.metadata.get("tags", [])) for cell in found]

    assert {path.with_suffix(".ipynb") for path in project.root.rglob("[0-9]*.py")} == set(project.selected)
    for path in project.selected:
        assert cells(path.with_suffix(".py")) == cells(path), (
            f"{path} differs from its twin: run make refresh"
        )


def test_no_chapter_has_an_undefined_name_behind_its_star_imports(project, tmp_path):
    for path in project.selected:
        code = path.with_suffix(".py").read_text(encoding="utf-8")
        for package in (verify, verify.neuron):
            names = ", ".join(package.__all__)
            code = code.replace(
                f"from {package.__name__} import *", f"from {package.__name__} import {names}"
            )
        (tmp_path / f"{path.parent.name}-{path.stem}.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F403,F821", tmp_path]
    found = subprocess.run(command, capture_output=True, text=True, check=False)
    assert found.returncode == 0, found.stdout + found.stderr


def test_with_deps_adds_what_a_claim_rests_on():
    alone, closed = Project(["dktz22/thm-32"]), Project(["dktz22/thm-32"], with_deps=True)
    assert len(alone.selected) == 1
    assert {"dktz22/thm-12", "dktz22/claim-36"} <= {statement["id"] for statement in closed.statements}


def test_the_clone_itself_names_the_book(project, repository):
    assert Project([str(repository)]).selected == project.selected


def test_a_false_statement_shows_the_severity_of_its_false_part(cli):
    row = next(line for line in cli("status").out.splitlines() if line.startswith("dktz22/prop-33 "))
    assert "false as printed" in row and "depends on the reading" in row
