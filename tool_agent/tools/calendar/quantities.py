"""An agenda's figures: how many events there are, and when each starts and ends."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from fractions import Fraction

from tool_agent.core.tool import Json
from tool_agent.quantities.calendar import seconds_in
from tool_agent.quantities.printing import show_date
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount, Day, Moment
from tool_agent.reading.units.vocabulary import named

# What an answer may call the things that are counted.
_EVENTS = "event, meeting, appointment, thing, item, entry"


def quantities_of(events: list[Json], listed: int, first: date, span: str) -> Iterator[Quantity]:
    """The number of events, then the figures of the first `listed` events."""
    yield _count(f"events for {span}", len(events))
    days = Counter(max(date.fromisoformat(event["start"][:10]), first) for event in events[:listed])
    for day, count in days.items() if len(events) <= listed else ():
        yield _count(f"events on {show_date(day)}", count, day=day.isoformat())
    sorts = Counter(event["title"] for event in events)
    sorts.update("all-day" if event["all_day"] else "timed" for event in events)
    sorts.update("tentative" if event["tentative"] else "confirmed" for event in events)
    for sort, count in sorts.most_common(listed):
        if 1 < count < len(events):
            yield _count(f"{sort} events", count, sort=sort)
    for event in events[:listed]:
        yield from _times(event)


def _count(label: str, count: int, **about: str) -> Quantity:
    return Quantity(label, Amount(Fraction(count)), {"counts": _EVENTS, **about})


def _times(event: Json) -> Iterator[Quantity]:
    title = event["title"]
    about = {"event": title, "day": event["start"][:10]}
    ends = {name: datetime.fromisoformat(event[name]) for name in ("start", "end")}
    for name, at in ends.items():
        own = {"event": title, "day": at.date().isoformat(), "measure": name}
        yield Quantity(f"{name} of {title}", Day(at.date()) if event["all_day"] else Moment(at), own)
    if not event["all_day"] and (minutes := seconds_in(ends["end"] - ends["start"]) / 60):
        yield Quantity(f"length of {title}", Amount(minutes, named("minute")), about | {"measure": "length"})
