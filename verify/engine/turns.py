"""Arb's precision is one setting for the whole process, so threads take turns in the engine."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_mine = threading.local()


def has_turn() -> bool:
    return getattr(_mine, "turn", False)


@contextmanager
def turn() -> Iterator[None]:
    """Wait until no other thread is in the engine. Turns nest."""
    if has_turn():
        yield
        return
    with _lock:
        try:
            _mine.turn = True
            yield
        finally:
            _mine.turn = False


def _after_fork() -> None:
    global _lock
    if not has_turn():
        _lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
