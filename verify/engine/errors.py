"""The engine's refusals."""

from collections.abc import Mapping
from typing import Any


class Undecided(Exception):
    """The result could not be certified. The message names the cause."""


class HypothesisFails(ValueError):
    """An activation or a law does not meet `hypothesis`. `point` shows where, unless a moment is at fault."""

    def __init__(self, message: str, hypothesis: str = "", point: Mapping[Any, Any] | None = None) -> None:
        super().__init__(message)
        self.hypothesis, self.point = hypothesis, point
