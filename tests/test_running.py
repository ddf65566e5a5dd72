"""`verify check` and `verify refresh`, which execute notebooks."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import nbformat
import pytest


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source, execution_count=1) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def test_a_notebook_as_users_save_it_is_reproduced(cli, companion):
    def as_saved(content):
        content["metadata"]["kernelspec"]["name"] = "conda-env-thesis-py"
        content["cells"].append(nbformat.v4.new_code_cell(""))
        for cell in content["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\n", "\r\n")

    companion.edit(as_saved)
    companion.notebook.write_bytes(companion.notebook.read_bytes().replace(b"\n", b"\r\n"))
    checkpoints = companion.notebook.with_name(".ipynb_checkpoints")
    checkpoints.mkdir()
    shutil.copy(companion.notebook, checkpoints)
    notebook = companion.notebook.rename(companion.notebook.with_name("lemme é [1].ipynb"))
    before = notebook.read_bytes()
    result = cli("check", companion)
    assert (result.code, result.out) == (0, "Reproduced 1 notebook(s) and 2 claim(s).\n"), result.err
    assert notebook.read_bytes() == before
    assert "stale" not in cli("status", companion).out


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('+ s) / 2, "The', '+ s) / 3, "The', "does not follow"),
        ("4 * s / 5", "5 * s / 6", "differs from the stored"),
    ],
)
def test_an_edited_constant_names_the_notebook_and_the_cell(cli, companion, old, new, cause):
    position = companion.replace(old, new)
    result = cli("check", companion)
    assert result.code == 1
    assert re.search(rf"01-moments.ipynb: cell {position} .*{cause}", result.err)


def test_refreshing_does_not_hide_a_proof_that_broke(cli, companion):
    companion.replace("bound.conclude()", "bound.argue('Clearly.')")
    assert cli("refresh", companion).code == 0
    result = cli("check", companion)
    assert result.code == 1
    assert "lemma-1#1 is holds (certified), but the accepted ledger has holds (proved)" in result.err
    assert cli("check", companion, "--accept").code == 0
    accepted = json.loads((companion.folder / "notebooks/accepted-ledger.json").read_text())
    assert accepted["parts"]["mypaper/lemma-1#1"] == "holds (certified)"


def test_a_new_companion_passes_as_it_is_written(cli, tmp_path):
    for command in ("new", "check", "book"):
        result = cli(command, tmp_path / "mine")
        assert result.code == 0, result.err


def test_a_refreshed_record_has_to_match_exactly(cli, companion):
    assert cli("refresh", companion).code == 0
    assert cli("check", companion).code == 0
    companion.edit_record(lambda record: record["parts"][0].update(on_trust=[]))
    result = cli("check", companion)
    assert result.code == 1
    assert "record.parts[0].on_trust differs" in result.err


def test_a_claim_that_vanished_fails(cli, companion):
    write_notebook(companion.notebook, "x = 1")
    result = cli("check", companion)
    assert result.code == 1
    assert "mypaper/lemma-1#1 is gone" in result.err


@pytest.mark.parametrize("command", ["check", "refresh"])
def test_a_cell_that_never_ends_is_named(cli, tmp_path, command):
    notebook = write_notebook(tmp_path / "endless.ipynb", "x = 1", "while True: pass")
    before = notebook.read_bytes()
    result = cli(command, notebook, "--timeout", 3)
    assert result.code == 1
    assert "endless.ipynb: cell 2 (`while True: pass`) did not finish within 3 s" in result.err
    assert notebook.read_bytes() == before


def test_an_interrupted_refresh_leaves_the_notebook_whole(tmp_path):
    notebook = write_notebook(tmp_path / "slow.ipynb", "open('started', 'w')", "import time; time.sleep(60)")
    before = notebook.read_bytes()
    run = subprocess.Popen([sys.executable, "-m", "verify", "refresh", notebook], start_new_session=True)
    while not (tmp_path / "started").exists() and run.poll() is None:
        time.sleep(0.1)
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait() == 130
    assert notebook.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["slow.ipynb", "started"]


def test_the_tutorial_works_as_written(cli, companion, repository):
    text = (repository / "book/manual/tutorial.md").read_text(encoding="utf-8")
    notebook = write_notebook(
        companion.notebook.with_name("02-relu.ipynb"), *re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    )
    assert cli("refresh", notebook).code == 0
    assert cli("show", "mypaper/lemma-3", companion).out.startswith(
        "mypaper/lemma-3: false as printed, proved"
    )


def test_a_corrupt_accepted_ledger_is_named(cli, companion):
    (companion.folder / "notebooks/accepted-ledger.json").write_text("<<<<<<< HEAD")
    extra = write_notebook(companion.notebook.with_name("extra.ipynb"), "x = 1")
    for options, code in (([], 1), (["--accept"], 2)):
        result = cli("check", extra, *options)
        assert result.code == code
        assert "accepted-ledger.json: the accepted ledger is corrupt" in result.err
