"""The stored form of a claim. Light to import, since `verify status` reads nothing else."""

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Any

FORMAT = 2
MIME = "application/vnd.verify.claim+json"

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]*"
ID_PATTERN = rf"{NAME_PATTERN}/{NAME_PATTERN}"
SOURCES = ("pdf", "ocr", "reconstructed")
ROLES = ("printed", "correction", "supplement")
# Worst and weakest first. An open part with no evidence has no grade.
VERDICTS = ("false-as-printed", "open", "holds-after-repair", "holds")
GRADES = (None, "tested", "certified", "proved")
SEVERITIES = ("breaks-a-result", "constant", "corner", "reading")
TRUST_KINDS = ("cited", "prose", "setting", "step", "restated", "axiom")

Record = dict[str, Any]

_PLACE = (int, str)
_OPTIONAL_TEXT = (str, type(None))
_STEP = {
    "kind": {"machine", "cited", "prose"},
    "why": str,
    "latex": str,
    "theorem": _OPTIONAL_TEXT,
    "uses": [str],
}
_WITNESS = {"why": str, "values": [str], "given": [str], "meets": [str], "steps": [_STEP]}
_PART_ID = re.compile(f"{ID_PATTERN}#{NAME_PATTERN}")
_PART = {
    "id": _PART_ID,
    "role": set(ROLES),
    "verdict": set(VERDICTS),
    "grade": set(GRADES),
    **{key: [str] for key in ("setting", "domains", "constants", "hypotheses", "uses")},
    **{key: [[str]] for key in ("where", "restatements")},
    "conclusion": str,
    "sympy": str,
    "steps": [_STEP],
    "instances": [{"label": str, "rigorous": bool, "values": [str]}],
    "witnesses": [_WITNESS],
    "controls": [{"why": str, "latex": str, "how": str, "values": [str]}],
    "faults": [{"why": str, "page": _PLACE, "latex": str, "values": [str]}],
    "missing": _OPTIONAL_TEXT,
}
_RECORD = {
    "id": re.compile(ID_PATTERN),
    "title": str,
    "source": set(SOURCES),
    "page": _PLACE,
    "aliases": [re.compile(ID_PATTERN)],
    "paper_uses": [str],
    "misprints": [{"printed": str, "read": str, "page": _PLACE}],
    "constants": [{"name": str, **dict.fromkeys(("printed", "proved", "sharp"), _OPTIONAL_TEXT)}],
    "parts": [_PART],
}
_STEP_2 = {**_STEP, "on_trust": bool, "premises": [int]}
_PART_2 = {
    **_PART,
    "statement": (dict, type(None)),
    "recalls": [{"id": _PART_ID, "digest": str, "companion": _OPTIONAL_TEXT}],
    "on_trust": [{"kind": set(TRUST_KINDS), "why": str, "latex": str}],
    **{key: [str] for key in ("axioms", "oracles", "existence")},
    "definitions": [dict.fromkeys(("name", "latex", "meaning", "about"), str)],
    "steps": [_STEP_2],
    "witnesses": [{**_WITNESS, "steps": [_STEP_2], "sides": [str]}],
}
# The fields of each format.
SHAPES = {1: _RECORD, 2: {**_RECORD, "parts": [_PART_2]}}
# Fields of format 2 that are stored only where a chapter sets them.
OPTIONAL_IN_RECORD = {"own_question": bool}
OPTIONAL_IN_PART = {
    "ratings": [{"severity": set(SEVERITIES), "cause": str, "summary": str}],
    "under": [re.compile(ID_PATTERN)],
    "page": _PLACE,
    "displayed": bool,
}


def worst(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=VERDICTS.index)


def weakest(grades: Iterable[str | None]) -> str | None:
    return min(grades, key=GRADES.index)


def code_hash(cells: Iterable[str]) -> str:
    """A hash of the code that led to a record, whatever its line endings."""
    code = "\0".join("\n".join(cell.strip().splitlines()) for cell in cells if cell.strip())
    return hashlib.sha256(code.encode()).hexdigest()[:16]


def statement_digest(statement: Record | None) -> str:
    """A hash of a part's statement, whatever the order of its keys."""
    canonical = json.dumps(statement, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def validate(record: Any) -> Record:
    """Raise `ValueError`, naming the cause, unless this is a record that this version reads."""
    _conform(record, {"format": int}, "record")
    if record["format"] > FORMAT:
        raise ValueError(
            f"the claim record has format {record['format']}, newer than format {FORMAT}, "
            "which this version reads: upgrade verify"
        )
    _conform(record, {"format": set(SHAPES)}, "record")
    _conform(record, SHAPES[record["format"]], "record")
    if any(len(pair) != 2 for part in record["parts"] for pair in part["where"] + part["restatements"]):
        raise ValueError("the claim record is damaged: an entry of `where` or `restatements` is not a pair")
    if not any(part["role"] == "printed" for part in record["parts"]):
        raise ValueError("the claim record is damaged: it has no printed part")
    _conform_where_present(record, OPTIONAL_IN_RECORD, "record")
    for index, part in enumerate(record["parts"]):
        _conform_where_present(part, OPTIONAL_IN_PART, f"record.parts[{index}]")
    if bare := without_printed_part(record):
        raise ValueError(f"the claim record is damaged: it has no printed part under {bare[0]}")
    return dict(record)


def parts_under(record: Record, name: str) -> list[Record]:
    """The parts that belong to one of a claim's numbers."""
    return [part for part in record["parts"] if name in part.get("under", [name])]


def without_printed_part(record: Record) -> list[str]:
    """The numbers of a claim that would have no verdict."""
    names = [record["id"], *record["aliases"]]
    return [name for name in names if all(part["role"] != "printed" for part in parts_under(record, name))]


def _conform_where_present(value: Record, shapes: Record, place: str) -> None:
    _conform(value, {key: shape for key, shape in shapes.items() if key in value}, place)


def _conform(value: Any, shape: Any, place: str) -> None:
    if isinstance(shape, dict) and isinstance(value, dict):
        for key, inner in shape.items():
            _conform(value.get(key, ...), inner, f"{place}.{key}")
    elif isinstance(shape, list) and isinstance(value, list):
        for index, item in enumerate(value):
            _conform(item, shape[0], f"{place}[{index}]")
    elif not _matches(value, shape):
        raise ValueError(
            f"the claim record is damaged: {place} is {'missing' if value is ... else 'invalid'}"
        )


def _matches(value: Any, shape: Any) -> bool:
    if isinstance(shape, re.Pattern):
        return isinstance(value, str) and bool(shape.fullmatch(value))
    if isinstance(shape, set):
        return value in list(shape)
    return isinstance(shape, type | tuple) and isinstance(value, shape)
