"""The kernel with one expression of its source changed. Only the running code changes, and no file."""

import ast
import importlib
import inspect
from contextlib import contextmanager
from functools import cache, reduce
from pathlib import Path

import pytest

from verify.logic import kernel

SOURCES = {path.stem: path.read_text("utf-8") for path in sorted(Path(kernel.__file__).parent.glob("*.py"))}


def _module(name):
    return importlib.import_module(f"{kernel.__name__}.{name}")


@cache
def _definitions():
    """Each function and method, as `module.function` or `module.Class.method`."""
    found = {}
    for module, source in SOURCES.items():
        for node in ast.parse(source).body:
            owner, members = (f"{node.name}.", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
            found |= {f"{module}.{owner}{d.name}": d for d in members if isinstance(d, ast.FunctionDef)}
    return found


def calls(tree, callee):
    def name(node):
        return getattr(node.func, "id", None) or getattr(node.func, "attr", None)

    found = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and name(node) == callee)
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def sites():
    """Each side condition as (function, callee, ordinal). The one in `shaped` counts once for each caller."""
    return [
        (function, callee, ordinal)
        for function, tree in _definitions().items()
        for callee in ("require", "shaped")
        for ordinal in range(len(calls(tree, callee)))
        if function != "theorem.shaped"
    ]


def dropped(function, callee, ordinal):
    tree = ast.parse(ast.unparse(_definitions()[function]))
    node = calls(tree, callee)[ordinal]
    if callee == "require":
        node.args[0] = ast.Constant(True)
    else:
        node.func, node.args[1] = ast.Name("getattr"), ast.Constant("args")
    return _running(function, ast.unparse(tree))


def rewritten(function, old, new):
    """`old` is spelled as `ast.unparse` spells it, so that the layout of the source does not matter."""
    source = ast.unparse(_definitions()[function])
    assert source.count(old) == 1, f"{function} no longer holds {old} exactly once"
    return _running(function, source.replace(old, new))


@contextmanager
def _running(function, source):
    module, *path = function.split(".")
    target = inspect.unwrap(reduce(getattr, path, _module(module)))
    code = next(part for part in compile(source, function, "exec").co_consts if _is_named(part, path[-1]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(target, "__code__", code)
        _forget()
        try:
            yield
        finally:
            _forget()


def _is_named(part, name):
    return inspect.iscode(part) and part.co_name == name


def _forget():
    """Neither kernel may see what the other has cached."""
    for name in SOURCES.keys() - {"__init__", "axioms"}:
        for member in vars(_module(name)).values():
            if hasattr(member, "cache_clear") and member.__module__.startswith(kernel.__name__):
                member.cache_clear()
