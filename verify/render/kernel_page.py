"""The manual's page on the kernel, from its code: `python -m verify.render.kernel_page > PAGE`."""

import inspect

from verify.ledger.typesetting import displayed
from verify.logic import kernel, library
from verify.logic.kernel import terms, theorem, translation
from verify.logic.writing import implication


def _prose(documented: object, first: int = 0) -> str:
    paragraphs = (inspect.getdoc(documented) or "").split("\n\n")[first:]
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def _stated(name: str, note: str = "") -> str:
    title, hypotheses, conclusion = library.statement(name)
    return f"**{title}** (`{name}`{note})\n\n$$\n{displayed(implication(hypotheses, conclusion))}\n$$"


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
        "Random variables and functions are measurable, random functions jointly so, and "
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
        "$X$, $Y$, $y$ and $G$ are random variables, $x$ and $z$ random vectors, $u$, $v$ and $w$ vectors, "
        "$i$, $j$, $m$ and $n$ integers, $\\Phi$ a random function and $P$ any statement about an integer. "
        "In a sample $X_i$ is a vector, and in a net so is $c_i$. The rest are real numbers or functions. "
        "`Part.apply` takes the name, and values for the letters.",
        *(_stated(name, f"; {axiom.source}") for name, axiom in axioms.items()),
        "## The library",
        "These are not trusted. Each is proved from the axioms, by the rules, when it is first applied.",
        *map(_stated, library.LEMMAS),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    print(page(), end="")
