"""What a cell displays, as outputs for the page. It stands in for IPython, which is slow to load."""

import io
import sys
import traceback
from collections.abc import Callable, Mapping
from html import escape
from types import ModuleType
from typing import Any

CELL = "<cell>"
# A loop that prints must not keep the page from hearing Stop.
_MAX_OUTPUTS, _MAX_CHARACTERS = 2000, 500_000
_KINDS = {"text/html": "html", "text/latex": "latex", "text/plain": "plain"}

Emit = Callable[[str, str], None]


class Math:
    def __init__(self, data: str) -> None:
        self.data = data

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.data.strip('$')}$"


class Latex(Math):
    def _repr_latex_(self) -> str:
        return self.data


class HTML:
    def __init__(self, data: str) -> None:
        self.data = data

    def _repr_html_(self) -> str:
        return self.data


class Markdown(HTML):
    """Shown as it is written, with its formulas typeset."""

    def _repr_html_(self) -> str:
        from verify.ledger.inline import text

        return f"<p>{text(self.data)}</p>"


class Screen(io.TextIOBase):
    """Standard output and `display`. Each output goes to `emit`, as its kind and its text."""

    def __init__(self, emit: Emit) -> None:
        self._emit, self._outputs, self._characters = emit, 0, 0

    def write(self, text: str) -> int:
        if text:
            self._show("stream", text)
        return len(text)

    def display(self, *values: Any, raw: bool = False, **_: Any) -> None:
        for value in values:
            self._show(*richest(value if raw else _bundle(value)))

    def _show(self, kind: str, text: str) -> None:
        if self._outputs > _MAX_OUTPUTS:
            return
        self._outputs += 1
        self._characters += len(text)
        if self._outputs > _MAX_OUTPUTS or self._characters > _MAX_CHARACTERS:
            self._outputs = _MAX_OUTPUTS + 1
            kind, text = "plain", "The rest of the output is too long to show."
        self._emit(kind, text)


def display(*values: Any, **options: Any) -> None:
    if isinstance(sys.stdout, Screen):
        sys.stdout.display(*values, **options)
    else:
        print(*values, sep="\n")


def stand_in_for_ipython() -> None:
    package, module = ModuleType("IPython"), ModuleType("IPython.display")
    vars(module).update(display=display, Math=Math, Latex=Latex, HTML=HTML, Markdown=Markdown)
    vars(package).update(display=module, get_ipython=lambda: None)
    sys.modules.update({"IPython": package, "IPython.display": module})


def richest(bundle: Mapping[str, Any]) -> tuple[str, str]:
    for mime, kind in _KINDS.items():
        if bundle.get(mime):
            return kind, "".join(bundle[mime])
    return "plain", f"A live page cannot show {', '.join(bundle)}."


def _bundle(value: Any) -> dict[str, str]:
    for mime, method in (("text/html", "_repr_html_"), ("text/latex", "_repr_latex_")):
        if hasattr(type(value), method) and (text := getattr(value, method)()):
            return {mime: text}
    # By name, so that a cell without a proof does not load the prover.
    if type(value).__module__ == "verify.engine.proving.decision":
        verdict = f"<strong>{value.outcome.capitalize()}</strong>"
        return {"text/html": f"<p>{verdict}: {escape(value.reason)}</p>"}
    return {"text/plain": repr(value)}


def error_text(error: BaseException, source: str) -> str:
    """As IPython words it, with the cell's own lines and without the libraries' frames."""
    lines = source.split("\n")
    places = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == CELL]
    shown = [f"{type(error).__name__}    Traceback (most recent call last)"] if places else []
    for number in dict.fromkeys(filter(None, places)):
        shown += [f"Cell, line {number}", f"----> {number} {''.join(lines[number - 1 : number]).strip()}", ""]
    ending = "".join(traceback.format_exception_only(error)).replace(f'File "{CELL}"', "Cell")
    shown.append(ending.removeprefix(f"{type(error).__module__}.").rstrip())
    if isinstance(error, ModuleNotFoundError):
        shown.append("\nThe browser does not have this library. Run the code in a notebook instead.")
    return "\n".join(shown)
