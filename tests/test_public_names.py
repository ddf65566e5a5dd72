"""A type checker sees the names that are imported on first use, and no others."""

import ast
from importlib import import_module
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["verify", "verify.learn"])
def test_the_typed_names_are_the_lazy_ones(name):
    package = import_module(name)
    body = ast.parse(Path(package.__file__).read_bytes()).body
    [guard] = [
        node for node in body if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    ]
    typed = {alias.asname: node.module for node in guard.body for alias in node.names}
    assert typed == {public: f"{name}.{module}" for public, module in package._MODULE_OF.items()}
    assert not [node for node in body if isinstance(node, ast.FunctionDef) and node.name == "__getattr__"]
