"""Units that people mix in one amount: 5 ft 11 in, 11 st 4 lb, 1 h 30 min."""

import re
from functools import lru_cache

from tool_agent.quantities.units import Named
from tool_agent.reading.units.compounds import plain_unit
from tool_agent.reading.units.vocabulary import vocabulary

# A ladder lists, from largest to smallest, the units that can be mixed in one amount.
_LADDERS = (
    ("mile", "yard", "foot", "inch"),
    ("kilometre", "metre", "centimetre", "millimetre"),
    ("stone", "pound", "ounce"),
    ("kilogram", "gram"),
    ("litre", "millilitre"),
    ("US gallon", "US quart", "US pint", "US cup", "US fluid ounce", "US tablespoon", "US teaspoon"),
    ("year", "month", "week", "day", "hour", "minute", "second"),
    ("degree", "arcminute", "arcsecond"),
)
# The unit that is implied for a bare number after each of these, as in 5 foot 11.
GOES_WITHOUT_SAYING = {
    "foot": "inch",
    "stone": "pound",
    "pound": "ounce",
    "hour": "minute",
    "minute": "second",
}

Steps = tuple[Named, ...]


def find_steps(spellings: list[str]) -> Steps:
    """Return the units that the spellings name, if there are several and they descend one ladder."""
    meanings = [_meanings(spelling) for spelling in spellings] if spellings[1:] else []
    if meanings and "year" in meanings[0] and spellings[1] == "m":  # 1y 6m
        meanings[1] = {"month"}
    for ladder in _LADDERS if meanings else ():
        rungs = [rung for options in meanings for rung, name in enumerate(ladder) if name in options]
        if all(options.intersection(ladder) for options in meanings) and rungs == sorted(set(rungs)):
            return tuple(vocabulary().unit(ladder[rung]) for rung in rungs)
    return ()


@lru_cache(maxsize=256)
def mixed_target(phrase: str) -> Steps:
    """Return the units in a conversion's target such as "feet and inches".

    It is empty for any other target.
    """
    words = re.split(r"[\s,+&_.:-]+", plain_unit(phrase))
    return find_steps([word for word in words if word.lower() not in ("", "and")])


@lru_cache(maxsize=256)
def _meanings(spelling: str) -> set[str]:
    spelling = {"°": "degree", "''": '"'}.get(spelling, spelling)
    names = {reading.lone.name for reading in vocabulary().look_up(spelling) if reading.lone}
    return names | {"minute"} if spelling == "m" else names
