"""A proof written one step to a line, which a notebook displays as it goes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, wraps
from typing import Any, cast
from weakref import WeakKeyDictionary

import sympy as sp
from IPython import get_ipython
from IPython.display import display

from verify.ledger import formulas
from verify.ledger.facts import Only
from verify.ledger.formulas import Relation
from verify.ledger.inline import display_math, math, text
from verify.ledger.links import recall
from verify.ledger.step import Step
from verify.logic.language import Integrable

_LONG_CONDITION = 110  # in characters of LaTeX
# Where each formula was first displayed, so that a repetition can be folded.
_first_places: dict[str, tuple[str, int | None]] = {}
_just_shown: list[Step] = []
# For each part, the steps that have passed through here, each with those that it brought to the page.
_passed: WeakKeyDictionary[Any, dict[int, list[Step]]] = WeakKeyDictionary()


def proof_of(part: Any, *standing: Any) -> "Steps":
    """The steps of a part or a witness, which display themselves. Each may use the `standing` facts."""
    return Steps(part, standing, shown=True)


def steps_of(part: Any, *standing: Any) -> "Steps":
    """As `proof_of`, for steps that are too many to display."""
    return Steps(part, standing, shown=False)


class Steps:
    """`so(relation, why, *facts)` is `derive` from these facts, the standing ones and no others.

    Each method is the part's own, with its facts listed after `why`. Among them a list stands for its
    items, and `...` for all the hypotheses and definitions. Any other attribute is the part's.
    """

    def __init__(self, part: Any, standing: Sequence[Any], shown: bool) -> None:
        if not hasattr(part, "derive"):
            raise TypeError(f"only a part or a witness has steps, and {part!r} is neither")
        self.part: Any = part.part if isinstance(part, Steps) else part
        self._standing, self._shown = standing, shown
        self._first: Step | None = None
        self._conditions: dict[str, int | None] = {}

    def __call__(self, relation: Relation, why: str, *facts: Any) -> Step:
        return self._step("derive", relation, why, using=facts)

    def lift(self, relation: Relation, why: str, *facts: Any) -> Step:
        return self._step("lift", relation, why, using=facts)

    def routine(self, relation: Relation, why: str, *facts: Any) -> Step:
        return self._step("routine", relation, why, using=facts)

    def likely(self, relation: Relation, why: str, *facts: Any) -> Step:
        return self._step("likely", relation, why, using=facts)

    def envelope(self, term: sp.Expr, why: str, *facts: Any, over: Any = None, below: Any = None) -> Step:
        return self._step("envelope", term, why, over, below, using=facts)

    def floor(self, term: sp.Expr, why: str, *facts: Any, over: Any = None, above: Any = None) -> Step:
        return self._step("floor", term, why, over, above, using=facts)

    def unfold(self, term: sp.Basic, why: str = "", *facts: Any, along: Any = None) -> Step:
        return self._step("unfold", term, why, along, using=facts)

    def add_up(self, relation: Relation, over: tuple[Any, Any, Any], why: str, *facts: Any) -> Step:
        return self._step("add_up", relation, over, why, using=facts)

    def union(self, source: Step, over: tuple[Any, Any, Any], why: str, *facts: Any) -> Step:
        return self._step("union", source, over, why, using=facts)

    def rewrite(self, relation: Relation, by: Sequence[Any], why: str, *facts: Any) -> Step:
        return self._step("rewrite", relation, by, why, using=facts)

    def specialise(self, source: Any, values: Any, why: str, *facts: Any) -> Step:
        return self._step("specialise", source, values, why, using=facts)

    def exhibit(self, existence: Relation, value: Any, why: str, *facts: Any) -> Step:
        return self._step("exhibit", existence, value, why, using=facts)

    def induct(self, index: sp.Symbol, relation: Relation, why: str, *facts: Any, start: Any = 0) -> Step:
        return self._step("induct", index, relation, start, why, using=facts)

    def apply(
        self, theorem: Any, why: str, *facts: Any, at: Mapping[Any, Any] | None = None, when: Any = None
    ) -> Step:
        return self._step("apply", theorem, at, why, using=facts, when=when)

    def use(
        self, other: Any, why: str, *facts: Any, at: Mapping[Any, Any] | None = None, when: Any = None
    ) -> Step:
        """`other` may also be the id of a stored part."""
        lemma = recall(other) if isinstance(other, str) else other
        return self._step("use", lemma, at, why, using=facts, when=when)

    def conclude(self, why: str = "", *facts: Any) -> Step:
        return self._step("conclude", why, using=facts)

    def refute(self, why: str = "", *facts: Any) -> Step:
        return self._step("refute", why, using=facts)

    def let(self, values: Mapping[Any, Any], why: str) -> list[Step]:
        """`define` each symbol, for one reason."""
        return [self.define(symbol, value, why) for symbol, value in values.items()]

    def obtain(self, symbols: Any, source: Any, why: str = "") -> Step:
        """A list of symbols names what as many nested `Exists` provide."""
        listed = list(symbols) if isinstance(symbols, list | tuple) else [symbols]
        for count, symbol in enumerate(listed, 1):
            source = self._showing(self.part.obtain, is_minor=count < len(listed))(symbol, source, why)
        return cast(Step, source)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.part, name)
        return self._showing(found) if callable(found) and not isinstance(found, sp.Basic) else found

    def _step(self, method: str, *arguments: Any, using: Sequence[Any], **options: Any) -> Step:
        named = _flat([*using, *self._standing])
        listed = [each for each in named if each is not ...]
        facts = listed if len(listed) < len(named) else Only(*listed)
        step: Step = self._showing(getattr(self.part, method))(*arguments, using=facts, **options)
        return step

    def _showing(self, method: Callable[..., Any], is_minor: bool = False) -> Callable[..., Any]:
        @wraps(method)
        def shown(*arguments: Any, **options: Any) -> Any:
            before = len(self.part.steps)
            result = method(*arguments, **options)
            steps = self.part.steps
            # A cell that is run again adds no step, and gets its earlier one back.
            for step in steps[before:] or [each for each in steps if each is result]:
                self._show(step, is_minor or method.__name__ == "generalise")
            return result

        return shown

    def _show(self, step: Step, is_minor: bool) -> None:
        # A step of plain arithmetic has no number of its own, but later ones cite it by its place.
        steps, passed = self.part.steps, _passed.setdefault(self.part, {})
        number = next(n for n, each in enumerate(steps, 1) if each is step)
        # Others were made on the part itself, as the values of a witness are.
        others = range(max(passed, default=0) + 1, number)
        earlier = passed.setdefault(number, [replace(steps[n - 1], number=n) for n in others])
        if not self._shown or (shell := get_ipython()) is None:
            return
        self._first = self._first or step
        opening = (_heading(self.part) if step is self._first else "") + _listed(earlier)
        _just_shown[:] = [step]
        step = replace(step, number=number)
        place = (_title(self.part), step.number)
        # In a refutation the letters have values of its own.
        formula = step.latex if _part_of(self.part) is self.part else place[0] + step.latex
        repeated = _first_places.setdefault(formula, place) != place and step.relation is not None
        folded = is_minor or repeated or isinstance(step.relation, Integrable)
        html = (step if folded else self._abridged(step)).html(folded)
        display({"text/plain": repr(step), "text/html": opening + html}, raw=True)
        _avoid_repeating(shell)

    def _abridged(self, step: Step) -> Step:
        """A long condition is displayed once, and then cited."""
        first = self._conditions.setdefault(step.condition, step.number)
        if first == step.number or len(step.condition) < _LONG_CONDITION:
            return step
        cited = rf"\text{{Under the condition of ({first})}}\colon \quad "
        return replace(step, latex=cited + step.latex.removeprefix(step.condition))


def _flat(facts: Sequence[Any]) -> list[Any]:
    return [each for fact in facts for each in (_flat(fact) if isinstance(fact, list | tuple) else [fact])]


@cache
def _avoid_repeating(shell: Any) -> None:
    """A step on a cell's last line has displayed itself, so IPython must not display it again."""
    shell.display_formatter.ipython_display_formatter.for_type(Step, _unless_just_shown)
    shell.events.register("post_run_cell", lambda _: _just_shown.clear())


def _unless_just_shown(step: Step) -> None:
    if not any(step is each for each in _just_shown):
        raise NotImplementedError  # IPython then goes on to the usual formats.


def _part_of(argument: Any) -> Any:
    """The part that is being proved, or that a witness refutes."""
    return getattr(argument, "_part", argument)


def _title(argument: Any) -> str:
    part = _part_of(argument)
    return f"{'Proof' if part is argument else 'Refutation'} of {part.id}"


def _heading(argument: Any) -> str:
    part = _part_of(argument)
    statement = display_math(formulas.implication(part.hypotheses, part.conclusion))
    title = text(_title(argument))
    return f'<details class="verify-proof"><summary>{title}</summary>{statement}</details>'


def _listed(steps: Sequence[Step]) -> str:
    """Steps that were made before: in one paragraph, if they only give values."""
    if any(step.why or step.on_trust for step in steps):
        return "".join(step.html(folded=True) for step in steps)
    values = "; ".join(f"<strong>({step.number})</strong>&nbsp;{math(step.latex)}" for step in steps)
    return f'<div class="verify-step"><p>The values: {values}.</p></div>' if steps else ""
