"""Records of format 1, read as format 2."""

from verify.ledger.record import FORMAT, Record

_BEFORE_THE_KERNEL = "This part was stored before the kernel; `verify refresh` has its steps checked."


def upgraded(record: Record) -> Record:
    """A valid record in the present format. No part of format 1 comes out as fully checked."""
    if record["format"] == FORMAT:
        return record
    return record | {"format": FORMAT, "parts": [_part(part) for part in record["parts"]]}


def _part(part: Record) -> Record:
    steps = _steps(part)
    witnesses = [witness | {"steps": _steps(witness), "sides": []} for witness in part["witnesses"]]
    every_step = steps + [step for witness in witnesses for step in witness["steps"]]
    items = [(step["kind"], step["why"], step["latex"]) for step in every_step if step["on_trust"]]
    items += [("setting", why, "") for witness in witnesses for why in witness["meets"]]
    items += [("restated", f"The restatement of {name}.", "") for name in dict(part["restatements"])]
    items.append(("step", _BEFORE_THE_KERNEL, ""))
    return part | {
        "statement": None,
        "steps": steps,
        "witnesses": witnesses,
        "on_trust": [{"kind": kind, "why": why, "latex": latex} for kind, why, latex in items],
        **{key: [] for key in ("recalls", "axioms", "oracles", "existence", "definitions")},
    }


def _steps(argument: Record) -> list[Record]:
    return [step | {"on_trust": step["kind"] != "machine", "premises": []} for step in argument["steps"]]
