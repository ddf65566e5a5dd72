"""`verify check --second-solver`: keep the proofs that z3 gives the notebooks, and put them to cvc5."""

import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from verify.engine.proving.algebra.second_opinion import second_opinions
from verify.engine.proving.algebra.solver import PROOFS_FOLDER, SolverMissing
from verify.ledger.project import UsageError

_BATCH = 100


def with_second_solver(run: Callable[[], list[str]]) -> list[str]:
    """The problems of `run`, and one for each proof in it that cvc5 disputes. Prints the counts."""
    try:
        second_opinions([])
    except SolverMissing as error:
        raise UsageError(f"{error}: --second-solver needs pip install 'single-neuron-verify[cvc5]'") from None
    with tempfile.TemporaryDirectory(prefix="verify-proofs-") as folder:
        os.environ[PROOFS_FOLDER] = folder
        try:
            problems = run()
        finally:
            del os.environ[PROOFS_FOLDER]
        scripts = sorted(Path(folder).glob("*.smt2"))
        batches = [scripts[start : start + _BATCH] for start in range(0, len(scripts), _BATCH)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            answers = [answer for batch in pool.map(second_opinions, batches) for answer in batch]
        disputed = [(s, a) for s, a in zip(scripts, answers, strict=True) if a not in ("unsat", "unknown")]
        kept = tempfile.mkdtemp(prefix="verify-disputed-") if disputed else ""
        problems += [f"z3 answers unsat, but cvc5 {a}, to {shutil.copy(s, kept)}" for s, a in disputed]
    print(
        f"Second solver: of {len(scripts)} distinct proof(s) by z3, cvc5 confirmed {answers.count('unsat')}, "
        f"disputed {len(disputed)} and left {answers.count('unknown')} unknown."
    )
    return problems
