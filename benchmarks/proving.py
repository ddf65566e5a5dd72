"""Run `prove` on the inequalities of `inequalities.py`, beside Coq's Interval tactic where that is installed.

Run `python benchmarks/proving.py [kind ...]`. It prints Markdown tables, and exits with 1 if an answer is
wrong, or unless nine in ten true inequalities are proved within 15 s of CPU time each.
"""

import argparse
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import sympy as sp
from inequalities import KINDS, Problem, problems

from verify import prove
from verify.engine.proving.algebra import solver
from verify.engine.proving.conditions import all_of, possibly
from verify.engine.proving.spans import cell_of

LIMIT = 15
COQ_NAMES = {
    sp.exp: "exp",
    sp.log: "ln",
    sp.sin: "sin",
    sp.cos: "cos",
    sp.tan: "tan",
    sp.atan: "atan",
    sp.Abs: "Rabs",
}
COQ_HEADER = "Require Import Reals Interval.Tactic. Open Scope R_scope.\n"


class Result(NamedTuple):
    problem: Problem
    true: str
    seconds: float
    false: str
    # None if Coq cannot state it, and infinite if it fails.
    coq: float | None

    @property
    def proved(self) -> bool:
        return self.true == "proved" and self.seconds <= LIMIT


def cpu_seconds() -> float:
    """With that of z3, whose process is only counted once it has ended."""
    solver.stop()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def decided(statement: sp.Basic, given: list[sp.Basic]) -> tuple[str, float]:
    started = cpu_seconds()
    outcome = prove(statement, given).outcome
    return outcome, cpu_seconds() - started


def in_coq(term: sp.Expr) -> str:
    if term.is_Symbol or term is sp.pi:
        return "PI" if term is sp.pi else term.name
    if term.is_Rational:
        return f"({term})"
    if term.is_Add or term.is_Mul:
        return "(" + (" + " if term.is_Add else " * ").join(map(in_coq, term.args)) + ")"
    if term.is_Pow and term.exp.is_Rational and term.exp.q <= 2:
        base = in_coq(term.base) if term.exp.q == 1 else f"(sqrt {in_coq(term.base)})"
        power = base if abs(term.exp.p) == 1 else f"({base} ^ {abs(term.exp.p)})"
        return power if term.exp > 0 else f"(/ {power})"
    if term.is_Pow or term is sp.E:
        return "(exp 1)" if term is sp.E else f"(Rpower {in_coq(term.base)} {in_coq(term.exp)})"
    return f"({COQ_NAMES[type(term)]} {in_coq(term.args[0])})"


def run_coq(source: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "goal.v").write_text(COQ_HEADER + source, encoding="utf-8")
        done = subprocess.run(["coqc", "goal.v"], cwd=folder, capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout


def coq_seconds(problem: Problem) -> float | None:
    """Of the tactic alone, without loading its library or checking the proof. It needs a bounded box."""
    cell = cell_of(all_of(*map(possibly, problem.given)), problem.true.free_symbols)
    if not all(span.is_bounded() for span in cell.values()):
        return None
    small, large = problem.true.lts, problem.true.gts
    try:
        goal = f"{in_coq(small)} <= {in_coq(large)}" if large.is_number else f"{in_coq(small - large)} <= 0"
    except KeyError:
        return None
    bounds = "".join(f"{in_coq(span.lo)} <= {x} <= {in_coq(span.hi)} -> " for x, span in cell.items())
    names = " ".join(map(str, cell))
    cuts = "".join(f"i_bisect {x}, " for x in cell)
    tactic = f"interval with ({cuts}i_taylor {names[0]}, i_degree 12, i_prec 100, i_depth 25)"
    output = run_coq(
        f"Goal forall {names}, {bounds}{goal}. intros. Time Timeout {2 * LIMIT} {tactic}. Abort."
    )
    if output is None or not (times := re.search(r"\(([\d.]+)u,([\d.]+)s\)", output)):
        return float("inf")
    return sum(map(float, times.groups()))


def row(label: str, results: list[Result]) -> str:
    seconds = [r.seconds for r in results if r.proved] or [float("nan")]
    proved, refuted = sum(r.proved for r in results), sum(r.false == "refuted" for r in results)
    times = f"{statistics.median(seconds):.2f} | {max(seconds):.1f}"
    return f"| {label} | {len(results)} | {proved} | {refuted} | {times} |"


def report(results: list[Result]) -> None:
    print("| Kind | Pairs | Proved | Neighbour refuted | Median, s | Longest, s |\n|---|--:|--:|--:|--:|--:|")
    for kind in dict.fromkeys(r.problem.kind for r in results):
        print(row(kind, [r for r in results if r.problem.kind == kind]))
    for label, held_out in (("All that were not held out", False), ("All that were held out", True)):
        print(row(label, [r for r in results if r.problem.held_out == held_out]))
    if stated := [r for r in results if r.coq is not None]:
        theirs = [r for r in stated if r.coq is not None and r.coq <= LIMIT]
        ratios = [r.seconds / r.coq for r in theirs if r.proved and r.coq] or [float("nan")]
        print(
            f"\nCoq Interval can state {len(stated)} and proves {len(theirs)}; `prove` proves "
            f"{sum(r.proved for r in stated)} of those it can state. Where both succeed, `prove` takes "
            f"{statistics.median(ratios):.2f} times as long in the median "
            f"({min(ratios):.2f} to {max(ratios):.2f})."
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="kind", help=f"of: {', '.join(KINDS)}")
    kinds = parser.parse_args().kinds or list(KINDS)
    if unknown := set(kinds) - KINDS.keys():
        parser.error(f"no such kind: {', '.join(sorted(unknown))}")
    has_coq = shutil.which("coqc") is not None and run_coq("") is not None
    results = []
    for problem in (p for p in problems() if p.kind in kinds):
        true, false = decided(problem.true, problem.given), decided(problem.false, problem.given)
        results.append(r := Result(problem, *true, false[0], coq_seconds(problem) if has_coq else None))
        print(
            f"{problem.name}: {r.true} in {r.seconds:.2f} s, neighbour {r.false}, Coq {r.coq}",
            file=sys.stderr,
        )
    report(results)
    wrong = [r.problem.name for r in results if r.true == "refuted" or r.false == "proved"]
    print(f"\nWrong answers: {', '.join(wrong) or 'none'}.")
    return int(bool(wrong) or 10 * sum(r.proved for r in results) < 9 * len(results))


if __name__ == "__main__":
    sys.exit(main())
