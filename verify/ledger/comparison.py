"""Whether a fresh record reproduces a stored one, which may be of format 1."""

import re
from typing import Any

from verify.ledger.record import OPTIONAL_IN_PART, OPTIONAL_IN_RECORD, SHAPES, Record

# Format 1 left these assumptions out of a symbol's declaration, and had no other domains than these.
_LATER_FLAGS = re.compile(r"^(\w+ = sp\.Symbol\(.*?)(?:, (?:nonzero|odd|even)=True)+\)$", re.MULTILINE)
_RELEASED_DOMAIN = re.compile(r"(.*) ([<>] 0|\\[gl]e 0|\\in \\mathbb Z)")


def released_source(source: str) -> str:
    """The `sympy` text of a part, as format 1 stored it."""
    return _LATER_FLAGS.sub(r"\1)", source)


def difference(stored: Record, fresh: Record) -> str | None:
    """The first field of a valid stored record that the fresh one does not reproduce."""
    if stored["format"] == 1:
        # What a chapter has chosen to add is a change, whatever the format.
        projected = _projected(fresh, SHAPES[1])
        pairs = zip(projected["parts"], fresh["parts"], strict=True)
        parts = [kept | _chosen(part, OPTIONAL_IN_PART) for kept, part in pairs]
        fresh = projected | _chosen(fresh, OPTIONAL_IN_RECORD) | {"format": 1, "parts": parts}
        for old, new in zip(stored["parts"], fresh["parts"], strict=False):
            _allow_for_omissions(old, new)
    else:
        fresh = fresh | {"parts": _with_sides_as_stored(stored["parts"], fresh["parts"])}
    return _first_difference(stored, fresh, "record")


def _with_sides_as_stored(stored: list[Record], fresh: list[Record]) -> list[Record]:
    """A witness that was stored without the values of its sides need not be refreshed for them."""
    bare = {
        (part["id"], index)
        for part in stored
        for index, witness in enumerate(part["witnesses"])
        if not witness["sides"]
    }

    def witnesses(part: Record) -> list[Record]:
        numbered = enumerate(part["witnesses"])
        return [each | {"sides": []} if (part["id"], index) in bare else each for index, each in numbered]

    return [part | {"witnesses": witnesses(part)} for part in fresh]


def _chosen(entry: Record, optional: Record) -> Record:
    return {key: entry[key] for key in optional if key in entry}


def _projected(value: Any, shape: Any) -> Any:
    if isinstance(shape, dict):
        return {key: _projected(value[key], inner) for key, inner in shape.items()}
    if isinstance(shape, list):
        return [_projected(item, shape[0]) for item in value]
    return value


def _allow_for_omissions(old: Record, new: Record) -> None:
    """Take from the fresh part the assumptions that format 1 did not show, if that is all that differs."""
    # A symbol of `where` may come first in its domain, and so change the order of the domains.
    if sorted(_released_domains(new)) == sorted(old["domains"]):
        new["domains"] = old["domains"]
    if released_source(new["sympy"]) == old["sympy"]:
        new["sympy"] = old["sympy"]
    if [[name, released_source(source)] for name, source in new["restatements"]] == old["restatements"]:
        new["restatements"] = old["restatements"]


def _released_domains(part: Record) -> list[str]:
    domains = []
    for match in filter(None, map(_RELEASED_DOMAIN.fullmatch, part["domains"])):
        names = f", {match[1]}, "
        for symbol, _ in part["where"]:
            names = names.replace(f", {symbol}, ", ", ", 1)
        if names[2:-2]:
            domains.append(f"{names[2:-2]} {match[2]}")
    return domains


def _first_difference(stored: Any, fresh: Any, place: str) -> str | None:
    if stored == fresh:
        return None
    if isinstance(stored, dict) and isinstance(fresh, dict):
        inner = [(stored.get(key, ...), fresh.get(key, ...), f"{place}.{key}") for key in stored | fresh]
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        inner = [(old, fresh[index], f"{place}[{index}]") for index, old in enumerate(stored)]
    else:
        old, new = ("nothing" if value is ... else repr(value) for value in (stored, fresh))
        return f"{place} differs\nstored: {old}\nnow:    {new}"
    return next(filter(None, (_first_difference(*each) for each in inner)), None)
