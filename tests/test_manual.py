"""The manual's examples run, and its page on the kernel is the code's."""

import math
import re
import subprocess
import sys

import pytest

from verify.engine.proving import Decision
from verify.logic import kernel


def examples(repository, name):
    text = (repository / f"book/manual/{name}.md").read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


def test_the_page_on_the_kernel_is_generated_and_complete(repository):
    stored = (repository / "book/manual/kernel.md").read_text(encoding="utf-8")
    # In a process of its own, since SymPy's cache holds other tests' functions of the same names.
    command = [sys.executable, "-X", "utf8", "-m", "verify.render.kernel_page"]
    page = subprocess.run(command, cwd=repository, capture_output=True, encoding="utf-8", check=True).stdout
    assert stored == page, "run `make refresh`"
    assert [name for name in (*kernel.RULES, *kernel.axioms()) if f"`{name}`" not in stored] == []


def test_the_examples_of_the_language_are_decided(repository, monkeypatch):
    import verify

    outcomes, prove = [], verify.prove

    def recording(*arguments, **keywords) -> Decision:
        outcomes.append((decision := prove(*arguments, **keywords)).outcome)
        return decision

    monkeypatch.setattr(verify, "prove", recording)
    exec("\n".join(examples(repository, "language")), {})
    assert outcomes == ["proved", "refuted", *["proved"] * 5]


@pytest.mark.parametrize(
    ("name", "parts"), [("claims", ["bound", "small", "unit"]), ("tutorial", ["corrected"])]
)
def test_the_examples_of_proofs_are_fully_checked(repository, tmp_path, monkeypatch, name, parts):
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec("\n".join(examples(repository, name)), scope)
    for part in map(scope.get, parts):
        assert part.theorem and part.on_trust == []
    assert scope["printed"].record()["verdict"] == "false-as-printed"


def test_the_search_in_the_page_on_integration_ends_at_the_minimum(repository):
    scope = {}
    exec("\n".join(examples(repository, "integration")), scope)
    assert scope["boxes"][0][0] < (2 / math.pi) ** 0.5 < scope["best"] < scope["boxes"][0][0] + 1e-4
