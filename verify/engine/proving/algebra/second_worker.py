"""The process in which cvc5 runs: the path of an SMT-LIB script a line in, its answer a line out.

It is run as a script, so that it imports nothing but cvc5.
"""

import signal
import sys
from pathlib import Path

import cvc5

RESOURCES = 200_000
# Some of cvc5's loops count no resources. The timer ends the process, and the answer is then "unknown".
CPU_SECONDS = 3


def answer(script: str) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("rlimit", str(RESOURCES))
    solver.setLogic("QF_NIRA" if " Int)" in script else "QF_NRA")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "script")
    while not (command := parser.nextCommand()).isNull():
        if complaint := command.invoke(solver, parser.getSymbolManager()).strip():
            raise RuntimeError(complaint)
    result = solver.checkSat()
    return "unsat" if result.isUnsat() else "sat" if result.isSat() else "unknown"


if __name__ == "__main__":
    print("ready", flush=True)
    for line in sys.stdin:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            reply = answer(Path(line.rstrip("\n")).read_text(encoding="utf-8"))
        except RuntimeError as error:
            reply = "an error: " + " ".join(str(error).split())
        print(reply, flush=True)
