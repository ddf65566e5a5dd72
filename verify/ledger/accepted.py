"""The accepted ledger: each part's verdict, grade and count of steps on trust, as last accepted."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from verify.ledger.files import replace_text
from verify.ledger.record import Record

ACCEPTED = "accepted-ledger.json"
_FORMAT = 2


def accepted_root(folder: Path) -> Path | None:
    """The nearest folder, from this one upwards, that has an accepted ledger."""
    return next((each for each in (folder, *folder.parents) if (each / ACCEPTED).is_file()), None)


@dataclass
class Accepted:
    """Both tables go by part id. A part that was accepted in format 1 has no count."""

    parts: dict[str, str] = field(default_factory=dict)
    on_trust: dict[str, int] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Accepted":
        """Raises `ValueError` if the file is corrupt, or too new."""
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] <= _FORMAT:
                counts = dict(stored["on_trust"]) if stored["format"] == _FORMAT else {}
                if not all(type(count) is int for count in counts.values()):
                    raise ValueError("a count is not a whole number")
                return cls(dict(stored["parts"]), counts)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"the accepted ledger is corrupt ({error})") from error
        raise ValueError(f"the accepted ledger has the newer format {stored['format']}: upgrade verify")

    def write(self, path: Path) -> None:
        content = {"format": _FORMAT, "parts": self.parts, "on_trust": self.on_trust}
        replace_text(path, json.dumps(content, indent=1, sort_keys=True) + "\n")

    def updated(self, statements: Iterable[Record]) -> "Accepted":
        """With the entries of these statements as they now are."""
        parts = {part["id"]: part for statement in statements for part in statement["parts"]}
        owners = {name.partition("#")[0] for name in parts}
        kept = {name: entry for name, entry in self.parts.items() if name.partition("#")[0] not in owners}
        entries = {name: f"{part['verdict']} ({part['grade'] or 'no grade'})" for name, part in parts.items()}
        counts = {name: count for name, count in self.on_trust.items() if name in kept}
        return Accepted(
            kept | entries, counts | {name: len(part["on_trust"]) for name, part in parts.items()}
        )

    def departures(self, current: "Accepted") -> list[tuple[str, str]]:
        """Each part whose verdict or grade has changed, or whose count has grown, with what to say of it."""
        found = []
        for name in sorted(self.parts.keys() | current.parts.keys()):
            was, now = self.parts.get(name, "no such part"), current.parts.get(name, "gone")
            if was != now:
                found.append((name, f"is {now}, but the accepted ledger has {was}"))
            count = current.on_trust.get(name, 0)
            if count > (allowed := self.on_trust.get(name, count)):
                steps = "1 step" if count == 1 else f"{count} steps"
                found.append((name, f"has {steps} on trust, but the accepted ledger has {allowed}"))
        return found
