"""A dataclass that the type checker alone keeps from changing."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """`frozen=True` would slow every start, and make each value three times as slow to build."""
    return dataclass(unsafe_hash="__hash__" not in vars(cls))(cls)
