"""Calls to z3, which runs in a child process so that it can neither hang nor crash the caller."""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import sympy as sp

from verify.engine.budget import Deadline

# z3 counts about a million resource units a second. The CPU limit only catches loops that count none.
_UNITS_PER_CPU_SECOND = 150_000


@dataclass(frozen=True)
class Answer:
    status: str
    model: dict[str, dict[str, Any]] = field(default_factory=dict)

    def approximate(self, name: str) -> sp.Rational:
        return sp.Rational(self.model[name]["near"])

    def exact(self, name: str) -> sp.Expr:
        value = self.model[name]
        if "polynomial" not in value:
            return self.approximate(name)
        polynomial = sp.Poly([sp.Rational(c) for c in reversed(value["polynomial"])], sp.Symbol("z"))
        return polynomial.real_roots()[value["index"] - 1]


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.RLock()

    def ask(self, request: dict[str, Any], deadline: Deadline) -> dict[str, Any]:
        if not self._lock.acquire(timeout=max(deadline.remaining(), 0)):
            raise deadline.exhausted()
        reply = ""
        try:
            process = self._running()
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError):
                line = json.dumps({**request, "seconds": max(deadline.remaining(), 0.01)})
                print(line, file=process.stdin, flush=True)
                reply = process.stdout.readline()
        finally:
            try:
                if not reply.endswith("\n"):
                    reply = ""
                    self.stop()
            finally:
                self._lock.release()
        return json.loads(reply) if reply else {"status": "unknown"}

    def _running(self) -> "subprocess.Popen[str]":
        if self._process is None or self._process.poll() is not None:
            self.stop()
            if find_spec("z3") is None:
                raise ModuleNotFoundError("prove needs the package z3-solver")
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                # Each fresh context takes megabytes; glibc would hand them back and fault them in again.
                env={
                    **os.environ,
                    "MALLOC_TRIM_THRESHOLD_": str(2**27),
                    "MALLOC_MMAP_THRESHOLD_": str(2**25),
                },
            )
        return self._process

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(BrokenPipeError), process:
                pass

    def disown(self) -> None:
        """After a fork, the child must not talk to its parent's worker."""
        self._process, self._lock = None, threading.RLock()


_WORKER = _Worker()
atexit.register(_WORKER.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_WORKER.disown)


def solve(script: str, engine: str, seed: int, resources: int, deadline: Deadline) -> Answer:
    """Run an SMT-LIB script. `resources` counts z3's own steps, so the answer does not depend on load."""
    deadline.check()
    cpu_seconds = 0.6 + resources / _UNITS_PER_CPU_SECOND
    request = {"script": script, "engine": engine, "seed": seed, "resources": resources}
    reply = _WORKER.ask({**request, "cpu_seconds": cpu_seconds}, deadline)
    if reply["status"] == "error":
        raise RuntimeError(f"z3 rejected a script: {reply['message']}")
    return Answer(reply["status"], reply.get("model", {}))
