"""Makes a book's staged sources live: an editor for each "Try it" cell, and the page "Check a lemma"."""

import json
import posixpath
import shlex
from collections.abc import Mapping
from html import escape
from pathlib import Path

import nbformat

from verify.render.live.availability import missing_libraries
from verify.render.live.lemma_page import EXAMPLES, PREAMBLE
from verify.render.live.packing import pack
from verify.render.live.slicing import TAG, split_chapter

LEMMA_PAGE = "check-a-lemma"
_FILES = "_static/live"

_LEMMA_TEXT = f"""# Check a lemma

Type a statement in Python, or start from an example. It is decided in your browser, by the engine that
checked this book, and nothing is sent anywhere.

{{editor}}

| Call | Answer |
|---|---|
| `prove(statement, given=[...])` | Proved for all values that meet the hypotheses; refuted, with a counterexample; or undecided |
| `expect(term, law, digits=30)` | The mean, with every digit certified |
| `closed_form(term, law)` | The mean as a formula in the other symbols |

Write a fraction as `Rational(1, 3)`, since Python rounds `1/3`, and an equation as `Eq(x, y)`.
These names are ready, and you may define others:

```python
{PREAMBLE}
```
"""  # noqa: E501


def make_live(stage: Path, notebooks: Path, chapters: Mapping[Path, str]) -> None:
    """`chapters` gives the staged page of each notebook below `notebooks`."""
    pack(notebooks, stage / _FILES)
    for path, page in chapters.items():
        _add_editor(stage, page, path, path.relative_to(notebooks).as_posix())
    editor = _included(stage, LEMMA_PAGE, _lemma_editor())
    (stage / f"{LEMMA_PAGE}.md").write_text(_LEMMA_TEXT.replace("{editor}", editor), encoding="utf-8")
    index = stage / "index.md"
    before, mark, after = index.read_text(encoding="utf-8-sig").partition("\n```{toctree}")
    entry = f"\n\n```{{toctree}}\n:hidden:\n\n{LEMMA_PAGE}\n```\n"
    index.write_text(before + entry + mark + after, encoding="utf-8")


def _add_editor(stage: Path, page: str, path: Path, name: str) -> None:
    earlier, source = split_chapter(path)
    if source is None:
        return
    staged = stage / f"{page}.ipynb"
    notebook = nbformat.reads(staged.read_text(encoding="utf-8"), as_version=4)
    position, cell = next(
        (position, cell)
        for position, cell in enumerate(notebook.cells)
        if cell.cell_type == "code" and TAG in cell.metadata.get("tags", [])
    )
    if missing := missing_libraries(earlier, source, path.parent):
        html = _local_note(missing, path.name)
    else:
        html = _editor(page, source, f'data-chapter="{escape(name)}"')
        cell.metadata.tags = [TAG, "remove-input", "live-stored"]
    notebook.cells.insert(position, nbformat.v4.new_markdown_cell(_included(stage, page, html)))
    staged.write_text(nbformat.writes(notebook), encoding="utf-8")


def _included(stage: Path, page: str, html: str) -> str:
    """From a file, so that no text of an author's can close the fence."""
    (fragment := stage / f"{page}.live.html").write_text(html, encoding="utf-8")
    return f"```{{raw}} html\n:file: {json.dumps(fragment.name, ensure_ascii=False)}\n```"


def _local_note(missing: list[str], name: str) -> str:
    libraries = " and ".join(filter(None, [", ".join(missing[:-1]), missing[-1]]))
    command = escape(shlex.join(["jupyter", "lab", name]))
    return (
        '<div class="admonition note live-local"><p class="admonition-title">This cell runs locally</p>'
        f"<p>It needs {escape(libraries)}, which the browser's Python does not have. Download the chapter by "
        'the link at its top, run <code>pip install ".[lab]"</code> in a clone of single-neuron-verify, and '
        f"open it with <code>{command}</code>.</p></div>"
    )


def _lemma_editor() -> str:
    buttons = "".join(
        f'<button type="button" data-example="{escape(source)}">{escape(label)}</button>'
        for label, source in EXAMPLES.items()
    )
    return _editor(
        LEMMA_PAGE,
        next(iter(EXAMPLES.values())),
        "data-linked",
        above=f'<div class="live-examples" role="group" aria-label="Examples">{buttons}</div>',
        beside='<button type="button" class="live-link">Copy link</button>',
    )


def _editor(page: str, source: str, attribute: str, above: str = "", beside: str = "") -> str:
    files = posixpath.relpath(_FILES, posixpath.dirname(page) or ".")
    return (
        f'<link rel="stylesheet" href="{files}/live.css"><script defer src="{files}/live.js"></script>'
        f'<div class="verify-live" {attribute}>{above}'
        '<textarea aria-label="Python code" spellcheck="false" autocapitalize="off" autocomplete="off" '
        f'autocorrect="off">\n{escape(source)}</textarea>'
        '<div class="live-controls"><button type="button" class="live-run" title="Shift+Enter">Run</button>'
        '<button type="button" class="live-stop" disabled>Stop</button>'
        f'<button type="button" class="live-reset">Reset</button>{beside}'
        '<progress aria-label="Progress" hidden></progress></div>'
        '<p class="live-status tex2jax_ignore mathjax_ignore" role="status"></p>'
        '<div class="live-output" aria-live="polite"></div></div>'
    )
