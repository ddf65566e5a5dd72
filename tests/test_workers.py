"""The processes that run notebooks: they are apart, they all end, and they take a notebook as it is saved."""

import codecs
import signal
import subprocess
import sys
from pathlib import Path
from time import sleep

import nbformat
import pytest

from verify.ledger import execution


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source, execution_count=1) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


@pytest.mark.parametrize("forks", [execution.CAN_FORK, False], ids=["native", "afresh"])
def test_a_notebook_sees_its_own_folder_and_nothing_of_the_last(cli, tmp_path, monkeypatch, forks):
    monkeypatch.setattr(execution, "CAN_FORK", forks)
    (tmp_path / "beside.py").write_text("value = 3")
    source = "import beside, json\nassert beside.value == 3 and not hasattr(json, 'mark')\njson.mark = 1"
    for name in "ab":
        write_notebook(tmp_path / f"{name}.ipynb", source)
    result = cli("check", tmp_path, "-j", 1)
    assert result.code == 0, result.err


def test_a_module_beside_the_notebook_hides_a_library_as_in_jupyter(cli, tmp_path):
    (tmp_path / "nbval.py").write_text("mine = True")
    result = cli("check", write_notebook(tmp_path / "a.ipynb", "from nbval import mine"))
    assert result.code == 0, result.err


def test_a_kernel_that_dies_fails_only_its_notebook(cli, tmp_path):
    write_notebook(tmp_path / "a.ipynb", "import os; os._exit(1)  # the longer, so it runs first")
    write_notebook(tmp_path / "b.ipynb", "x = 1")
    result = cli("refresh", tmp_path, "-j", 1)
    assert result.out == "Refreshed 1 of 2 notebook(s).\n"
    assert "killed the kernel" in result.err


def test_a_rough_figure_still_has_its_labels_typeset(cli, tmp_path):
    source = (
        "from verify import figure, show\nfig, ax = figure()\nax.set_title('$\\\\nosuch$')\nshow(fig, 'a')"
    )
    assert "ValueError" in cli("check", write_notebook(tmp_path / "a.ipynb", source)).err


def as_colab_saves(content):
    for cell in content["cells"]:
        for each in (cell, *cell.get("outputs", [])):
            if "execution_count" in each:
                each["execution_count"] = None


def test_a_byte_order_mark_a_capital_suffix_and_no_counts_change_nothing(cli, companion):
    companion.edit(as_colab_saves)
    notebook = companion.notebook.rename(companion.notebook.with_suffix(".IPYNB"))
    notebook.write_bytes(codecs.BOM_UTF8 + notebook.read_bytes())
    for target in (companion, notebook):
        assert cli("status", target).code == 0
    result = cli("check", companion)
    assert (result.code, result.out) == (0, "Reproduced 1 notebook(s) and 2 claim(s).\n"), result.err
    assert cli("refresh", notebook).code == 0


@pytest.mark.parametrize("edit", ["record", "new cell"])
def test_cells_without_counts_are_still_compared(cli, companion, edit):
    companion.edit(as_colab_saves)
    if edit == "record":
        companion.edit_record(lambda record: record.update(title="Another"))
    else:
        companion.edit(lambda content: content["cells"].insert(0, nbformat.v4.new_code_cell("print(1)")))
    result = cli("check", companion)
    assert result.code == 1
    assert "differs from the stored one" in result.err


def test_cleared_outputs_are_not_compared_and_the_rest_are(cli, tmp_path):
    clear = "from IPython.display import clear_output\n"
    notebook = write_notebook(
        tmp_path / "a.ipynb",
        clear + "print('gone'); clear_output(); print('kept')",
        "print('kept'); clear_output(wait=True)",
        "for k in range(3):\n    clear_output(wait=True)\n    print(k, 'kept')",
    )
    assert cli("refresh", notebook).code == 0
    result = cli("check", notebook)
    assert result.code == 0, result.err
    notebook.write_text(notebook.read_text().replace("2 kept", "1 kept"))
    assert "cell 3 (`for k in range(3):`) gives an output that differs" in cli("check", notebook).err


def test_a_final_semicolon_hides_a_result_from_the_check_too(cli, tmp_path):
    notebook = write_notebook(tmp_path / "a.ipynb", "%pwd\nprint('kept')\n1 + 1;  # quiet", "", "2 + 2")
    assert cli("refresh", notebook).code == 0
    result = cli("check", notebook)
    assert result.code == 0, result.err
    notebook.write_text(notebook.read_text().replace("1 + 1;", "1 + 1"))
    assert "cell 1 (`%pwd`) gives an output that differs" in cli("check", notebook).err


def test_a_difference_is_shown_however_many_lines_agree_before_it(cli, tmp_path):
    notebook = write_notebook(tmp_path / "a.ipynb", "display(*range(40), 6 * 7)")
    assert cli("refresh", notebook).code == 0
    notebook.write_text(notebook.read_text().replace("6 * 7)", "6 * 7, 111 * 11)"))
    assert "1221" in cli("check", notebook).err


def state_and_parent(pid):
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return "gone", 0
    return state, int(parent)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("command", "number"), [("check", signal.SIGTERM), ("refresh", signal.SIGTERM), ("check", signal.SIGKILL)]
)
def test_ending_the_command_ends_worker_kernel_and_solver(tmp_path, command, number):
    notebook = write_notebook(
        tmp_path / "slow.ipynb",
        "import os, pathlib\nfrom verify.engine.proving.algebra import solver\n"
        "pathlib.Path('draft').write_text(str(solver._WORKER._running().pid))\n"
        "os.rename('draft', 'solver')\nwhile True: pass",
    )
    before = notebook.read_bytes()
    run = subprocess.Popen([sys.executable, "-m", "verify", command, notebook])
    while not (tmp_path / "solver").exists() and run.poll() is None:
        sleep(0.05)
    family = [int((tmp_path / "solver").read_text())]
    while (parent := state_and_parent(family[-1])[1]) not in (run.pid, 0):
        family.append(parent)
    assert len(family) == 4
    run.send_signal(number)
    assert run.wait() == (143 if number == signal.SIGTERM else -number)
    for _ in range(600):
        if not (alive := [pid for pid in family if state_and_parent(pid)[0] not in ("gone", "Z")]):
            break
        sleep(0.05)
    assert alive == []
    assert notebook.read_bytes() == before
