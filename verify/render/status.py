"""The ledger for a terminal, and for programs."""

from collections import Counter
from collections.abc import Sequence

from verify.ledger.grading import Ledger
from verify.ledger.record import Record
from verify.ledger.trust import is_fully_checked
from verify.render import words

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
)
_PART_KEYS = ("id", "role", "verdict", "grade", "local_grade", "uses", "hypotheses", "conclusion", "missing")


def status_entry(statement: Record, ledger: Ledger) -> Record:
    """One statement of `verify status --json`."""
    return {key: statement[key] for key in _STATEMENT_KEYS + _GROUNDS} | {
        "parts": [{key: part[key] for key in _PART_KEYS + _GROUNDS} for part in statement["parts"]],
        "used_by": ledger.used_by(statement),
        "notebook": str(statement["notebook"]),
    }


def counts(statements: Sequence[Record]) -> dict[str, int]:
    """How many have each verdict, with a false reconstruction counted apart, and how many are proved."""
    found = Counter(
        words.verdict_words(statement["verdict"], statement["source"]) for statement in statements
    )
    names = [words.verdict_words(verdict, "pdf") for verdict in ("holds", "holds-after-repair", "open")]
    names += [words.verdict_words("false-as-printed", source) for source in ("pdf", "reconstructed")]
    proved = {
        "graded proved": sum(statement["grade"] == "proved" for statement in statements),
        "fully checked": sum(map(is_fully_checked, statements)),
    }
    return {"statements": len(statements)} | {name: found[name] for name in names} | proved


def status_text(statements: Sequence[Record]) -> str:
    rows = [
        (
            statement["id"],
            words.verdict_words(statement["verdict"], statement["source"]),
            words.standing(statement),
            " ".join(statement["title"].split()) + (words.STALE if statement["stale"] else ""),
        )
        for statement in statements
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, "; ".join(f"{name}: {count}" for name, count in counts(statements).items())])
