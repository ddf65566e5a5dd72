"""HTML fragments. Whatever an author wrote is escaped, and stays text."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from verify.ledger.inline import display_math, math, maths, text

__all__ = ["Html", "bullets", "display_math", "folded", "link", "math", "maths", "plain", "table", "text"]

# What `typesetting.displayed` makes of a wide formula, in HTML and as a LaTeX output.
_JOINT = r" \\ {} "
_BROKEN = re.compile(
    r'(overflow-x:auto">\\\[|^\$\\displaystyle )\\begin\{gathered\}([^<$]*)\\end\{gathered\}(\\\]</div>|\$$)'
)


class Html(str):
    """A block of a page that is HTML already, where the others are Markdown."""


def plain(words: str) -> str:
    """Text in which nothing is typeset."""
    return f'<span class="tex2jax_ignore mathjax_ignore">{escape(words)}</span>'


def link(href: str, content: str) -> str:
    return f'<a href="{escape(href)}">{content}</a>'


def bullets(items: Iterable[str], tag: str = "ul") -> str:
    rows = "".join(f"<li>{item}</li>" for item in items)
    return f"<{tag}>{rows}</{tag}>" if rows else ""


def folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>{content}</details>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return (
        '<div class="verify-table" style="overflow-x:auto"><table class="table">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def unbroken(output: str) -> str:
    """Join the lines that were broken at a guessed width, for a page that measures its formulas."""
    return _BROKEN.sub(
        lambda match: match[1] + match[2].replace(_JOINT, " ") + match[3] if _JOINT in match[2] else match[0],
        output,
    )
