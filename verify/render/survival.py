"""What survives of a paper, and how its findings add up, in plain sentences for a page or a note."""

from collections import Counter
from collections.abc import Sequence

from verify.ledger.findings import Finding, is_theorem
from verify.ledger.grading import restatements
from verify.ledger.record import SEVERITIES, Record, parts_under
from verify.ledger.trust import is_fully_checked
from verify.render import words


def of_the_paper(statements: Sequence[Record]) -> list[Record]:
    return [statement for statement in statements if not statement["own_question"]]


def theorems(statements: Sequence[Record]) -> list[Record]:
    """The main results, and each restatement of one that has other parts."""
    return [
        each
        for statement in of_the_paper(statements)
        for each in (statement, *restatements(statement))
        if is_theorem(each["id"])
        and (each is statement or each["parts"] != parts_under(statement, statement["id"]))
    ]


def standing_statements(statements: Sequence[Record]) -> dict[str, list[str]]:
    """The ids of those that stand, have a correction which does, or are open, under a heading for each."""
    own = of_the_paper(statements)
    holding = [each for each in own if each["verdict"] == "holds"]
    kinds = {
        "Hold as printed": [each for each in holding if each["source"] != "reconstructed"],
        "Hold as reconstructed": [each for each in holding if each["source"] == "reconstructed"],
        "Hold, with a repaired proof": [each for each in own if each["verdict"] == "holds-after-repair"],
        "Hold in a corrected form": [each for each in own if _is_false_as_printed(each) and _mended(each)],
        "Not decided": [each for each in own if each["verdict"] == "open"],
    }
    return {kind: [each["id"] for each in found] for kind, found in kinds.items() if found}


def tally(statements: Sequence[Record]) -> str:
    own = of_the_paper(statements)
    stand = sum(map(_stands, own))
    false = [each for each in own if _is_false_as_printed(each)]
    mended = sum(bool(_mended(each)) for each in false)
    rest = Counter(words.verdict_of(each) for each in own if not _stands(each) and each not in false)
    others = {"false with no correction": len(false) - mended} | rest
    listed = ", ".join(
        f"{count} {'is' if count == 1 else 'are'} {kind}" for kind, count in others.items() if count
    )
    sentence = f"Of the {words.counted(len(own), 'statement')} examined, {stand} stand{'s' * (stand == 1)}"
    sentence += f", and {mended} more in a corrected form" if mended else ""
    return f"{sentence}; {listed}." if listed else f"{sentence}."


def checked(everything: Sequence[Record]) -> str:
    ours = [each for each in everything if words.is_ours(each)]
    statements = [each for each in everything if not words.is_ours(each)]
    full = sum(map(is_fully_checked, statements))
    items = {
        (item["part"], item["kind"], item["why"], item["latex"]) for s in statements for item in s["on_trust"]
    }
    sentence = f"Fully checked by the kernel: {full} of {words.counted(len(statements), 'statement')}"
    asked = len(statements) - len(of_the_paper(statements))
    sentence += f", counting {words.counted(asked, 'question')} of our own." if asked else "."
    sentence += f" The others take {words.steps(len(items))} on trust in all." if items else ""
    further = f"{sum(map(is_fully_checked, ours))} of {words.counted(len(ours), 'further result')}"
    return sentence + (f" Also fully checked: {further} of our own." if ours else "")


def what_stands(statement: Record) -> str:
    """What a reader may still use of one statement."""
    parts = parts_under(statement, statement["id"])
    if _stands(statement):
        return f"All of it ({words.standing(statement)})."
    cases = [words.case(part) for part in parts if part["role"] == "printed" and _stands(part)]
    said = [f"{'Cases' if cases[1:] else 'Case'} {', '.join(cases)}."] if cases else []
    if mended := [f"#{words.case(part)} ({words.standing(part)})" for part in _mended(statement)]:
        said.append(f"The correction{'s' if mended[1:] else ''} {', '.join(mended)}.")
    return " ".join(said) or "No correction is offered."


def spread(findings: Sequence[Finding]) -> str:
    """How many findings there are of each severity."""
    found = Counter(finding.severity for finding in findings)
    kinds = [f"{words.severity_words(kind)}: {found[kind]}" for kind in (*SEVERITIES, None) if found[kind]]
    return f"{words.counted(len(findings), 'finding')} ({'; '.join(kinds)})" if findings else "no findings"


def _stands(entry: Record) -> bool:
    return bool(entry["verdict"].startswith("holds"))


def _is_false_as_printed(statement: Record) -> bool:
    return bool(statement["verdict"] == "false-as-printed" and statement["source"] != "reconstructed")


def _mended(statement: Record) -> list[Record]:
    parts = parts_under(statement, statement["id"])
    return [part for part in parts if part["role"] == "correction" and _stands(part)]
