"""What proofs and witnesses share, down to the steps that give a symbol a computed value."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy as sp

from verify.engine.closed import closed_form
from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.ledger import assumptions, formulas
from verify.ledger.exact_values import integral_value, limit_value
from verify.ledger.formulas import Relation
from verify.ledger.links import Recalled
from verify.ledger.step import Step
from verify.ledger.using import Using
from verify.ledger.values import Values, bounds, decimal_latex, require_within
from verify.logic import kernel
from verify.logic.kernel import Support, read
from verify.logic.kernel.terms import TRUE, compare, substitute
from verify.logic.language.objects import is_plain_sympy
from verify.logic.tactics import densities
from verify.logic.tactics.steps import part

__all__ = ["Argument", "Recalled", "Step"]

_UNCONFIRMED = "SymPy's value, which survived the values of the parameters that were tried."


class Argument(Using):
    """Facts, the premises that they started from, and the steps that added to them."""

    def expectation(
        self, symbol: sp.Symbol, expression: sp.Expr, law: Any, why: str = "", **options: Any
    ) -> Step:
        """The fact that `symbol` is the closed form of an expectation, under the facts if it needs them."""
        given = options.pop("given", ())
        given = [given] if isinstance(given, sp.Basic) else list(given)
        try:
            value = closed_form(expression, law, given=given, **options)
        except (Undecided, ValueError):
            parameters = sp.sympify(expression).free_symbols
            known = (each for fact in self.facts if is_plain_sympy(fact) for each in sp.And.make_args(fact))
            further = [each for each in known if isinstance(each, sp.Rel) and each.free_symbols <= parameters]
            if not further:
                raise
            given += further
            value = closed_form(expression, law, given=given, **options)
        for condition in given:
            self._entail(condition)
        self._supports[Support("oracle", "closed form")] = None
        return self._evaluated(symbol, rf"\mathbb E\left[{sp.latex(expression)}\right]", value, why, True)

    def integral(
        self, symbol: sp.Symbol, integral: sp.Integral, why: str = "", at: Sequence[Values] = ({},)
    ) -> Step:
        """The fact that `symbol` is an integral's exact value, which quadrature confirms at each of `at`.

        SymPy suggests the value. Unless the kernel's closed form confirms it, the step is on trust.
        """
        value = integral_value(integral, self._known(integral), at)
        return self._evaluated(symbol, sp.latex(integral), value, why, self._confirms(integral, value))

    def limit(
        self, symbol: sp.Symbol, expression: sp.Expr, variable: sp.Symbol, point: Any, why: str = ""
    ) -> Step:
        """The fact that `symbol` is SymPy's limit, on trust. An infinite limit is shown, and adds no fact."""
        limit = sp.Limit(expression, variable, point)
        value = limit_value(limit, self._known(limit))
        if not value.has(sp.oo, -sp.oo):
            return self._evaluated(symbol, sp.latex(limit), value, why, False)
        shown = f"{sp.latex(limit)} = {sp.latex(value)}"
        self._trust(TRUE, "step", _UNCONFIRMED, shown)
        return self._record_step(Step("machine", why, None, shown, on_trust=True))

    def enclose(self, symbol: sp.Symbol, enclosure: Enclosure, why: str = "") -> Step:
        """The fact that `symbol` lies in an enclosure. That it is this symbol's is on trust."""
        if not isinstance(enclosure, Enclosure):
            raise TypeError(f"expected an Enclosure from expect or integrate, not {enclosure!r}")
        self._assign(symbol, enclosure)
        relation, shown = bounds(symbol, enclosure), rf"{sp.latex(symbol)} \approx {decimal_latex(enclosure)}"
        theorem = self._trust(
            self._statement(relation), "step", "That the enclosure is this symbol's.", shown
        )
        return self._add(Step("machine", why, relation, shown, on_trust=True), theorem)

    def _assign(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        """Give `symbol` a value, unless that would say something about other symbols."""
        assumptions.stated(symbol)
        self._targets.require_free(symbol, value)
        if isinstance(value, Enclosure):
            require_within(symbol, value)
        else:
            name, facts = read(symbol).data, self._theorems()
            with self._proving(facts):
                fitted = self._proof.fitted(name, self._value(value), facts)
                for condition in kernel.assumed(name):
                    self._proof.side_condition(substitute(condition, {name: fitted}), facts)
        self._targets.assign(symbol, value)

    def _known(self, source: sp.Expr) -> list[Relation]:
        """The facts of arithmetic, with the values that the parameters of `source` have been given."""
        given = [each for each in self._substitution.items() if each[0] in sp.sympify(source).free_symbols]
        facts = [formulas.substitute(fact, self._substitution) for fact in self.facts if is_plain_sympy(fact)]
        return facts + [sp.Eq(*each, evaluate=False) for each in given]

    def _confirms(self, integral: sp.Integral, value: sp.Expr) -> bool:
        with suppress(Undecided, ValueError):
            term = self._value(integral)
            with self._proof.prover(self._theorems(), [term]) as prover:
                exact = part(densities.exactly(prover, term), "compare")
                if proof := prover.with_facts(exact).attempt(
                    compare(exact.conclusion.args[1], "==", self._value(value))
                ):
                    self._supports |= dict.fromkeys(exact.rests_on | proof.rests_on)
                    return True
        return False

    def _evaluated(self, symbol: sp.Symbol, source: str, value: sp.Expr, why: str, confirmed: bool) -> Step:
        """A new symbol is only a name for the value. One that has a meaning already takes it on trust."""
        self._assign(symbol, value)
        relation = sp.Eq(symbol, value, evaluate=False)
        shown = f"{sp.latex(symbol)} = {source} = {sp.latex(value)}"
        earlier = next((fact for fact in self._facts if fact.relation == relation), None)
        named = self._is_new(symbol) and not self._proof.cases
        if not confirmed:
            self._trust(TRUE, "step", _UNCONFIRMED, shown)
        if earlier or named:
            theorem = earlier.theorems[0] if earlier else self._defined(symbol, self._value(value))
        else:
            theorem = self._trust(
                self._statement(relation), "setting", "That the symbol stands for this.", shown
            )
        doubt = not confirmed or any(
            support.kind == "trust" and support.statement == theorem.conclusion
            for support in theorem.rests_on
        )
        return self._add(Step("machine", why, relation, shown, on_trust=doubt), theorem)
