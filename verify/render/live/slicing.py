"""The statements of a chapter that a cell depends on, so that it can run without the chapter's proofs."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path

import verify
from verify.ledger.notebooks import PACKAGE, text_of
from verify.render.live.effects import Effects, effects_of

TAG = "parameters"
_GENERATOR = re.compile(r"\b(default_rng|RandomState)\(")
_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


def split_chapter(path: Path) -> tuple[list[str], str | None]:
    """The code cells before the first one that is tagged `parameters`, and that cell, if there is one."""
    earlier: list[str] = []
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            if TAG in cell["metadata"].get("tags", []):
                return earlier, text_of(cell["source"])
            earlier.append(text_of(cell["source"]))
    return earlier, None


class Chapter:
    """Top-level statements, each with the earlier ones that bind or change what it reads."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.statements = [statement for cell in cells for statement in _statements(cell)]
        self._needs: list[set[int]] = []
        self._sources: dict[str, set[int]] = {}
        self._functions: dict[str, Effects] = {}
        self._generators: set[str] = set()
        for statement in self.statements:
            self._add(statement)

    def needed_by(self, cell: ast.Module) -> set[int]:
        """The positions of the statements that have to run before a cell which follows them all."""
        effects = effects_of(cell)
        effects.reads |= effects.reads_later | {"*"}
        needed = self._sources_of(self._with_calls(effects))
        for position in reversed(range(len(self.statements))):
            if position in needed:
                needed |= self._needs[position]
        return needed

    def _with_calls(self, effects: Effects) -> Effects:
        """A function looks its globals up when it is called, and not where it is defined."""
        reads, changes, pending = set(effects.reads), set(effects.changes), list(effects.reads)
        while pending:
            if function := self._functions.get(pending.pop()):
                pending += function.reads_later - reads
                reads |= function.reads_later
                changes |= function.changes_later
        # Each draw changes a random generator.
        return Effects(reads=reads, changes=changes | (reads & self._generators))

    def _sources_of(self, effects: Effects) -> set[int]:
        return {position for name in effects.reads for position in self._sources.get(name, ())}

    def _add(self, statement: ast.stmt) -> None:
        position, own = len(self._needs), effects_of(statement)
        if not isinstance(statement, ast.FunctionDef):
            # A function that is defined in a loop or a block may be called there too.
            own.reads |= own.reads_later - own.binds
        whole = self._with_calls(own)
        self._needs.append(self._sources_of(whole))
        # A function that is passed on may be called through any name that the statement binds or changes.
        carried = [own, *(self._functions[name] for name in own.passes if name in self._functions)]
        for name in own.binds - {"*"}:
            for table in (self._sources, self._functions):
                table.pop(name, None)
            self._sources.pop(f"{name}.parts", None)
            self._generators.discard(name)
        for name in own.binds | whole.changes:
            self._sources.setdefault(name, set()).add(position)
        for name in own.binds | own.changes:
            function = self._functions.setdefault(name, Effects())
            function.reads_later.update(*(each.reads_later for each in carried))
            function.changes_later.update(*(each.changes_later for each in carried))
        match statement:
            case ast.Assign(targets, value):
                for target, source in _pairs(targets[0], value):
                    if isinstance(source, ast.Call) and _GENERATOR.search(f"{ast.unparse(source.func)}("):
                        self._generators.add(ast.unparse(target))


def _pairs(target: ast.expr, value: ast.expr) -> Iterable[tuple[ast.expr, ast.expr]]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return zip(target.elts, value.elts, strict=False)
    return [(target, value)]


def parsed(cell: str) -> ast.Module:
    """A stored cell, less IPython's own commands. One that is still not Python defines nothing."""
    for text in (cell, _MAGIC.sub("", cell)):
        try:
            return ast.parse(text)
        except SyntaxError:
            continue
    return ast.parse("")


def _statements(cell: str) -> Iterator[ast.stmt]:
    """An import is split by name, so that `expect` does not bring Matplotlib with `figure`."""
    for statement in parsed(cell).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in _public_names(statement) or statement.names:
                single = copy(statement)
                single.names = [alias]
                yield single
        else:
            yield statement


def _public_names(statement: ast.Import | ast.ImportFrom) -> list[ast.alias]:
    """What a `*` imports from our own packages. `verify.neuron` is read, since it is slow to import."""
    match statement:
        case ast.ImportFrom("verify", [ast.alias("*")]):
            names = verify.__all__
        case ast.ImportFrom("verify.neuron", [ast.alias("*")]):
            body = ast.parse((PACKAGE / "neuron" / "__init__.py").read_bytes()).body
            [names] = (ast.literal_eval(each.value) for each in body if isinstance(each, ast.Assign))
        case _:
            names = []
    return [ast.copy_location(ast.alias(name), statement) for name in names]
