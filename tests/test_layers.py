"""Who may import whom, as the architecture page says."""

import ast
from graphlib import TopologicalSorter

import pytest

PACKAGES = {
    "engine": [],
    "logic": ["engine"],
    "ledger": ["logic", "engine"],
    "neuron": ["logic", "engine"],
    "learn": ["neuron", "engine"],
    "render": ["ledger", "logic", "engine"],
}
LOGIC = [
    "language",
    "kernel",
    "shorthand",
    "chance",
    "gradients",
    "paper",
    "writing",
    "storing",
    "models",
    "refuting",
    "tactics",
    "library",
    "routine",
    "statement",
    "proof",
    "deciding",
    "bracketing",
]


def imported(node):
    """Whatever a module imports when it runs, also inside its functions."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return []
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [name for child in ast.iter_child_nodes(node) for name in imported(child)]


@pytest.fixture(scope="module")
def graph(repository):
    paths = {
        ".".join(path.relative_to(repository).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (repository / "verify").rglob("*.py")
        if "template" not in path.parts
    }
    found = {name: imported(ast.parse(path.read_bytes())) for name, path in paths.items()}
    modules = {
        name: {each if each in paths else each.rpartition(".")[0] for each in found[name]} for name in paths
    }
    return {name: (modules[name] & paths.keys()) - {name, "verify"} for name in paths}


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_imports_only_those_below_it(graph, package):
    used = {
        other.split(".")[1] for name in graph if name.startswith(f"verify.{package}") for other in graph[name]
    }
    assert used <= {package, *PACKAGES[package]}


def test_the_logic_is_in_layers(graph):
    def layer(name):
        return LOGIC.index(name.split(".")[2])

    inside = {name for name in graph if name.startswith("verify.logic.")}
    assert [
        (name, other) for name in inside for other in graph[name] & inside if layer(other) > layer(name)
    ] == []


def test_no_imports_above_the_engine_form_a_circle(graph):
    above = {name: others for name, others in graph.items() if not name.startswith("verify.engine")}
    assert set(TopologicalSorter(above).static_order()) >= above.keys()
