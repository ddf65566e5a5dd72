"""Which libraries a cell needs that a browser does not have. It reads code, and runs none."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from verify.ledger.notebooks import PACKAGE
from verify.render.live.slicing import Chapter, parsed

# The wheels, and the part of IPython that `showing` supplies.
AVAILABLE = frozenset({"flint", "mpmath", "numpy", "sympy", "z3", "IPython"})
_LAZY = ("verify", "verify.learn")
_NAMES = {"scipy": "SciPy", "sklearn": "scikit-learn", "matplotlib": "Matplotlib", "cycler": "Matplotlib"}


def missing_libraries(earlier: Iterable[str], cell: str, folder: Path) -> list[str]:
    """Those that the cell and its slice import, directly or through modules of ours or of `folder`."""
    chapter, tree = Chapter(earlier), parsed(cell)
    code = [tree, *(chapter.statements[position] for position in chapter.needed_by(tree))]
    pending = [name for each in code for node in ast.walk(each) for name in _imported(node)]
    seen, missing = set(), set()
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        top = name.partition(".")[0]
        base = (PACKAGE.parent if top == "verify" else folder).joinpath(*name.split("."))
        pending.append(name.rpartition(".")[0] or top)
        if path := next(filter(Path.is_file, (base / "__init__.py", base.with_suffix(".py"))), None):
            pending += _imports_of(path)
        elif name == top and not base.is_dir() and top not in AVAILABLE | sys.stdlib_module_names:
            missing.add(_NAMES.get(top, top))
    return sorted(missing, key=str.casefold)


@cache
def _imports_of(path: Path) -> list[str]:
    """Those that are unconditional: one in a function or a `try` may never be needed."""
    return [name for node in parsed(path.read_text(encoding="utf-8-sig")).body for name in _imported(node)]


def _imported(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        lazy = import_module(node.module)._MODULE_OF if node.module in _LAZY else {}
        for alias in node.names:
            names = lazy.values() if alias.name == "*" and lazy else [lazy.get(alias.name, alias.name)]
            yield from (f"{node.module}.{name}" for name in names)
