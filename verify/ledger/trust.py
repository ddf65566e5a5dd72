"""What a part rests on, with all that it inherits: items on trust, axioms and oracles."""

from collections.abc import Iterable, Sequence

from verify.ledger.record import Record


def distinct(items: Iterable[Record]) -> list[Record]:
    """Each item once, however many chains of uses lead to it."""
    return list({(item["part"], item["kind"], item["why"], item["latex"]): item for item in items}.values())


def own_items(part: Record) -> list[Record]:
    """A stored part's items on trust, each marked as arising there."""
    return distinct(item | {"part": part["id"]} for item in part["on_trust"])


def pooled(parts: Sequence[Record]) -> Record:
    """All that these parts rest on between them. Their items have to be marked already."""
    names = {key: sorted({name for part in parts for name in part[key]}) for key in ("axioms", "oracles")}
    return {"on_trust": distinct(item for part in parts for item in part["on_trust"]), **names}


def is_fully_checked(entry: Record) -> bool:
    """Whether a statement or a part is proved with nothing on trust."""
    return entry["grade"] == "proved" and not entry["on_trust"]
