"""How ids, verdicts and places read in a sentence."""

import re
from collections.abc import Iterable, Sequence

from verify.ledger.record import Record

# The prefix of the results that belong to no paper.
OURS = "ours"
STALE = " (stale: the code has changed since this record was stored)"

_KINDS = {
    "thm": "Theorem",
    "prop": "Proposition",
    "cor": "Corollary",
    "def": "Definition",
    "eq": "Equation",
    "sgd": "SGD",
}
_VERDICTS = {
    "holds": "holds",
    "holds-after-repair": "holds after repair",
    "false-as-printed": "false as printed",
    "open": "open",
}
_FALSE = {"reconstructed": "false as reconstructed", "own": "false (own question)"}
_STATED = {"reconstructed": "As reconstructed", "own": "Our own question"}
_SEVERITIES = {
    "breaks-a-result": "breaks a result",
    "constant": "changes a constant",
    "corner": "lies in a corner",
    "reading": "depends on the reading",
    None: "not yet rated",
}
_ROLES = {"printed": "As printed", "correction": "Correction", "supplement": "Supplement"}


def label(name: str) -> str:
    """`dktz22/thm-12` is "Theorem 12"; an id with no number keeps its words."""
    kind, _, number = name.partition("/")[2].partition("-")
    kind = _KINDS.get(kind, kind.capitalize())
    if not re.search(r"\d", number):
        return f"{kind} {number}".replace("-", " ").strip()
    return f"{kind} {number.upper()}"


def labels(statement: Record) -> str:
    """A statement's number, and those under which it is restated."""
    others = ", ".join(map(label, statement["aliases"]))
    return label(statement["id"]) + (f" (also {others})" if others else "")


def paper(statement: Record) -> str:
    return str(statement["id"].partition("/")[0])


def is_ours(statement: Record) -> bool:
    return bool(statement["own_question"] and paper(statement) == OURS)


def by_paper(statements: Iterable[Record]) -> dict[str, list[Record]]:
    """Statements in the order of their numbers, the paper with the most of them first."""

    def number(statement: Record) -> tuple[bool, list[str]]:
        pieces = re.split(r"[.-]", statement["id"].partition("/")[2])[1:]
        return not any(map(str.isdigit, pieces)), [
            piece.zfill(6) if piece.isdigit() else piece for piece in pieces
        ]

    papers: dict[str, list[Record]] = {}
    for statement in sorted(statements, key=number):
        papers.setdefault(paper(statement), []).append(statement)
    return dict(sorted(papers.items(), key=lambda item: -len(item[1])))


def origin(statement: Record) -> str:
    """Its source, or "own" for a question that the paper does not claim."""
    return "own" if statement["own_question"] else str(statement["source"])


def verdict_words(verdict: str, source: str) -> str:
    return _FALSE[source] if verdict == "false-as-printed" and source in _FALSE else _VERDICTS[verdict]


def verdict_of(statement: Record) -> str:
    return verdict_words(statement["verdict"], origin(statement))


def severity_words(severity: str | None) -> str:
    return _SEVERITIES[severity]


def capitalised(phrase: str) -> str:
    """For the head of a line. A Greek letter or a formula keeps its case."""
    return phrase[0].upper() + phrase[1:] if re.match(r"(a|[a-z]{2,})(?![^ ,'-])", phrase) else phrase


def case(part: Record) -> str:
    return str(part["id"].partition("#")[2])


def role_words(role: str, source: str) -> str:
    return _STATED[source] if role == "printed" and source in _STATED else _ROLES[role]


def grade_words(grade: str | None) -> str:
    return grade or "no grade"


def standing(entry: Record) -> str:
    """The grade of a statement or a part. "Proved" never stands without what is on trust."""
    if entry["grade"] != "proved":
        return grade_words(entry["grade"])
    count = len(entry["on_trust"])
    return f"proved, {steps(count)} on trust" if count else "proved, fully checked"


def steps(count: int) -> str:
    return counted(count, "step")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def place(page: int | str) -> str:
    return f"p. {page}" if isinstance(page, int) else page


def places(pages: Sequence[int | str]) -> str:
    numbers = sorted(page for page in pages if isinstance(page, int))
    listed = [f"{'pp.' if numbers[1:] else 'p.'} {', '.join(map(str, numbers))}"] if numbers else []
    return ", ".join(listed + [page for page in pages if isinstance(page, str)]) or "no page given"


def page_of(part: Record, statement: Record, number: str) -> int | str | None:
    """Where a part stands under a number. A claim's own page says nothing of a restatement."""
    own = statement.get("restates", statement["id"])
    if number == own:
        return part.get("page", statement["page"])
    return None if own in part["under"] else part.get("page")


def part_anchor(name: str) -> str:
    """The fragment at which a part stands on its card."""
    owner, _, part = name.partition("#")
    return f"{anchor(owner)}--{part}"


def anchor(name: str) -> str:
    """The fragment at which a statement's card stands."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower())


def step_counts(part: Record) -> str:
    kinds = [step["kind"] for argument in part["witnesses"] or [part] for step in argument["steps"]]
    return ", ".join(f"{kinds.count(kind)} {kind}" for kind in ("machine", "cited", "prose"))


def literal(text: str) -> str:
    """Markdown that reads as `text`, whatever that contains."""
    return re.sub(r"([^\w ]|_)", lambda match: f"&#{ord(match[1])};", " ".join(text.split()))
