import re
from importlib import import_module

import sympy as sp

from verify import Definition
from verify.render import markup, settings

project = html_title = "Learning a single neuron"
author = "a language model, unreviewed by the papers' authors"
toc_object_entries = False


def as_restructured_text(line):
    """Our docstrings are plain text with `code`, in which |x|, w* and coef_ are not markup."""
    line = re.sub(r"^(\w+(?:, \w+)*) : ", r"- `\1`: ", re.sub(r"^-+$", "", line))
    return re.sub(r"(`[^`]*`)|([|*]|_\b)", lambda match: match[1] or "\\" + match[2], line)


def definitions_table(marker):
    """A `Definition` is an instance, so autodoc passes it over."""
    module = import_module(marker[1])
    rows = []
    for name in module.__all__:
        if isinstance(found := getattr(module, name), Definition):
            arguments = ", ".join(str(getattr(each, "expr", each)) for each in found._declared)
            call = f"<code>{markup.plain(f'{name}({arguments})')}</code>"
            rows.append([call, f"{markup.math(sp.latex(found))}<br>{markup.text(found.about)}"])
    return f"```{{raw}} html\n{markup.table(['Definition', 'Notation and meaning'], rows)}\n```"


def list_definitions(app, page, source):
    if page == "book/api":
        source[0] = re.sub(r"<!-- definitions of ([\w.]+) -->", definitions_table, source[0])


def setup(app):
    def convert(app, what, name, obj, options, lines):
        lines[:] = map(as_restructured_text, lines)

    settings.setup(app)
    app.connect("autodoc-process-docstring", convert)
    app.connect("source-read", list_definitions)
