"""Chapters in a real JupyterLab, which is served on loopback for these tests."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest

from verify.ledger.record import MIME

SET_UP = """import sympy as sp
from verify import Claim, E, Gaussian, Random, card
X, Z = Random("X"), Random("Z", law="gaussian")
s, (x, h) = sp.Symbol("s", positive=True), sp.symbols("x h", real=True)
claim = Claim("paper/lemma-1", "Moments", source="pdf", page=2)
true = claim.part(hypotheses=[sp.Eq(E(X**2), s**2)], conclusion=E(abs(X)) <= s)
false = claim.part("2", conclusion=E(abs(s * Z)) <= 3 * s / 4)"""
EVIDENCE = """claim.misprint("a", "b", 2)
half = true.define(h, s / 2)
lifted = true.lift(abs(X) <= (X**2 / s + s) / 2, "The two means.")
true.conclude(using=[lifted, half])
true.faulty_step(s <= 1, "It may be large.", 2, at={s: 2})
for label in ("Gaussian.", "Gaussian."):
    true.instance(label, {X: Gaussian(x), s: 1})
true.control("Half.", conclusion=E(abs(X)) <= s / 2)
false.witness("A Gaussian.", values={s: 1}).refute()
false.control("More.", conclusion=E(abs(s * Z)) <= 4 * s / 5)
card(claim)"""

CELLS = "jupyterapp.shell.currentWidget.content.model.toJSON().cells"


@pytest.fixture(scope="module")
def lab(chromium, repository, tmp_path_factory):
    """Opens a notebook, with its kernel ready."""
    home = tmp_path_factory.mktemp("lab")
    shutil.copy(repository / "notebooks/start/01-explore.ipynb", home)
    cells = [*map(nbformat.v4.new_code_cell, (SET_UP, EVIDENCE))]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), home / "twice.ipynb")
    token = secrets.token_hex()
    folders = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    offline = ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    offline.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    environment = os.environ | folders | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options, *offline], cwd=home, env=environment
    ) as server:
        try:
            # The page that leads to the server is written after the file with its address.
            while not [*home.glob("RUNTIME/jpserver-*.html")]:
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.1)
            url = json.loads(next(home.glob("RUNTIME/jpserver-*.json")).read_bytes())["url"]

            def open_notebook(name):
                tab = chromium.new_page(viewport={"width": 1280, "height": 800})
                tab.set_default_timeout(300_000)
                tab.goto(f"{url}lab/workspaces/{name[:2]}/tree/{name}?token={token}")
                session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
                tab.wait_for_function(f"{session}?.kernel?.status === 'idle'", polling=200)
                return tab

            yield open_notebook
        finally:
            server.terminate()


def run(tab, command):
    tab.evaluate("async command => { await jupyterapp.commands.execute(command) }", f"notebook:{command}")
    cells = tab.evaluate(CELLS)
    assert not [each for cell in cells for each in cell.get("outputs", []) if each["output_type"] == "error"]
    return cells


def test_a_cell_run_twice_gives_the_same_card(lab):
    tab = lab("twice.ipynb")
    first = run(tab, "run-all-cells")[1]
    tab.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    second = run(tab, "run-cell")[1]
    assert second["execution_count"] == first["execution_count"] + 1
    assert second["outputs"][0]["data"] == first["outputs"][0]["data"]
    # What one run says twice stays twice.
    assert len(second["outputs"][0]["data"][MIME]["parts"][0]["instances"]) == 2
    tab.close()


def test_a_figure_follows_its_slider_after_run_all(lab):
    tab = lab("01-explore.ipynb")
    cells = run(tab, "run-all-cells")
    figures = [n for n, cell in enumerate(cells) if "plotly" in json.dumps(cell.get("outputs", []))]
    assert len(figures) == 3
    for position in figures:
        notebook = "jupyterapp.shell.currentWidget.content"
        tab.evaluate(f"async () => {{ await {notebook}.scrollToItem({position}) }}")
        plot = tab.locator(f'[data-windowed-list-index="{position}"] .js-plotly-plot')
        rail = plot.locator(".slider-rail-touch-rect").first
        rail.scroll_into_view_if_needed()
        height = plot.bounding_box()["height"]
        rail.click(position={"x": rail.bounding_box()["width"] - 12, "y": 10}, force=True)
        tab.wait_for_function("plot => plot.data[0].visible === false", arg=plot.element_handle())
        assert plot.bounding_box()["height"] == height > 500
        assert plot.locator(".main-svg").first.bounding_box()["height"] > 500
    tab.close()
