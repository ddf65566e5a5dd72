"""How much the search for a counterexample finds: `python benchmarks/search.py [slips|false|true]`.

It reads the book's statements from the stored records, and never their witnesses.
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import slips
import sympy as sp

import verify.neuron  # noqa: F401  (it decides the papers' definitions in models)
from verify import prove
from verify.ledger.notebooks import find_notebooks
from verify.ledger.record import MIME
from verify.logic.kernel import read
from verify.logic.kernel.terms import Name, substitute
from verify.logic.refuting.attacking import LONG, attack
from verify.logic.storing import restored

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
_LARGE, _SMALL = [sp.Integer(10), sp.Integer(1000)], [sp.Rational(1, 10), sp.Rational(1, 1000)]


def parts() -> Iterator[dict[str, Any]]:
    for path in find_notebooks(NOTEBOOKS):
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            for output in cell.get("outputs", []):
                yield from output.get("data", {}).get(MIME, {}).get("parts", [])


def choices(part: dict[str, Any], names: set[Name]) -> list[dict[Name, Any]]:
    """For each constant: 10 and 1000, their reciprocals, or all four if no side is declared."""
    pools: dict[Name, list[sp.Expr]] = {}
    for entry in part["constants"]:
        shown = re.split(r" \\text| = ", entry)[0]
        pool = _LARGE if "large" in entry else _SMALL if "small" in entry else _LARGE + _SMALL
        pools |= {name: pool for name in sorted(names, key=str) if sp.latex(sp.Symbol(name.name)) == shown}
    return [dict(zip(pools, map(read, values), strict=True)) for values in product(*pools.values())]


def outcome(part: dict[str, Any], work: int, show: bool) -> str:
    if part["statement"] is None or part["setting"] or part["where"]:
        return "in words, not searched"
    given, conclusion = restored(part["statement"])
    cases = choices(part, {name for term in (*given, conclusion) for name in term.free})
    for values in cases:
        found = attack([substitute(each, values) for each in given], substitute(conclusion, values), work)
        if show:
            print("   ", {name.name: value for name, value in values.items()} or "", found.model or found)
        if found.model is None:
            return "not refuted"
    return "refuted at each constant tried" if cases[0] else "refuted"


def book(false: bool, names: list[str], work: int) -> None:
    counts, times = Counter[str](), []
    for part in parts():
        wanted = part["verdict"].startswith("false" if false else "holds")
        if wanted and (not names or any(name in part["id"] for name in names)):
            started = time.process_time()
            counts[result := outcome(part, work, false)] += 1
            seconds = time.process_time() - started
            times += [] if result.startswith("in words") else [seconds]
            if false or result.startswith("refuted") or seconds > 1 + work / 200:
                print(f"{part['id']:40} {result:32} {seconds:6.2f} s", flush=True)
    print(dict(counts), f"median {median(times or [0]):.3f} s, in all {sum(times):.1f} s")


def textbook(names: list[str]) -> None:
    for group in (slips.FIRST, slips.FURTHER, slips.LATER):
        times, refuted = [], 0
        for name, (conclusion, given) in group.items():
            if not names or any(each in name for each in names):
                started = time.process_time()
                decision = prove(conclusion, given)
                times.append(time.process_time() - started)
                refuted += decision.outcome == "refuted"
                print(f"{name:30} {times[-1]:6.2f} s  {decision}"[:300], flush=True)
        print(f"{refuted} of {len(times)} refuted, the slowest in {max(times, default=0):.1f} s\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["slips", "false", "true"], nargs="?", default="slips")
    parser.add_argument("names", nargs="*", help="only those whose name contains one of these")
    parser.add_argument("--work", type=int, default=LONG, help="the budget for one search of a part")
    arguments = parser.parse_args()
    if arguments.set == "slips":
        textbook(arguments.names)
    else:
        book(arguments.set == "false", arguments.names, arguments.work)


if __name__ == "__main__":
    main()
