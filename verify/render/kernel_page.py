"""The manual's page on the kernel, from its code: `python -m verify.render.kernel_page > PAGE`."""

import inspect

from verify.ledger.typesetting import displayed
from verify.logic import kernel, library
from verify.logic.kernel import terms, theorem, translation
from verify.logic.kernel.reading import printed
from verify.logic.kernel.terms import INTEGER, REAL, TRUTH, VECTOR, Name, Term, both, subterms
from verify.logic.kernel.textbook import learning
from verify.logic.language.objects import function_name_latex
from verify.logic.models.assignment import signature
from verify.logic.paper import Paper
from verify.logic.writing import implication

_NOUNS = {INTEGER: "integer", REAL: "number", VECTOR: "vector", TRUTH: "statement"}


def _prose(documented: object, first: int = 0) -> str:
    paragraphs = (inspect.getdoc(documented) or "").split("\n\n")[first:]
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def _kind(name: Name) -> str:
    arguments, result = signature(name.sort)
    value = "random " * name.random + _NOUNS[result]
    if not arguments:
        return value
    if set(arguments) == {INTEGER} and result != TRUTH:
        return f"sequence of {value}s"
    first, last = (_NOUNS[arguments[place]] for place in (0, -1))
    article = "an" if first == "integer" else "a"
    taken = (
        f"{article} {first}"
        if len(arguments) == 1
        else f"two {first}s"
        if first == last
        else f"a {first} and a {last}"
    )
    kind = {REAL: "function of", TRUTH: "statement about"}.get(result, f"{_NOUNS[result]} function of")
    return f"{'random ' * name.random}{kind} {taken}"


def _legend(statement: Term) -> str:
    """What each letter is, from its sort."""
    binders = (part for part in subterms(statement) if part.op == "lambda")
    bound = {each.data._replace(name=each.hint) for each in binders if isinstance(each.data.sort, tuple)}
    letters: dict[str, list[str]] = {}
    for name in sorted(statement.free | bound, key=lambda name: (_kind(name), name.name)):
        if name.sort != REAL or name.random:
            letter = (
                function_name_latex(name.name, Paper()) if name.name.endswith("'") else printed(name.name)
            )
            letters.setdefault(_kind(name), []).append(f"${letter}$")
    return " ".join(f"{', '.join(dict.fromkeys(each))}: {kind}." for kind, each in letters.items())


def _stated(name: str, note: str = "") -> str:
    title, hypotheses, conclusion = library.statement(name)
    formula, legend = displayed(implication(hypotheses, conclusion)), _legend(both(*hypotheses, conclusion))
    return f"**{title}** (`{name}`{note})\n\n$$\n{formula}\n$$\n\n{legend}".rstrip()


def page() -> str:
    def rules(module: str) -> str:
        own = {name: rule for name, rule in kernel.RULES.items() if rule.__module__.endswith(module)}
        return "\n".join(f"- `{name}`. {_prose(rule)}" for name, rule in own.items())

    axioms = kernel.axioms()
    blocks = [
        "# The kernel's rules and axioms",
        "<!-- Generated from the code by `make refresh`. -->",
        f"Only the {len(kernel.RULES)} rules below make a `Theorem`, and they know {len(axioms)} axioms. "
        "They are in `verify/logic/kernel/`. [What has to be trusted](trust.md) says how they are tested.",
        "## What a theorem means",
        "A *model* has one probability space and one dimension $d \\ge 1$, and gives each variable a value. "
        "Random variables are measurable, functions are Borel, random functions are jointly measurable, and "
        "integrals are Lebesgue's.",
        _prose(terms, first=1),
        _prose(theorem, first=1)
        + " Each rule keeps the hypotheses of its premises, unless it says otherwise.",
        "## Rules of logic",
        rules("theorem") + "\n" + rules("axioms"),
        "## Rules of calculus and of dependence",
        rules("calculus") + "\n" + rules("dependence"),
        "## Oracles",
        rules("oracles"),
        _prose(translation, first=1),
        "## Axioms",
        "Under each formula is what its letters are; any other is bound, or a real number, or the dimension "
        "$d$. `Part.apply` takes the name, and values for the letters.",
        "A term *is determined by* some examples if it is almost surely a Borel function of them; for a "
        "random function, one null set serves all arguments. " + _prose(learning, first=1),
        *(_stated(name, f"; {axiom.source}") for name, axiom in axioms.items()),
        "## The library",
        "These are not trusted. Each is proved from the axioms, by the rules, when it is first applied.",
        *map(_stated, library.LEMMAS),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    print(page(), end="")
