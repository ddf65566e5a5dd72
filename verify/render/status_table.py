"""The status page's table, with the controls that filter and sort it."""

from collections.abc import Sequence
from html import escape

from verify.ledger.grading import restatements
from verify.ledger.record import Record
from verify.render import cards, markup, words
from verify.render.status import severity_of

# The values of each filter, worst first. That is also the order of sorting.
_VERDICTS = ("false", "open", "holds after repair", "holds", "own question")
_SEVERITIES = (*map(words.severity_words, ("breaks-a-result", "constant", "corner", "reading", None)), "none")
_TRUST = ("no grade", "tested", "certified", "proved with steps on trust", "fully checked")
_COLUMNS = {"paper": "Paper", "": "Statement", "verdict": "Verdict", "severity": "Fault", "trust": "Grade"}


def status_table(statements: Sequence[Record], refer: cards.Linker) -> str:
    papers = words.by_paper(statements)
    orders = {"paper": tuple(papers), "verdict": _VERDICTS, "severity": _SEVERITIES, "trust": _TRUST}
    rows, present = [], set[tuple[str, str]]()
    for statement in (each for group in papers.values() for each in group):
        for each in (statement, *restatements(statement)):
            facets = _facets(each)
            present |= facets.items()
            ranks = {key: float(orders[key].index(value)) for key, value in facets.items()}
            # Among the proved, those with more steps on trust come first.
            ranks["trust"] += 1 / (2 + len(each["on_trust"]))
            data = "".join(
                f' data-{key}="{escape(value)}" data-{key}-rank="{ranks[key]:.6f}"'
                for key, value in facets.items()
            )
            about = markup.plain(each["title"]) if each is statement else f"Restates {refer(statement['id'])}"
            cells = [escape(facets["paper"]), refer(each["id"]), cards.verdict_badge(each)]
            cells += [severity_of(each), words.standing(each), about]
            rows.append(f"<tr{data}>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
    filters = "".join(
        _select(key, {"": "all"} | {value: value for value in order if (key, value) in present})
        for key, order in orders.items()
    )
    sorts = {"": "by number", "paper": "by paper", "-paper": "by paper, reversed"}
    for key in ("verdict", "severity", "trust"):
        sorts |= {key: f"by {key}, worst first", f"-{key}": f"by {key}, best first"}
    head = "".join(
        f'<th data-key="{key}"><button type="button">{name}</button></th>' if key else f"<th>{name}</th>"
        for key, name in _COLUMNS.items()
    )
    return (
        f'<form class="verify-filters" hidden>{filters}{_select("sort", sorts)}<output></output></form>'
        '<div class="verify-table verify-status"><table class="table">'
        f"<thead><tr>{head}<th>About</th></tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def _facets(statement: Record) -> dict[str, str]:
    verdict = "false" if statement["verdict"] == "false-as-printed" else words.verdict_of(statement)
    trust = words.grade_words(statement["grade"])
    if trust == "proved":
        trust = "proved with steps on trust" if statement["on_trust"] else "fully checked"
    return {
        "paper": words.paper(statement),
        "verdict": "own question" if statement["own_question"] else verdict,
        "severity": severity_of(statement) or "none",
        "trust": trust,
    }


def _select(name: str, options: dict[str, str]) -> str:
    listed = "".join(
        f'<option value="{escape(key)}">{escape(text)}</option>' for key, text in options.items()
    )
    return f'<label>{name.capitalize()} <select name="{name}">{listed}</select></label>'
