"""Which global names a statement reads, binds and changes, as far as its text tells."""

import ast
import symtable
from collections.abc import Iterable
from dataclasses import dataclass, field

_CHANGING = {
    "add",
    "append",
    "clear",
    "extend",
    "fill",
    "insert",
    "remove",
    "reverse",
    "seed",
    "sort",
    "update",
}
_CHANGING_WITH_A_VALUE = {"pop", "setdefault"}
_ADDING_A_PART = {"part", "correction", "supplement"}
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class Effects:
    """`passes` are the reads other than calls. A function's own reads and changes come `later`.

    The parts of a claim count as a name of their own, `claim.parts`, since few readers of a claim need them.
    """

    reads: set[str] = field(default_factory=set)
    passes: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    changes_later: set[str] = field(default_factory=set)


def effects_of(node: ast.AST) -> Effects:
    found = Effects()
    _visit(node, found, found.binds)
    return found


def _visit(node: ast.AST, found: Effects, bound: set[str]) -> None:
    """In the order of execution, so that a name which is already `bound` is not read from outside."""

    def each(nodes: Iterable[ast.AST | None], scope: set[str] = bound) -> None:
        for child in nodes:
            if child is not None:
                _visit(child, found, scope)

    found.changes |= _changed(node) - bound
    match node:
        case ast.Name(name, ast.Store()):
            bound.add(name)
        case ast.Name(name) if name not in bound:
            found.reads.add(name)
            found.passes.add(name)
        case ast.Call(ast.Name(name)):
            found.reads |= {name} - bound
            each([*node.args, *node.keywords])
        case ast.Attribute(ast.Name(name), "parts"):
            found.reads |= {name, f"{name}.parts"} - bound
        case ast.alias(name, alias):
            bound.add(alias or name.partition(".")[0])
        case ast.Assign():
            each([node.value, *node.targets])
        case ast.AnnAssign():
            each([node.annotation, node.value, node.target if node.value else None])
        case ast.AugAssign(ast.Name(name)):
            each([ast.Name(name, ast.Load()), node.value])
        case ast.NamedExpr():
            each([node.value])
            found.binds.add(node.target.id)
            bound.add(node.target.id)
        case ast.For():
            each([node.iter, node.target, *node.body, *node.orelse])
        case ast.If() | ast.While():
            each([node.test])
            branches = set(bound), set(bound)
            each(node.body, branches[0])
            each(node.orelse, branches[1])
            bound |= branches[0] & branches[1]
            found.changes |= (branches[0] | branches[1]) - bound
        case ast.FunctionDef() | ast.Lambda() | ast.ClassDef():
            _define(node, found, bound)
        case _ if isinstance(node, _COMPREHENSIONS):
            inner = set(bound)
            for clause in node.generators:
                each([clause.iter, clause.target, *clause.ifs], inner)
            each([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt], inner)
        case _:
            each(ast.iter_child_nodes(node))


def _define(node: ast.FunctionDef | ast.Lambda | ast.ClassDef, found: Effects, bound: set[str]) -> None:
    table = symtable.symtable(ast.unparse(node), "<cell>", "exec")
    inside = {name for child in table.get_children() for name in _globals(child)}
    at_once = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced()}
    changed = {name for child in ast.walk(node) for name in _changed(child)}
    found.reads |= (at_once | (set() if isinstance(node, ast.FunctionDef) else inside)) - bound
    found.reads_later |= inside - (bound - found.binds)
    found.changes_later |= {name for name in changed if name.partition(".")[0] in inside}
    if not isinstance(node, ast.Lambda):
        bound.add(node.name)


def _globals(table: symtable.SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
    return own.union(*map(_globals, table.get_children()))


def _changed(node: ast.AST) -> set[str]:
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            return _root(node)
        case ast.AugAssign(target):
            return _root(target)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _CHANGING:
            return _root(owner)
        case ast.Call(ast.Attribute(owner, method)) if method in _CHANGING_WITH_A_VALUE:
            return _root(owner)
        case ast.Call(ast.Attribute(ast.Name(name), method)) if method in _ADDING_A_PART:
            return {f"{name}.parts"}
        case ast.Global(names):
            return set(names)
    return set()


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
