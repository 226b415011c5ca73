"""The language of quantities as the tools use it: in the user's region, and with exchange rates."""

import re
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import NO_NAMES, Names
from tool_agent.reading.regions import Region
from tool_agent.tools.web import Web

if TYPE_CHECKING:
    from tool_agent.calc.lines import Line
    from tool_agent.calc.work import Rate, Surroundings

FRANKFURTER = "https://api.frankfurter.dev"
_MAY_BE_DATE = re.compile(r"(?<!\d\d)\d[-/.]\d\d?[-/.]\d")
_HAS_MARK = re.compile(r"\d[.,]\d")


class Language:
    """Rates come from a Frankfurter server. A URL of None means the public one."""

    def __init__(self, region: Region, web: Web, rates_url: str | None = None) -> None:
        self.region = region
        self._web = web
        self._rates_url = rates_url or FRANKFURTER
        self._kept: tuple[str, Line] | None = None

    def keep_reading(self, expression: str, line: "Line") -> None:
        """Keeps the reading of a call's expression, so that the calculator need not parse it again."""
        self._kept = expression, line

    def take_reading(self, expression: str) -> "Line | None":
        """The kept reading, if it is for this very call. In a later call, names may have changed."""
        kept, self._kept = self._kept, None
        return kept[1] if kept and kept[0] is expression else None

    def around(self, names: Names = NO_NAMES) -> "Surroundings":
        blank = self._blank
        return blank if names is NO_NAMES else blank._replace(names=names, lines=getattr(names, "lines", ()))

    @cached_property
    def _blank(self) -> "Surroundings":
        from tool_agent.calc.work import Surroundings

        return Surroundings(NO_NAMES, self.region, self.quote, usual_worth=_usual_worth)

    def quote(self, source: str, target: str, day: date | None) -> "Rate":
        from tool_agent.tools.rates.exchange import quote

        return quote(self._web, self._rates_url, source, target, day)

    def as_one_value(self, before: str, text: str) -> str:
        """A piped line for a gap in a template. It goes in brackets if what is around it could split it."""
        from tool_agent.calc.lines import read_line
        from tool_agent.calc.tree import NUMBER, Apply, Literal, is_applied

        try:
            tree = read_line(self.spelled_out(text), self.around()).trees[0]
        except ToolError:
            return text  # It is a part of something, such as a unit or a place.
        is_number = tree.gives == NUMBER and re.fullmatch(r"[\d.,]+", text)
        is_amount = isinstance(tree, Literal) and hasattr(tree.value, "unit") and not is_number
        is_sum = isinstance(tree, Apply) and tree.operands and not is_applied(tree, "define", "labelled")
        follows_sign = re.search(r"[^\s(\[*/^+=,:-]$", before)  # As in ${}.
        return f"({text})" if (is_amount or is_sum) and not follows_sign and tree.gives != "clock" else text

    def spelled_out(self, words: str) -> str:
        """A person's words as a call must have them, which is the same in every region.

        Where 12,50 is a decimal, it becomes 12.50. Where 03/04/2027 has one meaning, it says which.
        """
        if _MAY_BE_DATE.search(words):
            from tool_agent.reading.dates import with_date_order

            words = with_date_order(words, self.region.country)
        if _HAS_MARK.search(words) and self.region.has_decimal_comma:
            from tool_agent.reading.numbers import with_points

            words = with_points(words)
        return words


def _usual_worth(currency: str) -> Fraction | None:
    from tool_agent.tools.rates.exchange import usual_worth

    return usual_worth(currency)
