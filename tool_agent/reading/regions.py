"""Where the user lives, which decides their pint, their holidays and their decimal mark."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import Quantity

# Countries whose pint, gallon and fluid ounce are the imperial ones.
_IMPERIAL = {
    "GB", "IE", "GG", "JE", "IM", "GI", "FK", "CA", "AU", "NZ", "IN", "PK", "BD", "LK", "ZA", "MT", "CY",
    "SG", "MY", "HK", "MM", "AG", "AI", "BS", "DM", "GD", "GY", "KN", "KY", "LC", "MS", "VC", "VG",
}  # fmt: skip
_EUROZONE = {
    "AT", "BE", "BG", "CY", "DE", "EE", "ES", "FI", "FR", "GR", "HR", "IE", "IT", "LT", "LU", "LV", "MT",
    "NL", "PT", "SI", "SK",
}  # fmt: skip


class Region:
    """The user's region, from a code such as GB or US-CA, or "none".

    With an empty code, the country is taken from the user's time zone when it is first needed.
    """

    def __init__(self, code: str = "", *, pays_in_sterling: bool = False) -> None:
        self._pays_in_sterling = pays_in_sterling
        self._given = code.strip().upper().replace("_", "-")

    def __str__(self) -> str:
        return self.code or "none"

    @cached_property
    def code(self) -> str:
        if self._given:
            return "" if self._given == "NONE" else re.sub(r"^UK\b", "GB", self._given)
        from tool_agent.reading.zones import country_of, own_zone

        return country_of(str(own_zone().tz))

    @cached_property
    def place(self) -> str:
        """The region's code. Where holidays differ by state, it includes the town of the user's time zone."""
        from tool_agent.reading.countries import BY_STATE, code_of
        from tool_agent.reading.places import find_places
        from tool_agent.reading.zones import own_zone

        if self._given or self.code not in BY_STATE:
            return self.code
        towns = find_places(f"{str(own_zone().tz).rpartition('/')[2]}, {self.code}")
        return code_of(towns[0]) if towns else self.code

    @property
    def reason(self) -> str:
        """The words with which a note explains why this region's measures were assumed."""
        return "as the price is in pounds" if self._pays_in_sterling else f"for the region {self}"

    def beside(self, results: Sequence[Quantity], named: Callable[[str], Quantity | None]) -> "Region":
        """Return the region whose pints and gallons suit these results.

        Outside the US, they are imperial if every price per volume that the results used is in sterling.
        """
        from tool_agent.quantities.values import Amount

        values = [value for result in results for value in result.inputs]
        values += (used.value for result in results for name in result.uses if (used := named(name)))
        units = (value.unit for value in values if isinstance(value, Amount))
        moneys = {unit.above.name() for unit in units if unit.has("money") and unit.below.kind == "volume"}
        is_british = moneys == {"GBP"} and not self.is_imperial and self.country != "US"
        return self._paying_in_sterling if is_british else self

    @cached_property
    def _paying_in_sterling(self) -> "Region":
        return Region(str(self), pays_in_sterling=True)

    @property
    def country(self) -> str:
        return self.code.partition("-")[0]

    @property
    def part(self) -> str:
        return self.code.partition("-")[2]

    @cached_property
    def is_imperial(self) -> bool:
        return self._pays_in_sterling or self.country in _IMPERIAL

    @property
    def pays_in_euros(self) -> bool:
        return self.country in _EUROZONE

    @cached_property
    def has_decimal_comma(self) -> bool:
        return self.country in _decimal_commas()

    def check(self) -> None:
        """Raise ToolError unless the code that was given names a country, or a part of one."""
        if not self._given or not self.code:
            return
        from tool_agent.reading.zones import rows_of

        if self.country not in {row[0] for row in rows_of("iso3166.tab")}:
            raise ToolError(
                f"{self._given[:20]!r} is not a region. Give one like GB, GB-SCT or US-CA, or none."
            )
        if self.part:
            from tool_agent.reading.public_holidays import Calendar

            Calendar(self.code)


NOWHERE = Region("none")


def _decimal_commas() -> list[str]:
    return (Path(__file__).parent / "decimal_commas.txt").read_text("utf-8").splitlines()[-1].split()
