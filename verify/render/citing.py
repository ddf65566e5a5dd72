"""A part's statement as LaTeX that stands on its own."""

from collections.abc import Callable, Iterable

from verify.ledger.record import Record
from verify.ledger.typesetting import NARROW, displayed, with_short_rows
from verify.render import tex, words

# A formula with a longer source seldom has a place at which a line of text can break.
_LONGEST_INLINE = 150

Display = Callable[[str], str]


def display(latex: str) -> str:
    return rf"\[ {broken(latex)} \]"


def broken(latex: str) -> str:
    """For a display, on as many lines as it needs."""
    return tex.formula(displayed(latex, NARROW) if r"\mathbb{E}" in latex else displayed(latex))


def listed(formulas: Iterable[str], show: Display = display, end: str = "") -> str:
    """Formulas in a sentence, with the long ones displayed. `end` is the mark after the last."""
    formulas = list(formulas)
    marks = [","] * (len(formulas) - 1) + [end]
    return " ".join(
        show(formula + mark) if len(formula) > _LONGEST_INLINE else tex.math(formula) + mark
        for formula, mark in zip(formulas, marks, strict=False)
    )


def statement_tex(part: Record, show: Display = display) -> list[str]:
    """The setting, hypotheses and conclusion, a sentence to a line."""
    lines = [tex.text(sentence) for sentence in part["setting"]]
    lines += [
        f"Write {tex.math(symbol)} for: {tex.text(meaning.rstrip('.'))}." for symbol, meaning in part["where"]
    ]
    if part["constants"]:
        lines.append(f"The constants are {listed(part['constants'], show, '.')}")
    if conditions := part["domains"] + part["hypotheses"]:
        lines.append(f"If {listed(conditions, show, ',')} then")
    lines.append(show(part["conclusion"] + "."))
    if part["existence"]:
        lines.append(f"This assumes the existence of {listed(part['existence'], show, '.')}")
    return lines


def definition_tex(definition: Record, show: Display = display) -> str:
    return f"{tex.math(definition['latex'])} stands for {show(with_short_rows(definition['meaning']))}"


def citable_latex(part: Record, statement: Record | None = None) -> str:
    """Ready to paste: with its name and source, given its `statement`, and with every definition it uses."""
    lines = statement_tex(part)
    lines += [f"Here {definition_tex(definition)}" for definition in part["definitions"]]
    if statement is None:
        return "\n".join(lines)
    opening = [f"% {part['id']}: {words.standing(part)}. Needs amsmath and amssymb.", r"\begin{quote}"]
    return "\n".join([*opening, rf"\textbf{{{_name(part, statement)}.}}", *lines, r"\end{quote}"])


def _name(part: Record, statement: Record) -> str:
    title, paper = tex.plain(statement["title"].rstrip(".")), words.paper(statement)
    if words.is_ours(statement):
        return title
    if statement["own_question"]:
        return rf"{title} (a question that \cite{{{paper}}} does not settle)"
    number = statement["id"] if statement["id"] in part["under"] else part["under"][0]
    page = words.page_of(part, statement, number)
    source = rf"\cite[{{{tex.plain(words.place(page))}}}]{{{paper}}}" if page else rf"\cite{{{paper}}}"
    name = f"{tex.plain(words.label(number))} of {source}"
    if part["role"] == "supplement":
        return f"A supplement to {name}"
    printed = [each for each in statement["parts"] if each["role"] == "printed" and number in each["under"]]
    notes = ["corrected"] if part["role"] == "correction" else []
    notes += ["as reconstructed"] if not notes and statement["source"] == "reconstructed" else []
    if part["role"] == "printed" and len(printed) > 1:
        notes.append(f"case {tex.plain(words.case(part))}")
    return f"{', '.join([name, *notes])} ({title})"
