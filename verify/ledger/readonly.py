"""Attributes that can be read from outside, and not changed."""

from copy import copy
from typing import Any, Generic, NoReturn, TypeVar, cast

T = TypeVar("T")


class ReadOnly(Generic[T]):
    """Exposes `_name` as `name`. A list or a dict is handed out as a copy."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        value: Any = self if instance is None else getattr(instance, f"_{self._name}")
        return cast(T, copy(value) if isinstance(value, list | dict) else value)

    def __set__(self, instance: Any, value: T) -> NoReturn:
        raise AttributeError(f"`{self._name}` is read-only, since the evidence was checked against it")
