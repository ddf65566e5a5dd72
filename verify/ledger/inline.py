"""Formulas, and text that holds them, as HTML. Whatever an author wrote is escaped, and stays text."""

import re
from collections.abc import Iterable
from html import escape

from verify.ledger.typesetting import displayed, with_powers_of_ten

_INLINE_MATH = re.compile(r"\$([^$]+)\$")


def math(latex: str) -> str:
    return rf'<span class="math notranslate">\({escape(with_powers_of_ten(latex))}\)</span>'


def display_math(latex: str) -> str:
    return rf'<div class="math notranslate" style="overflow-x:auto">\[{escape(displayed(latex))}\]</div>'


def maths(formulas: Iterable[str]) -> str:
    return ", ".join(map(math, formulas))


def text(words: str) -> str:
    """Text in which `$...$` is typeset."""
    pieces = _INLINE_MATH.split(words)
    return "".join(math(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))
