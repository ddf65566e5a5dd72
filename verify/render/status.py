"""The ledger for a terminal, and for programs."""

from collections import Counter
from collections.abc import Sequence

from verify.ledger.findings import Finding, findings_of, is_faulty, worst_rating
from verify.ledger.grading import Ledger, restatements
from verify.ledger.notebooks import shown_path
from verify.ledger.record import Record, parts_under
from verify.ledger.trust import is_fully_checked
from verify.render import survival, words

# Not the format of a record: this one rises only if a key goes or changes its meaning.
JSON_FORMAT = 1

_GROUNDS = ("on_trust", "axioms", "oracles")
_STATEMENT_KEYS = (
    "id",
    "aliases",
    "title",
    "verdict",
    "grade",
    "source",
    "page",
    "uses",
    "paper_uses",
    "stale",
    "own_question",
)
_PART_KEYS = ("id", "role", "verdict", "grade", "local_grade", "uses", "hypotheses", "conclusion", "missing")
_PLACE_KEYS = ("under", "displayed", "ratings")


def _rated(parts: Sequence[Record]) -> Record:
    rating = worst_rating(parts)
    return {"severity": rating["severity"], "cause": rating["cause"]}


def severity_of(statement: Record) -> str:
    """The worst fault under a statement's own number, in words; empty if it has none."""
    parts = parts_under(statement, statement["id"])
    if statement["own_question"] or not any(map(is_faulty, parts)):
        return ""
    return words.severity_words(worst_rating(parts)["severity"])


def status_json(statements: Sequence[Record], ledger: Ledger) -> Record:
    return {
        "format": JSON_FORMAT,
        "claims": [status_entry(statement, ledger) for statement in statements],
        "findings": [_finding_entry(finding) for finding in findings_of(statements, ledger)],
    }


def _finding_entry(finding: Finding) -> Record:
    keys = ("severity", "cause", "summaries", "statements", "affected", "theorems")
    parts = [fault.part["id"] for fault in finding.faults]
    return {key: getattr(finding, key) for key in keys} | {"parts": parts}


def status_entry(statement: Record, ledger: Ledger) -> Record:
    """One statement of `verify status --json`."""
    return {key: statement[key] for key in _STATEMENT_KEYS + _GROUNDS} | {
        **_rated(parts_under(statement, statement["id"])),
        "restatements": [
            {key: each[key] for key in ("id", "verdict", "grade")} | _rated(each["parts"])
            for each in restatements(statement)
        ],
        "parts": [
            {key: part[key] for key in _PART_KEYS + _PLACE_KEYS + _GROUNDS} | _rated([part])
            for part in statement["parts"]
        ],
        "used_by": ledger.used_by(statement),
        "notebook": str(statement["notebook"]),
    }


def counts(statements: Sequence[Record]) -> dict[str, int]:
    """How many have each verdict, and how many are proved.

    A false reconstruction is counted apart, and a question of one's own under no verdict.
    """
    found = Counter(
        "own questions" if each["own_question"] else words.verdict_of(each) for each in statements
    )
    names = [words.verdict_words(verdict, "pdf") for verdict in ("holds", "holds-after-repair", "open")]
    names += [words.verdict_words("false-as-printed", source) for source in ("pdf", "reconstructed")]
    names.append("own questions")
    proved = {
        "graded proved": sum(statement["grade"] == "proved" for statement in statements),
        "fully checked": sum(map(is_fully_checked, statements)),
    }
    return {"statements": len(statements)} | {name: found[name] for name in names} | proved


def status_text(statements: Sequence[Record], ledger: Ledger | None = None) -> str:
    """With the `ledger`, it counts the findings too."""
    rows = [
        (
            each["id"],
            words.verdict_of(each),
            words.standing(each),
            severity_of(each),
            " ".join(each["title"].split()) + (words.STALE if each["stale"] else "")
            if each is statement
            else f"(restates {statement['id']})",
        )
        for statement in statements
        for each in (statement, *restatements(statement))
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += [f"errata: {survival.spread(findings_of(statements, ledger))}"] if ledger else []
    return "\n".join([*lines, "; ".join(f"{name}: {count}" for name, count in counts(statements).items())])


def stale_lines(statements: Sequence[Record]) -> list[str]:
    return [
        f"{shown_path(each['notebook'])}: {each['id']}{words.STALE}" for each in statements if each["stale"]
    ]


def links_text(statement: Record, ledger: Ledger) -> str:
    """What a claim uses and what rests on it, in the paper's proofs and in those of the notebooks."""
    kinds = {
        "the printed proofs": (statement["paper_uses"], ledger.invoked_by, ledger.affected_by),
        "our proofs": (statement["uses"], ledger.used_by, ledger.supported_by),
    }
    lines = []
    for kind, (uses, directly, in_all) in kinds.items():
        users = directly(statement)
        further = [name for name in in_all(statement) if name not in users]
        lines += [f"In {kind}", f"  Uses: {', '.join(uses) or 'nothing'}"]
        lines += [f"  Used by: {', '.join(users) or 'nothing'}"]
        lines += [f"  And through those by: {', '.join(further)}"] if further else []
    return "\n".join(lines)
