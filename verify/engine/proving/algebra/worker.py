"""The process in which z3 runs: one JSON request a line in, one answer a line out.

It is run as a script, so that it imports nothing but z3.
"""

import faulthandler
import json
import signal
import sys
from typing import Any

import z3

MAX_MEGABYTES = 1500


def _solver(engine: str, seed: int, context: z3.Context) -> z3.Solver:
    if engine == "smt":
        core = z3.With(z3.Tactic("smt", context), random_seed=seed)
        return z3.Then(z3.With(z3.Tactic("simplify", context), som=bool(seed % 2)), core).solver()
    nlsat = z3.Tactic("qfnra-nlsat", context)
    if seed == 1:
        nlsat = z3.With(nlsat, reorder=False)
    elif seed:
        nlsat = z3.With(nlsat, shuffle_vars=True, reorder=False, seed=seed)
    return nlsat.solver()


def _value(number: Any) -> dict[str, Any]:
    if z3.is_algebraic_value(number):
        coefficients = [c.as_string() for c in number.poly()]
        return {"near": number.approx(40).as_string(), "polynomial": coefficients, "index": number.index()}
    return {"near": number.as_string()}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    # A fresh context makes the answer independent of earlier requests.
    solver = _solver(request["engine"], request["seed"], z3.Context())
    solver.set("rlimit", request["resources"])
    solver.from_string(request["script"])
    try:
        status = str(solver.check())
    except z3.Z3Exception:
        return {"status": "unknown"}
    if status != "sat":
        return {"status": status}
    model = solver.model()
    numbers = [name for name in model.decls() if name.arity() == 0 and z3.is_arith(model[name])]
    return {"status": status, "model": {name.name(): _value(model[name]) for name in numbers}}


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    z3.set_param("memory_max_size", MAX_MEGABYTES)
    for line in sys.stdin:
        request = json.loads(line)
        # z3 does not always notice its limits. Both timers end the process.
        faulthandler.dump_traceback_later(request["seconds"], exit=True)
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, request["cpu_seconds"])
        try:
            reply = answer(request)
        except z3.Z3Exception as error:
            reply = {"status": "unknown" if "memory" in str(error) else "error", "message": str(error)}
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve()
