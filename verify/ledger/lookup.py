"""Finding a stored part by its id, for a proof that is being written."""

import difflib
import re
from pathlib import Path

from verify.ledger.companions import Companion, Joined, names_of
from verify.ledger.grading import Ledger
from verify.ledger.notebooks import shown_path
from verify.ledger.record import ID_PATTERN, NAME_PATTERN, Record, parts_under

_last: list[tuple[list[Record], Ledger]] = []


def stored_part(part_id: str, folder: Path, companion: Path | None = None) -> Record:
    """A part's record, with its effective verdict, grade, `on_trust`, axioms and oracles.

    It is looked for in `companion`, which may be relative to `folder`. Without one it is looked for in the
    companion that `folder` lies in, and then in our book. Its `id` is never an alias. It gains `notebook`,
    `stale`, and the ledger's `problems` with its claim and with those that its claim rests on.
    """
    if not isinstance(part_id, str) or not re.fullmatch(f"{ID_PATTERN}(#{NAME_PATTERN})?", part_id):
        raise ValueError(f"{part_id!r} is not an id: write 'paper/lemma-1', or 'paper/lemma-1#name'")
    name, _, case = part_id.partition("#")
    holder = _holder(name, folder, companion)
    if len(copies := holder.holding(name)) > 1:
        places = " and ".join(str(shown_path(each["notebook"])) for each in copies)
        raise LookupError(f"duplicate id {name}, in {places}")
    ledger = ledger_of(holder)
    statement = ledger.find(name)
    if statement is None:
        raise LookupError(f"{name} shares an id or an alias with another claim: run `verify status`")
    needed = {statement["id"], *ledger.rests_on(statement)}
    return _chosen(statement, name, case) | {
        "notebook": statement["notebook"],
        "stale": statement["stale"],
        "problems": [problem for record, problem in ledger.problems if record["id"] in needed],
    }


def ledger_of(companion: Companion) -> Ledger:
    """A proof recalls many parts, so the last ledger is kept for as long as its records stay the same."""
    if _last and _last[0][0] == companion.records:
        return _last[0][1]
    joined = Joined(companion)
    _last[:] = [] if joined.borrows else [(companion.records, joined.ledger)]
    return joined.ledger


def _holder(name: str, folder: Path, companion: Path | None) -> Companion:
    start = (folder if companion is None else folder / companion).resolve()
    if companion is not None and not start.is_dir():
        raise LookupError(f"{name} is to come from the companion {shown_path(start)}: no such folder")
    searched = [Companion.at(start)]
    if companion is None and not searched[0].holding(name):
        searched.append(Companion.our_book())
    if searched[-1].holding(name):
        return searched[-1]
    known = {each for place in searched for record in place.records for each in names_of(record)}
    close = difflib.get_close_matches(name, known, n=3)
    message = f"no claim {name} is stored in {shown_path(start)}"
    message += "" if companion else ", in its companion or in the single-neuron book"
    message += f"; did you mean {', '.join(close)}?" if close else "."
    if unread := [str(shown_path(path)) for path, each in searched[0].notebooks.items() if each.problems]:
        message += f" It may be in a notebook that is damaged or has not been run: {', '.join(unread[:5])}"
    raise LookupError(message)


def _chosen(statement: Record, name: str, case: str) -> Record:
    parts: list[Record] = statement["parts"]
    listed = ", ".join(f"{part['id']} ({part['role']})" for part in parts)
    if case:
        if found := [part for part in parts if part["id"].partition("#")[2] == case]:
            return found[0]
        raise LookupError(f"{statement['id']} has no part #{case}; it has {listed}")
    printed = [part for part in parts_under(statement, name) if part["role"] == "printed"]
    if len(printed) > 1:
        raise LookupError(f"{statement['id']} has {len(printed)} printed parts, so name one of {listed}")
    return printed[0]
