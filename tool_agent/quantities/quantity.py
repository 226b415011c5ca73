"""A value together with what it is a figure of.

Tool results carry quantities, and the figures in the model's answer are checked against them.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tool_agent.quantities.values import Value


class Quantity(NamedTuple):
    """A value, with what it describes and where it came from.

    `label` describes it in words. `of` describes it by aspect, such as place, day, hour, measure, line, row
    or column. It was worked out from the written values in `inputs` and from the quantities that `uses`
    names. Later lines can refer to it by any of its `names`. `steps` holds the intermediate values of its
    calculation.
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
