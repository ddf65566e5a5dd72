import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from verify.cli import main
from verify.ledger.record import MIME, code_hash
from verify.ledger.upgrade import upgraded

RELEASED = Path(__file__).with_name("fixtures") / "released"


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


@pytest.fixture
def cli(capsys):
    """Run the `verify` command in this process."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run


def copy_released(name, folder):
    shutil.copytree(RELEASED / name, folder)
    for path in list(folder.rglob("*.stored")):
        path.rename(path.with_suffix(""))
    return folder


@pytest.fixture
def released(tmp_path):
    """Copy a companion that the released version stored."""
    return lambda name: copy_released(name, tmp_path / name)


@pytest.fixture
def store():
    """Write a notebook that holds one proved claim of format 2, with these fields in each part."""
    cells = json.loads((RELEASED / "restating/notebooks/01-steep.ipynb.stored").read_bytes())["cells"]
    model = upgraded(cells[-1]["outputs"][0]["data"][MIME])
    blank = model["parts"][0] | {"uses": [], "restatements": [], "on_trust": [], "steps": []}

    def write(folder, id, *, names=("1",), aliases=(), **fields):
        parts = [blank | {"id": f"{id}#{name}", "statement": {"of": id}} | fields for name in names]
        record = model | {"id": id, "aliases": aliases, "parts": parts}
        metadata = {"verify": {"code": code_hash(["card(claim)"])}}
        output = {"output_type": "display_data", "data": {MIME: record}, "metadata": metadata}
        cell = cells[-1] | {"source": "card(claim)", "outputs": [output]}
        path = folder / f"{id.replace('/', '-')}.ipynb"
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}))
        return path

    return write


class Companion:
    """The starter as it was released, and edits of its notebook."""

    def __init__(self, folder):
        copy_released("starter", folder)
        self.folder = folder
        self.notebook = folder / "notebooks/01-moments.ipynb"

    def __str__(self):
        return os.fspath(self.folder)

    def edit(self, change):
        content = json.loads(self.notebook.read_bytes())
        change(content)
        self.notebook.write_text(json.dumps(content, indent=1), encoding="utf-8")

    def edit_cell(self, containing, change):
        """Change the first code cell with this text, and return its position as messages count it."""
        cells = json.loads(self.notebook.read_bytes())["cells"]
        position = next(
            index
            for index, cell in enumerate(cells)
            if cell["cell_type"] == "code" and containing in "".join(cell["source"])
        )
        self.edit(lambda content: change(content["cells"][position]))
        return position + 1

    def replace(self, old, new):
        return self.edit_cell(old, lambda cell: cell.update(source="".join(cell["source"]).replace(old, new)))

    def edit_record(self, change, card="card(first)"):
        return self.edit_cell(card, lambda cell: change(cell["outputs"][0]["data"][MIME]))


@pytest.fixture
def companion(tmp_path):
    return Companion(tmp_path / "mon café [v2]")
