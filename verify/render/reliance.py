"""What a part rests on, as a card shows it: own items on trust, inherited ones, axioms and oracles."""

from collections.abc import Callable
from html import escape

from verify.ledger.record import Record
from verify.render import words
from verify.render.markup import bullets, display_math, folded, math, text


def _by_origin(part: Record) -> tuple[list[Record], dict[str, list[Record]]]:
    origins: dict[str, list[Record]] = {}
    for item in part["on_trust"]:
        origins.setdefault(item["part"], []).append(item)
    return origins.pop(part["id"], []), origins


def _checked_grounds(part: Record) -> list[str]:
    return [f"{key.capitalize()}: {', '.join(part[key])}" for key in ("axioms", "oracles") if part[key]]


def trust_html(part: Record, refer: Callable[[str], str]) -> str:
    own, inherited = _by_origin(part)
    html = ""
    if own:
        html += "<p><strong>Its own</strong></p>" + bullets(
            _reason(item) + (display_math(item["latex"]) if item["latex"] else "") for item in own
        )
    # An inherited formula is in another part's notation, so it is left to that part's card.
    for origin, items in inherited.items():
        html += f"<p><strong>Inherited from</strong> {refer(origin)}</p>" + bullets(
            _reason(item) + ("" if item["why"] else math(item["latex"])) for item in items
        )
    count = len(part["on_trust"])
    summary = f"On trust: {words.steps(count)}"
    summary += f" ({len(own)} its own, {count - len(own)} inherited)" if inherited else ""
    return folded(summary, html) if html else ""


def grounds_html(part: Record) -> str:
    return "".join(f"<p><small>{escape(line)}.</small></p>" for line in _checked_grounds(part))


def _reason(item: Record) -> str:
    return f"<em>{item['kind']}.</em> {text(item['why'])}"


def trust_lines(part: Record) -> list[str]:
    """The same for a terminal."""
    own, inherited = _by_origin(part)
    lines = ["On trust, its own:"] if own else []
    lines += [_line(item, with_formula=True) for item in own]
    for origin, items in inherited.items():
        lines.append(f"On trust, inherited from {origin}:")
        lines += [_line(item, with_formula=not item["why"]) for item in items]
    return lines + _checked_grounds(part)


def _line(item: Record, with_formula: bool) -> str:
    formula = f" ${item['latex']}$" if with_formula and item["latex"] else ""
    return f"  {item['kind']}: {item['why']}{formula}"
