"""The quantities in a passage, for a tool whose result is someone's prose."""

from datetime import timedelta

from tool_agent.prose.mentions import scan
from tool_agent.prose.text import Prose
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.units import PLAIN
from tool_agent.quantities.values import Amount, Clock, Day, Value
from tool_agent.reading.regions import NOWHERE

CONTEXT = 40  # characters before a figure that go into its label


def quantities_in(text: str, topic: str) -> tuple[Quantity, ...]:
    """Each in its likeliest reading. A date with no year is no value, and is left to the text."""
    prose, found = Prose(text), []
    for mention in scan(prose, NOWHERE):
        value: Value
        if mention.is_in_name or prose.lower[mention.start : mention.end] == "one":
            continue
        if mention.clocks:
            value = Clock(timedelta(seconds=mention.clocks[0]))
        elif mention.numbers:
            number, _, measures = mention.numbers[0]
            is_open = not measures or (len(measures) > 2 and measures[2].unit.name() == "degrees")  # Of what?
            unit = PLAIN if is_open else measures[0].unit.times((measures[0].per or PLAIN).inverse)
            value = Amount(number, unit)
        elif len(mention.dates) == 1 and (day := mention.dates[0].whole):
            value = Day(day)
        else:
            continue
        words = prose.text[max(mention.start - CONTEXT, 0) : mention.start].split()[mention.start > CONTEXT :]
        found.append(Quantity(f"{topic}: {' '.join(words)}".removesuffix(": "), value, {"topic": topic}))
    return tuple(found)
