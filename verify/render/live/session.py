"""Runs a reader's cell, after the statements of its chapter that it needs. This is what the worker calls."""

import ast
import os
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

from verify.ledger.notebooks import read_notebook
from verify.render.live.lemma_page import EXAMPLES, PREAMBLE
from verify.render.live.showing import CELL, Emit, Screen, display, error_text, stand_in_for_ipython
from verify.render.live.slicing import Chapter, split_chapter


class Session:
    """One page: a chapter's notebook, or with none the page that checks a lemma."""

    def __init__(self, notebook: str | None = None) -> None:
        stand_in_for_ipython()
        if sys.platform == "emscripten":
            # It is defined there, but no timer sends it. Budgets of time are then polled.
            vars(signal).pop("SIGALRM", None)
        self._path = Path(notebook) if notebook else None
        self._chapter = Chapter(split_chapter(self._path)[0] if self._path else [PREAMBLE])
        if self._path:
            os.chdir(self._path.parent)
            sys.path.insert(0, str(self._path.parent))
        self._ran: set[int] | None = None
        self._defined: dict[str, Any] = {}
        self.scope: dict[str, Any] = {}

    def run(self, source: str, emit: Emit) -> None:
        """Each run starts from the chapter's own definitions, whatever an earlier one assigned."""
        screen = Screen(emit)
        try:
            cell = ast.parse(source, CELL)
            compile(source, CELL, "exec")
            self._prepare(self._chapter.needed_by(cell), emit)
            emit("status", "Running…")
            with redirect_stdout(screen), redirect_stderr(screen):
                last = cell.body[-1] if cell.body and not source.rstrip().endswith(";") else None
                if isinstance(last, ast.Expr):
                    cell.body.pop()
                exec(compile(cell, CELL, "exec"), self.scope)
                if isinstance(last, ast.Expr):
                    value = eval(compile(ast.Expression(last.value), CELL, "eval"), self.scope)
                    screen.display(*[value] * (value is not None))
        except BaseException as error:  # A reader's `exit()` must not end the worker.
            emit("error", error_text(error, source))

    def _prepare(self, needed: set[int], emit: Emit) -> None:
        # One dictionary throughout, since the chapter's functions hold it as their globals.
        self.scope.clear()
        if self._ran is not None and needed <= self._ran:
            self.scope.update(self._defined)
            return
        emit("status", "Loading the engine and the definitions…")
        self.scope.update(__name__="__main__", display=display)
        needed |= self._ran or set()
        with redirect_stdout(Screen(lambda kind, text: None)):
            for position in sorted(needed):
                self._execute(self._chapter.statements[position])
        if self._path and "verify.ledger.claim" in sys.modules:
            from verify.render.live.choices import restore_constants

            restore_constants(self.scope.values(), read_notebook(self._path).records)
        self._ran, self._defined = needed, dict(self.scope)

    def _execute(self, statement: ast.stmt) -> None:
        try:
            exec(compile(ast.Module([statement], []), "<chapter>", "exec"), self.scope)
        except Exception as error:
            first = ast.unparse(statement).partition("\n")[0]
            error.add_note(f"This came from a definition that the cell needs: {first[:100]}")
            raise


def warm_up() -> None:
    """Import what pages commonly do, so that its bytecode can be kept. Fails if an example does."""

    def emit(kind: str, text: str) -> None:
        if kind == "error":
            raise RuntimeError(text)

    session = Session()
    for source in EXAMPLES.values():
        session.run(source, emit)
    for name in (
        *("numpy.random", "numpy.polynomial", "sympy.physics.units", "verify.engine.search"),
        *("verify.neuron", "verify.render.notebook", "verify.render.live.choices"),
    ):
        import_module(name)
