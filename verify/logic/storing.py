"""Terms as JSON and back. Reading builds each term by the kernel's constructor, and evaluates nothing."""

from fractions import Fraction
from typing import Any

from verify.logic.kernel.terms import Meaning, Name, Sort, Term, subterms

# A term is one string of tokens in prefix order, so that a notebook spends one line on it.
Data = dict[str, Any]


def meanings(terms: list[Term]) -> list[Meaning]:
    """The definitions that these terms use, each after those that it uses itself."""
    found: dict[Meaning, None] = {}
    for term in terms:
        for part in subterms(term):
            if part.op == "defined" and part.data not in found:
                found |= dict.fromkeys([*meanings([part.data.body]), part.data])
    return list(found)


def stored(hypotheses: list[Term], conclusion: Term) -> Data:
    """A statement as data. Equal statements, with their bound variables named alike, give equal data."""
    names: dict[Name, int] = {}
    definitions = meanings([*hypotheses, conclusion])

    def tokens(term: Term) -> str:
        data = term.data
        if term.op == "number":
            return str(data)
        if term.op in ("var", "lambda"):
            data = names.setdefault(data, len(names))
        if term.op == "lambda":
            data = f"{data},{names.setdefault(Name(term.hint, term.data.sort), len(names))}"
        if term.op == "defined":
            data = definitions.index(data)
        return " ".join(
            [f"{term.op}:{len(term.args)}:{'' if data is None else data}", *map(tokens, term.args)]
        )

    statement = {"hypotheses": list(map(tokens, hypotheses)), "conclusion": tokens(conclusion)}
    bodies = [
        each._asdict() | {"parameters": " ".join(map(tokens, each.parameters)), "body": tokens(each.body)}
        for each in definitions
    ]
    variables = [
        " ".join(
            [_sort_text(name.sort), "random" if name.random else "fixed", _stable(name.tag, index)]
        ).strip()
        + f"|{name.name}"
        for name, index in names.items()
    ]
    return statement | {"variables": variables, "definitions": bodies}


def restored(data: Data) -> tuple[list[Term], Term]:
    """The hypotheses and the conclusion. Raises `ValueError` if the data are damaged."""
    try:
        names = [_name(entry) for entry in data["variables"]]
        definitions: list[Meaning] = []

        def terms(source: str) -> list[Term]:
            stack: list[Term] = []
            for token in reversed(source.split()):
                if ":" not in token:
                    stack.append(Term("number", data=Fraction(*map(int, token.split("/")))))
                    continue
                op, arity, detail = token.split(":")
                args = tuple(stack.pop() for _ in range(int(arity)))
                index, _, hint = detail.partition(",")
                table: Any = {"var": names, "lambda": names, "defined": definitions}.get(op)
                value = (
                    int(index) if op == "root" else (detail or None) if table is None else table[int(index)]
                )
                stack.append(Term(op, args, value, names[int(hint)].name if hint else ""))
            return stack[::-1]

        for each in data["definitions"]:
            (body,) = terms(each["body"])
            definitions.append(
                Meaning(**each | {"parameters": tuple(terms(each["parameters"])), "body": body})
            )
        (conclusion,) = terms(data["conclusion"])
        return terms(" ".join(data["hypotheses"])), conclusion
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise ValueError(f"the stored statement is damaged ({error})") from error


def _stable(tag: str, index: int) -> str:
    """SymPy numbers its dummies differently in each run."""
    return " ".join(f"dummy{index}" if flag.startswith("dummy") else flag for flag in tag.split())


def _sort_text(sort: Sort) -> str:
    return f"function,{_sort_text(sort[0])},{_sort_text(sort[1])}" if isinstance(sort, tuple) else str(sort)


def _name(entry: str) -> Name:
    description, _, name = entry.partition("|")
    sort, kind, *tags = description.split()
    stack: list[Sort] = []
    for word in reversed(sort.split(",")):
        stack.append((stack.pop(), stack.pop()) if word == "function" else word)
    return Name(name, stack.pop(), {"random": True, "fixed": False}[kind], " ".join(tags))
