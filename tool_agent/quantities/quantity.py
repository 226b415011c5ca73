"""A value together with what it is a figure of.

This is what results carry and what answers are held against.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tool_agent.quantities.values import Value


class Quantity(NamedTuple):
    """`label` says it in words, and `of` by aspect, such as place, day, hour, measure, line, row or column.

    It was worked out from the written values in `inputs`, and from the quantities that `uses` names.
    Later lines can call it by each of its `names`. `steps` has the values of the parts of its sum.
    """

    label: str
    value: "Value"
    of: Mapping[str, str] = MappingProxyType({})
    inputs: tuple["Value", ...] = ()
    uses: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    steps: tuple["Value", ...] = ()


Names = Mapping[str, Quantity]

LAST = "ans"
NO_NAMES: Names = MappingProxyType({})
