"""What a chapter displays: cards, equations, tables, and explanations in place of tracebacks."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sympy as sp
from IPython import get_ipython
from IPython.display import Math, display

from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.ledger.claim import Claim
from verify.ledger.formulas import as_latex
from verify.ledger.grading import summarise
from verify.ledger.links import show_to_recall
from verify.ledger.part import OutsideHypotheses
from verify.ledger.record import MIME, code_hash, validate
from verify.ledger.typesetting import displayed
from verify.ledger.values import EvidenceError, decimal_latex
from verify.render import markup
from verify.render.cards import card_html, headline

_LOCAL_GRADES = (
    "<p><small>Grades count this notebook alone; <code>verify show</code> follows the uses.</small></p>"
)


def card(claim: Claim) -> None:
    """Display a claim's card, and with it store its record in the notebook."""
    record = validate(claim.record())
    show_to_recall(claim.parts.values())
    # Inherited items are shown and not stored, since they change with other notebooks.
    parts = [
        stored | {"on_trust": part.on_trust}
        for stored, part in zip(record["parts"], claim.parts.values(), strict=True)
    ]
    statement = summarise(record | {"parts": parts})
    footer = _LOCAL_GRADES if any(part["uses"] for part in record["parts"]) else ""
    bundle = {
        "text/plain": headline(statement),
        "text/html": card_html(statement, footer=footer),
        MIME: record,
    }
    shell = get_ipython()
    if shell is None:
        print(bundle["text/plain"])
        return
    # The hash is metadata, which nbval does not compare: its kernel keeps no history.
    display(bundle, raw=True, metadata={"verify": {"code": code_hash(shell.history_manager.input_hist_raw)}})


def equation(*sides: Any, digits: int = 8) -> None:
    """Display `a = b = ...`. A string is LaTeX, and an enclosure shows `digits` certified digits."""
    latex = ""
    for side in sides:
        if latex:
            latex += r" \approx " if isinstance(side, Enclosure) else " = "
        latex += side if isinstance(side, str) else _latex(side, digits)
    display(Math(displayed(latex)))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 8) -> None:
    """Display text, SymPy expressions, and enclosures to `digits` certified digits."""
    cells = [[_table_text(cell, digits) for cell in row] for row in rows]
    if ragged := [row for row in cells if len(row) != len(header)]:
        raise ValueError(f"the header has {len(header)} columns, and a row has {len(ragged[0])}")
    html = markup.table([markup.text(cell) for cell in header], [[*map(markup.text, row)] for row in cells])
    display(
        {"text/plain": "\n".join(" | ".join(row) for row in [header, *cells]), "text/html": html}, raw=True
    )


def _latex(value: Any, digits: int) -> str:
    return decimal_latex(value, digits) if isinstance(value, Enclosure) else as_latex(value)


def _table_text(cell: Any, digits: int) -> str:
    if isinstance(cell, float):
        raise TypeError(f"{cell!r} is a raw float, which differs between machines: format it as text first")
    if isinstance(cell, Enclosure | sp.Basic | sp.MatrixBase):
        return f"${_latex(cell, digits)}$"
    return str(cell)


def require(condition: Any, why: str) -> None:
    """Raise `OutsideHypotheses(why)` unless the condition holds."""
    if not condition:
        raise OutsideHypotheses(why)


@contextmanager
def exploring() -> Iterator[None]:
    """Explain parameters that a statement does not cover, in place of a traceback."""
    try:
        yield
    except OutsideHypotheses as error:
        print(f"Outside the hypotheses: {error}")
    except Undecided as error:
        print(f"Not certified at these parameters: {error}")
    except (EvidenceError, ValueError, TypeError, LookupError, ArithmeticError) as error:
        print(f"These parameters cannot be used: {error}")
