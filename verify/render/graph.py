"""The dependency graph, as an SVG whose nodes are links."""

from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from itertools import pairwise
from statistics import mean

import networkx as nx

from verify.ledger.grading import Ledger, statement_id
from verify.ledger.record import Record
from verify.render import words
from verify.render.cards import VERDICT_COLORS

_WIDTH, _ROW_HEIGHT, _PER_ROW = 1040, 96, 7
_NODE_WIDTH, _NODE_HEIGHT = 122, 42
# Arrows cross a row in lanes this far apart, and this far from every box.
_LANE, _CLEARANCE = 4, 7

Point = tuple[float, float]


def dependency_graph(statements: Sequence[Record], ledger: Ledger) -> nx.DiGraph:
    """Edges run from a statement to those that use it; `printed` marks the paper's own uses.

    An edge that a chain of others implies is left out.
    """
    graph = nx.DiGraph()
    graph.add_nodes_from(statement["id"] for statement in statements)
    for statement in statements:
        printed = [used["id"] for used in map(ledger.find, statement["paper_uses"]) if used]
        for names, is_printed in ((printed, True), (map(statement_id, statement["uses"]), False)):
            for name in names:
                if name in graph and name != statement["id"]:
                    graph.add_edge(name, statement["id"], printed=is_printed)
    for start, end, is_printed in list(graph.edges(data="printed")):
        graph.remove_edge(start, end)
        # A printed use is implied by any chain; a use of ours only by a chain of ours.
        ours = nx.subgraph_view(graph, filter_edge=lambda a, b: not graph.edges[a, b]["printed"])
        if not nx.has_path(graph if is_printed else ours, start, end):
            graph.add_edge(start, end, printed=is_printed)
    return graph


def _positions(graph: nx.DiGraph) -> dict[str, tuple[float, float]]:
    # Parts never form a cycle, but two statements may each use a part of the other.
    components = nx.condensation(graph.subgraph([name for name in graph if graph.degree(name)]))
    depth_of = {
        each: depth for depth, layer in enumerate(nx.topological_generations(components)) for each in layer
    }
    for component in components:
        if not components.in_degree(component) and components.out_degree(component):
            depth_of[component] = min(map(depth_of.__getitem__, components.successors(component))) - 1
    depths = {name: depth_of[component] for name, component in components.graph.get("mapping", {}).items()}
    layers = [[name for name in graph if depths.get(name) == depth] for depth in sorted(set(depths.values()))]
    layers.append([name for name in graph if name not in depths])
    positions: dict[str, tuple[float, float]] = {}

    def pull(name: str) -> float:
        placed = [positions[other][0] for other in nx.all_neighbors(graph, name) if other in positions]
        return mean(placed) if placed else _WIDTH / 2

    # Each sweep moves a node towards its neighbours, which untangles most crossings.
    for _ in range(6):
        y = _NODE_HEIGHT
        for layer in filter(None, layers):
            ordered = sorted(layer, key=pull)
            rows = -(-len(ordered) // _PER_ROW)
            for row in (ordered[start::rows] for start in range(rows)):
                positions |= {name: (_WIDTH * (index + 0.5) / len(row), y) for index, name in enumerate(row)}
                y += _ROW_HEIGHT
    return positions


def _route(start: Point, end: Point, boxes: Sequence[Point], taken: Counter[Point]) -> str:
    """A path that bends only between rows, and crosses each row on its way in a free lane."""
    (x0, y0), (x1, y1) = start, end
    half = _NODE_HEIGHT / 2 if y1 >= y0 else -_NODE_HEIGHT / 2
    if y0 == y1:
        x0, x1 = (x0 + 20, x1 - 20) if x0 < x1 else (x0 - 20, x1 + 20)
        low = y0 + _ROW_HEIGHT / 2
        return f"M{x0:.0f},{y0 + half:.0f} C{x0:.0f},{low:.0f} {x1:.0f},{low:.0f} {x1:.0f},{y1 + half:.0f}"
    points = [(x0, y0 + half)]
    for row in sorted({y for _, y in boxes if min(y0, y1) < y < max(y0, y1)}, reverse=y1 < y0):
        x, y = points[-1]
        straight = x + (x1 - x) * (row - y) / (y1 - y)
        centres = [centre for centre, level in boxes if level == row]
        costs = {
            lane: abs(lane - straight) + 30 * taken[lane, row]
            for lane in range(_LANE, _WIDTH, _LANE)
            if all(abs(lane - centre) >= _NODE_WIDTH / 2 + _CLEARANCE for centre in centres)
        }
        lane = min(costs, key=costs.__getitem__)
        taken[lane, row] += 1
        points += [(lane, row - half), (lane, row + half)]
    points.append((x1 + max(-45, min(45, (points[-1][0] - x1) * 0.12)), y1 - half))
    curves = (
        f"C{xa:.0f},{(ya + yb) / 2:.0f} {xb:.0f},{(ya + yb) / 2:.0f} {xb:.0f},{yb:.0f}"
        for (xa, ya), (xb, yb) in pairwise(points)
    )
    return f"M{x0:.0f},{y0 + half:.0f} {' '.join(curves)}"


def graph_svg(statements: Sequence[Record], ledger: Ledger, href: Callable[[str], str]) -> str:
    graph = dependency_graph(statements, ledger)
    positions = _positions(graph)
    boxes, taken = list(positions.values()), Counter[Point]()
    shapes = [
        f'<path class="edge{" printed" if printed else ""}" data-start="{escape(start)}" '
        f'data-end="{escape(end)}" marker-end="url(#arrow)" '
        f'd="{_route(positions[start], positions[end], boxes, taken)}"/>'
        for start, end, printed in graph.edges(data="printed")
    ]
    for statement in statements:
        name, (x, y) = statement["id"], positions[statement["id"]]
        verdict = words.verdict_of(statement)
        shapes.append(
            f'<a id="node-{words.anchor(name)}" href="{escape(href(name))}" data-name="{escape(name)}" '
            f'data-label="{escape(words.label(name))}">'
            f"<title>{escape(statement['title'])}</title>"
            f'<rect x="{x - _NODE_WIDTH / 2:.0f}" y="{y - _NODE_HEIGHT / 2:.0f}" width="{_NODE_WIDTH}" '
            f'height="{_NODE_HEIGHT}" rx="6" fill="{VERDICT_COLORS[statement["verdict"]]}"/>'
            f'<text x="{x:.0f}" y="{y - 2:.0f}">{escape(words.label(name))}</text>'
            f'<text class="verdict" x="{x:.0f}" y="{y + 14:.0f}">{verdict}</text></a>'
        )
    options = "".join(
        f'<option value="{escape(name)}">{escape(words.label(name))}</option>' for name in graph
    )
    height = max(y for _, y in positions.values()) + _NODE_HEIGHT
    return (
        '<div class="verify-ancestry">'
        f'<div class="verify-graph"><svg viewBox="0 0 {_WIDTH} {height:.0f}" role="group" '
        'aria-label="Dependency graph. The page of each claim lists the same links as text.">'
        '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" '
        'markerUnits="userSpaceOnUse" orient="auto"><path d="M0,0 L8,4 L0,8 z"/></marker>'
        f"{''.join(shapes)}</svg></div>"
        '<div class="verify-listing"><label>Statement <select><option value="">none chosen</option>'
        f'{options}</select></label><div role="status"></div></div></div>'
    )
