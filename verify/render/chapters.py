"""A stored notebook, made ready to be a page of the book."""

import json
import posixpath
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat

from verify.ledger.record import MIME
from verify.render import markup, words
from verify.render.pages import Pages
from verify.render.sliders import PLOTLY_MIME

PLOTLY_SCRIPT = "_static/plotly.min.js"

_HOW_TO_RUN = (
    'It needs the package: run <code>pip install ".[lab]"</code> in a clone of single-neuron-verify, and '
    "then <code>jupyter lab</code>. Keep it among the book's notebooks, whose results it may use."
)


def chapter_text(path: Path, page: str, pages: Pages) -> str:
    """The notebook with effective grades on its cards, alt text, live figures and a link to itself."""
    notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    notebook.metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    plots = 0
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if MIME in data:
                statement = pages.ledger.statements[data[MIME]["id"]]
                card = pages.card(statement, page)
                output.data = {"text/html": f'<div id="{words.anchor(statement["id"])}">{card}</div>'}
            elif PLOTLY_MIME in data:
                plots += 1
                output.data = {"text/html": _plot_html(data, plots, page)}
            elif "image/png" in data:
                cell.metadata.setdefault("mystnb", {}).setdefault(
                    "image", {"alt": data.get("text/plain", "")}
                )
            for kind in {"text/html", "text/latex"} & output.get("data", {}).keys():
                output.data[kind] = markup.unbroken(output.data[kind])
    _, notebook = nbformat.validator.normalize(nbformat.v4.upgrade(notebook))
    name = quote(path.name)
    download = (
        f'<p class="verify-download"><a class="notebook-download" href="{name}" download>'
        f"Download this chapter as a notebook</a>. {_HOW_TO_RUN}</p>"
    )
    first = notebook.cells[0] if notebook.cells else None
    if first is None or first.cell_type != "markdown" or not first.source.lstrip().startswith("# "):
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(f"# {words.literal(path.stem)}"))
    title, _, rest = notebook.cells[0].source.lstrip().partition("\n")
    notebook.cells[0].source = f"{title}\n\n{download}\n\n{rest}"
    return str(nbformat.writes(notebook))


def _plot_html(data: dict[str, Any], number: int, page: str) -> str:
    script = posixpath.relpath(PLOTLY_SCRIPT, posixpath.dirname(page) or ".")
    figure = json.dumps(data[PLOTLY_MIME]).replace("<", "\\u003c")
    return (
        (f'<script src="{script}"></script>' if number == 1 else "")
        + f'<div id="plot-{number}" role="figure" aria-label="{escape(data.get("text/plain", ""))}"></div>'
        + f'<script>verifyPlot("plot-{number}", {figure});</script>'
    )
