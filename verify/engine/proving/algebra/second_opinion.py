"""Putting scripts that z3 called unsatisfiable to cvc5 as well."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from verify.engine.proving.algebra.solver import SolverMissing


def second_opinions(scripts: Sequence[Path]) -> list[str]:
    """For each file: "unsat" if cvc5 agrees, "unknown" if it gives up, and otherwise what it says.

    Raises `SolverMissing` if cvc5 cannot be loaded, even for no files.
    """
    answers: list[str] = []
    while True:
        done = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("second_worker.py"))],
            input="".join(f"{path}\n" for path in scripts[len(answers) :]),
            capture_output=True,
            text=True,
            check=False,
        )
        if not done.stdout.startswith("ready\n"):
            cause = (done.stderr.strip().splitlines() or ["no message"])[-1]
            raise SolverMissing(f"cvc5 cannot be loaded ({cause})")
        answers += done.stdout.splitlines()[1:]
        if len(answers) < len(scripts):
            answers.append("unknown")
        if len(answers) == len(scripts):
            return answers
