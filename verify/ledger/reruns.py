"""Evidence that a notebook's cell adds once, however often the cell is run."""

import sys
from collections import Counter
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from verify.ledger.values import EvidenceError

Item = TypeVar("Item")
Method = TypeVar("Method", bound=Callable[..., Any])


def _running_cell() -> tuple[str, str] | None:
    """The code that a Jupyter kernel is running, and the id of this run of it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    request = getattr(shell, "parent_header", None) or {}
    code = request.get("content", {}).get("code")
    return None if code is None else (code, request["header"]["msg_id"])


class Reruns:
    """Recognises what a cell said in an earlier run. What one run says twice is kept twice."""

    def __init__(self) -> None:
        self._items: dict[Hashable, Any] = {}
        self._said: Counter[Hashable] = Counter()
        self.namings: list[Any] = []

    def _slot(self, key: Hashable) -> Hashable | None:
        if (cell := _running_cell()) is None:
            return None
        self._said[cell, key] += 1
        return cell[0], key, self._said[cell, key]

    def first(self, item: Item, *key: Hashable) -> Item:
        """What an earlier run of this cell gave under `key`, or else `item`."""
        slot = self._slot(key)
        return item if slot is None else cast(Item, self._items.setdefault(slot, item))

    def put(self, items: list[Item], item: Item, *key: Hashable) -> None:
        """Append `item`, or replace the one that an earlier run of this cell put under `key`."""
        slot = self._slot(key)
        place = next((n for n, each in enumerate(items) if each is self._items.get(slot)), len(items))
        items[place : place + 1] = [item]
        if slot is not None:
            self._items[slot] = item


def names_once(method: Method) -> Method:
    """For a step that needs a new name. Its cell, run again, gets the same step where it would be refused."""

    @wraps(method)
    def step(self: Any, *arguments: Any, **options: Any) -> Any:
        reruns: Reruns = self._reruns
        if (cell := _running_cell()) is None:
            return method(self, *arguments, **options)
        said = (arguments, options)
        try:
            result = method(self, *arguments, **options)
        except EvidenceError:
            for (code, run), earlier, result in reruns.namings:
                if code == cell[0] and run != cell[1] and earlier == said:
                    return result
            raise
        reruns.namings.append((cell, said, result))
        return result

    return cast(Method, step)
