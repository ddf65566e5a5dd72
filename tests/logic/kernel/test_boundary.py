"""Only the kernel makes a theorem, and the kernel stays small, closed and tested."""

import ast
import copy
import pickle
from importlib.util import resolve_name
from pathlib import Path
from types import SimpleNamespace

import pytest

import verify
from verify.logic import kernel as k
from verify.logic.kernel.terms import FALSE, TRUE, subterms

from . import test_arithmetic, test_axioms, test_calculus, test_rules

PACKAGE = Path(verify.__file__).parent
KERNEL = sorted((PACKAGE / "logic/kernel").rglob("*.py"))
TRUSTED = KERNEL + sorted((PACKAGE / "logic/language").rglob("*.py"))
THEOREM = k.assume(TRUE)


def test_every_rule_is_tested_in_models():
    elsewhere = {
        "arithmetic": test_arithmetic.test_consequences_that_are_shown_are_true,
        "axiom": test_axioms.test_a_named_theorem_is_true,
        "piecewise_slope": test_calculus.test_piecewise_slopes_are_true,
        "exact_integral": test_calculus.test_exact_integrals_are_true,
        "enclosed_integral": test_calculus.test_enclosed_integrals_are_true,
    }
    assert sorted([*test_rules.USES, *elsewhere]) == sorted(k.RULES)


def test_whatever_concludes_is_a_listed_rule():
    concluding = [
        node.name
        for path in KERNEL
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.FunctionDef)
        and any(getattr(part, "id", None) == "_conclude" for part in ast.walk(node))
    ]
    assert sorted(concluding) == sorted(k.RULES)


def test_a_theorem_cannot_be_made():
    with pytest.raises(TypeError, match="only a rule"):
        k.Theorem(frozenset(), FALSE, frozenset())


def test_a_lookalike_is_no_premise():
    lookalike = SimpleNamespace(hypotheses=frozenset(), conclusion=FALSE, rests_on=frozenset())
    with pytest.raises(TypeError, match="kernel's own"):
        k.conjoin(lookalike)
    with pytest.raises(TypeError, match="kernel's own"):
        k.assume(SimpleNamespace(sort=FALSE.sort))


@pytest.mark.parametrize("made", [THEOREM, TRUE], ids=["theorem", "term"])
def test_it_cannot_be_changed_copied_pickled_or_subclassed(made):
    for field in (*type(made).__slots__, "other"):
        with pytest.raises(AttributeError, match="cannot be changed"):
            setattr(made, field, FALSE)
        with pytest.raises(AttributeError, match="cannot be changed"):
            delattr(made, field)
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(TypeError, match="cannot be copied or pickled"):
            duplicate(made)
    with pytest.raises(TypeError, match="cannot be subclassed"):
        type("Forged", (type(made),), {})
    assert not hasattr(made, "__dict__")


def test_the_parts_of_a_theorem_and_the_axioms_are_immutable():
    assert type(THEOREM.hypotheses) is type(THEOREM.rests_on) is frozenset
    with pytest.raises(TypeError):
        k.axioms()["mine"] = k.axioms()["constant"]


def test_only_the_kernel_concludes():
    mentioning = {path for path in PACKAGE.rglob("*.py") if "_conclude" in path.read_text("utf-8")}
    assert mentioning and mentioning <= set(KERNEL)


def imported(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_the_trusted_code_imports_only_itself_and_the_engine():
    own = {name for path in TRUSTED for name in imported(path) if name.split(".")[0] == "verify"}
    allowed = ("verify.engine.", "verify.logic.kernel.", "verify.logic.language.")
    assert own and not [name for name in own if not f"{name}.".startswith(allowed)]


def test_the_trusted_code_is_short():
    """The statements of the axioms are held to a number of their own."""
    code = [path for path in TRUSTED if path.parent.name != "textbook"]
    assert 0 < sum(len(path.read_text("utf-8").splitlines()) for path in code) <= 2600


def test_the_textbook_only_states():
    textbook = [path for path in KERNEL if path.parent.name == "textbook"]
    assert textbook and not [name for path in textbook for name in imported(path) if ".theorem" in name]


def test_the_axioms_are_few_and_none_mentions_a_neuron():
    assert 0 < len(k.axioms()) <= 30
    for name, axiom in k.axioms().items():
        words = f"{name} {axiom}".lower()
        assert not [word for word in ("neuron", "activation", "sigmoid", "relu", "loss") if word in words]
        # All that is particular to neurons is a definition.
        assert "defined" not in {part.op for part in subterms(k.axiom(name).conclusion)}
