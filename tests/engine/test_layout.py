"""The engine's modules import one another in no circle, and only one of them binds to z3."""

import ast
from collections import Counter
from pathlib import Path

import networkx as nx

import verify

ROOT = Path(verify.__file__).parent.parent
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "verify" / "engine").rglob("*.py")
}


def imports(path):
    """Also those inside functions, and those made only for annotations."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


EDGES = [(name, other) for name, path in MODULES.items() for other in imports(path)]


def test_no_import_circles():
    assert next(nx.simple_cycles(nx.DiGraph(EDGES)), None) is None


def test_the_folders_of_the_prover_are_layers():
    layers = [
        f"verify.engine.proving.{folder}" for folder in ("points", "algebra", "subdivision", "calculus")
    ]
    graph = nx.DiGraph(EDGES)
    for name in graph:
        for height, layer in enumerate(layers):
            if name.startswith(layer):
                assert not [
                    m for m in nx.descendants(graph, name) if m.startswith(tuple(layers[height + 1 :]))
                ]


def test_no_two_modules_share_a_name():
    counts = Counter(path.stem for path in (ROOT / "verify").rglob("*.py") if path.stem != "__init__")
    assert [name for name, count in counts.items() if count > 1] == []


def test_one_module_imports_z3():
    assert [name for name, other in EDGES if other == "z3"] == ["verify.engine.proving.algebra.z3_process"]


def test_the_folders_of_the_integrator_are_layers():
    names = ("integrand", "regions", "bounds", "shortcuts", "parameters")
    layers = [f"verify.engine.quadrature.{folder}." for folder in names]
    for height, layer in enumerate(layers):
        above = tuple(layers[height + 1 :])
        assert [edge for edge in EDGES if edge[0].startswith(layer) and edge[1].startswith(above)] == []
