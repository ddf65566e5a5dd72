"""`verify check --changed`, and the order in which notebooks run."""

import json
import shutil
import subprocess

import pytest

from verify.ledger import execution, fingerprints
from verify.ledger.execution import Run
from verify.ledger.history import CACHE
from verify.ledger.record import MIME


class Shelf:
    """Notebook b uses a, c only recalls a, and d stands alone. Runs are recorded and not made."""

    def __init__(self, cli, store, folder):
        self.cli, self.folder = cli, folder
        self.failing, self.seconds, self.meanwhile = set(), {}, lambda: None
        for name in "acd":
            store(folder, f"p/{name}")
        store(folder, "p/b", uses=["p/a#1"])
        self.edit("c", lambda cells: cells.append(cells[0] | {"source": "recall('p/a#1')", "outputs": []}))

    def run_notebooks(self, action, paths, *_):
        names = [path.stem[-1] for path in paths]
        self.ran += "".join(names)
        self.meanwhile()
        return [
            Run(path, "fails" if name in self.failing else None, self.seconds.get(name, 1))
            for name, path in zip(names, paths, strict=True)
        ]

    def check(self, *options):
        self.ran = ""
        self.result = self.cli("check", self.folder, *options)
        return "".join(sorted(self.ran))

    def edit(self, name, change):
        path = self.folder / f"p-{name}.ipynb"
        content = json.loads(path.read_bytes())
        change(content["cells"])
        path.write_text(json.dumps(content))

    def edit_part(self, name, **fields):
        self.edit(name, lambda cells: cells[0]["outputs"][0]["data"][MIME]["parts"][0].update(fields))

    def add_code(self, name, source):
        self.edit(name, lambda cells: cells.append(cells[0] | {"source": source, "outputs": []}))


@pytest.fixture
def shelf(cli, store, tmp_path, monkeypatch):
    shelf = Shelf(cli, store, tmp_path / "shelf")
    monkeypatch.setattr(execution, "run_notebooks", shelf.run_notebooks)
    assert shelf.check("--accept") == "abcd"
    assert shelf.result.code == 0, shelf.result.err
    return shelf


def test_only_a_change_reruns_a_real_notebook(cli, companion):
    assert "Reproduced 1 notebook(s)" in cli("check", companion, "--changed").out
    again = cli("check", companion, "--changed")
    assert (again.code, again.err) == (0, "")
    assert again.out == "Reproduced 0 notebook(s); 1 had not changed. The ledger has 2 claim(s).\n"
    companion.replace("4 * s / 5", "5 * s / 6")
    assert "differs from the stored" in cli("check", companion, "--changed").err


def test_a_plain_check_runs_everything_again(shelf):
    assert shelf.check("--changed") == ""
    assert shelf.check() == "abcd"


def test_prose_counts_and_twins_are_no_change(shelf):
    shelf.edit("a", lambda cells: cells[0].update(execution_count=77))
    shelf.edit("a", lambda cells: cells.append({"cell_type": "markdown", "metadata": {}, "source": "Hello"}))
    (shelf.folder / "p-a.py").write_text("# Hello")
    assert shelf.check("--changed") == ""


def test_code_and_stored_outputs_rerun_their_own_notebook(shelf):
    shelf.add_code("a", "x = 1")
    assert shelf.check("--changed") == "a"
    shelf.edit_part("a", instances=[{"label": "new", "rigorous": True, "values": []}])
    assert shelf.check("--changed") == "a"
    assert shelf.check("--changed") == ""


def test_a_changed_result_reruns_its_users(shelf):
    shelf.edit_part("a", statement={"of": "another"})
    assert shelf.check("--changed") == "abc"


def test_a_computed_id_may_be_any_and_an_unknown_one_always_runs(shelf):
    shelf.add_code("b", "recall('elsewhere/lemma-1', companion='../other')")
    shelf.add_code("c", "recall(name)")
    assert shelf.check("--changed") == "bc"
    assert shelf.check("--changed") == "b"
    shelf.edit_part("d", statement={"of": "another"})
    assert shelf.check("--changed") == "bcd"


def test_modules_and_named_files_count_as_code(shelf):
    shelf.add_code("d", "open('data.csv')")
    for text in ("1", "2"):
        (shelf.folder / "data.csv").write_text(text)
        assert shelf.check("--changed") == "d"
        (shelf.folder / "tools.py").write_text(text)
        assert shelf.check("--changed") == "abcd"


@pytest.mark.parametrize("name", ["kernel.py", "sympy-2.0.dist-info"])
def test_another_installation_reruns_everything(shelf, tmp_path, monkeypatch, name):
    (package := tmp_path / "package").mkdir()
    monkeypatch.setattr(fingerprints, "PACKAGE", package)
    monkeypatch.syspath_prepend(package)
    shelf.check()
    (package / name).touch()
    assert shelf.check("--changed") == "abcd"


def test_a_failure_is_run_until_it_passes(shelf):
    shelf.failing = {"d"}
    shelf.check()
    assert (shelf.check("--changed"), shelf.result.code) == ("d", 1)
    shelf.failing = set()
    assert [shelf.check("--changed"), shelf.check("--changed")] == ["d", ""]


def test_an_edit_during_the_run_is_not_taken_as_checked(shelf):
    shelf.meanwhile = lambda: shelf.add_code("d", "x = 1")
    shelf.check()
    shelf.meanwhile = lambda: None
    shelf.edit("d", list.pop)
    assert shelf.check("--changed") == "d"


def test_the_accepted_ledger_is_still_compared(shelf):
    accepted = shelf.folder / "accepted-ledger.json"
    accepted.write_text(accepted.read_text().replace("(proved)", "(tested)"))
    assert (shelf.check("--changed"), shelf.result.code) == ("", 1)
    assert "the accepted ledger has holds (tested)" in shelf.result.err


@pytest.mark.parametrize("content", ["", "[]", '{"a": 1}', '{"a": [1, "x"]}', None])
def test_a_damaged_memory_runs_everything(shelf, content):
    if content is None:
        shutil.rmtree(shelf.folder / CACHE)
        (shelf.folder / CACHE).touch()
    else:
        (shelf.folder / CACHE / "checks.json").write_text(content)
    assert (shelf.check("--changed"), shelf.result.code) == ("abcd", 0)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_the_memory(shelf):
    subprocess.run(["git", "init", "-q"], cwd=shelf.folder, check=True)
    listed = subprocess.check_output(["git", "status", "--porcelain"], cwd=shelf.folder, text=True)
    assert "p-a.ipynb" in listed and CACHE not in listed


def test_the_longest_starts_first(shelf):
    shelf.seconds = {"a": 2, "b": 9, "c": 1, "d": 5}
    shelf.check()
    shelf.check()
    assert shelf.ran == "bdac"
