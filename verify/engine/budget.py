"""Budgets of work, and budgets of time that also interrupt library code."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

import flint
import mpmath

from verify.engine.errors import Undecided
from verify.engine.turns import turn

DEFAULT_SECONDS = 60.0
DEFAULT_WORK = 60_000
# Only ends a library call that runs away, which counts no work.
_LAST_RESORT_SECONDS = 900.0


class _Expired(BaseException):
    """Not an Exception, which SymPy would swallow in places."""


class Deadline:
    """The end of a budget, for loops to poll and for solvers that take their own time-out."""

    def __init__(self, seconds: float, work: float = math.inf) -> None:
        self.seconds, self.work, self.spent = seconds, work, 0
        self._end = time.monotonic() + seconds

    def remaining(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.remaining() <= 0:
            raise self.exhausted()

    def spend(self, steps: int) -> None:
        """Count work. A step is whatever takes about a millisecond, and is the same on every machine."""
        self.spent += steps
        if self.spent > self.work:
            raise Undecided(
                f"neither a proof nor a counterexample was found in {self.work:,.0f} steps of work"
            )
        self.check()

    def exhausted(self) -> Undecided:
        return Undecided(f"the time budget of {self.seconds:g} s is exhausted")


@contextmanager
def time_budget(seconds: float) -> Iterator[Deadline]:
    """Raise `Undecided` in the block once `seconds` have passed. Budgets nest.

    Off the main thread, and where there is no SIGALRM, only `Deadline.check` enforces it. The block has
    the engine to itself, and its time starts when other threads have left.
    """
    if not 0 < seconds < float("inf"):
        raise ValueError(f"the time budget must be a positive number of seconds, not {seconds!r}")
    with turn(), _alarm(Deadline(seconds)) as deadline:
        yield deadline


@contextmanager
def work_budget(seconds: float | None) -> Iterator[Deadline]:
    """A budget of work, so that a slow machine gets the same answer; or of `seconds`, if those are given."""
    with time_budget(_LAST_RESORT_SECONDS if seconds is None else seconds) as deadline:
        if seconds is None:
            deadline.work = DEFAULT_WORK
        yield deadline


@contextmanager
def _alarm(deadline: Deadline) -> Iterator[Deadline]:
    seconds = deadline.seconds
    if not hasattr(signal, "SIGALRM") or threading.current_thread() is not threading.main_thread():
        yield deadline
        return
    outer, outer_interval = signal.getitimer(signal.ITIMER_REAL)
    if 0 < outer <= seconds:
        yield deadline
        return

    def expire(_: int, frame: FrameType | None) -> None:
        # Raised while contextlib enters or leaves this block, it would escape. The alarm repeats.
        if frame is None or frame.f_globals.get("__name__") not in ("contextlib", __name__):
            raise _Expired

    started = time.monotonic()
    precisions = flint.ctx.prec, mpmath.mp.prec
    previous = signal.signal(signal.SIGALRM, expire)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds, 0.25)
            yield deadline
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Expired:
        # The signal may have struck between a change of precision and its undoing.
        flint.ctx.prec, mpmath.mp.prec = precisions
        raise deadline.exhausted() from None
    finally:
        signal.signal(signal.SIGALRM, previous)
        if outer:
            signal.setitimer(
                signal.ITIMER_REAL, max(outer - (time.monotonic() - started), 1e-3), outer_interval
            )
