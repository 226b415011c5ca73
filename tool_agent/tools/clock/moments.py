"""The results of `current_datetime` and `convert_time`."""

from datetime import UTC, datetime, timedelta

from tool_agent.calc.sheet import value_of
from tool_agent.calc.timekeeping import NO_DATE, notes_on
from tool_agent.calc.work import Surroundings
from tool_agent.core.tool import Layout, Result, Row
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.calendar import OUT_OF_RANGE, SECONDS_AN_HOUR, seconds_in
from tool_agent.quantities.printing import counted, show
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.values import Amount, Moment, Zone
from tool_agent.reading.dates import notes_on_order
from tool_agent.reading.times import WrittenTime, moments, read_time
from tool_agent.reading.units.vocabulary import named
from tool_agent.reading.zones import RULES, find_zone


def now_in(place: str) -> Result:
    zone = find_zone(place)
    moment = Moment(datetime.now(UTC).replace(microsecond=0).astimezone(zone.tz), zone.label)
    notes = tuple(dict.fromkeys([*notes_on(zone, moment.at), RULES]))
    quantity = Quantity(f"now in {zone.label}", moment, {"place": zone.label}, names=(LAST,))
    line = f"It is {show(moment)}."
    text, layout = f"{line}\n{' '.join(notes)}", Layout((Row(line),), notes)
    return Result(text, moment.at.isoformat(), quantities=(quantity,), layout=layout)


def convert(text: str, origin: str, destination: str, around: Surroundings) -> Result:
    target = find_zone(destination)
    try:
        source, written, starts = _starts(text, origin, around)
        ends = [start.astimezone(target.tz) for start in starts]
        zones = [source, target, *([find_zone(written.stated)] if written and written.stated else [])]
        notes = dict.fromkeys(note for zone in zones for note in notes_on(zone, starts[0]) if note != RULES)
    except OverflowError:
        raise ToolError(OUT_OF_RANGE) from None
    pairs = [(Moment(a, source.label), Moment(b, target.label)) for a, b in zip(starts, ends, strict=True)]
    lines = [f"{show(a)} = {show(b)}" for a, b in pairs]
    inputs = (pairs[0][0],) if written else ()
    quantities = [Quantity(f"in {x.place}", x, {"place": x.place}, inputs) for a, b in pairs for x in (b, a)]
    quantities[0] = quantities[0]._replace(names=(LAST,))
    closing = [NO_DATE] if written and not written.date else notes_on_order(text)
    rows = [Row(show(a), b) for a, b in pairs]
    if pairs[1:]:
        lines = ["That time comes twice, as the clocks go back.", f"First: {lines[0]}", f"Second: {lines[1]}"]
        rows.insert(0, Row(lines[0]))
    else:
        difference, sentence = _clock_difference(*pairs[0])
        quantities.append(difference)
        closing.insert(0, sentence)
    text = "\n".join([*lines, *notes, " ".join([*closing, RULES])])
    layout = Layout((*rows, *map(Row, filter(None, [" ".join(closing)]))), (*notes, RULES))
    return Result(text, ends[0].isoformat(), quantities=tuple(quantities), layout=layout)


def _clock_difference(start: Moment, end: Moment) -> tuple[Quantity, str]:
    """How far the destination's clocks are ahead or behind, as a quantity and as a sentence."""
    gap = (end.at.utcoffset() or timedelta()) - (start.at.utcoffset() or timedelta())
    way = "ahead" if gap > timedelta() else "behind"
    about = {"place": end.place, "direction": way, "from": start.place}
    quantity = Quantity(
        f"{end.place} is {way}", Amount(seconds_in(abs(gap)) / SECONDS_AN_HOUR, named("hour")), about
    )
    return quantity, f"The destination is {_size(gap)} {way}." if gap else "The clocks agree."


def _starts(text: str, origin: str, around: Surroundings) -> tuple[Zone, WrittenTime | None, list[datetime]]:
    """The origin's zone, the time as written, and each moment at which the origin's clocks show it.

    A zone that is written beside the time has to agree with the origin.
    """
    source = find_zone(origin)
    try:
        written = read_time(text, datetime.now(source.tz).date())
    except Unknown as unread:
        try:
            value = value_of(text, around._replace(zone=source))  # such as "now", or "3 hours from now"
        except Unknown:
            raise unread from None
        if not isinstance(value, Moment):
            raise unread from None
        return source, None, [value.at.astimezone(source.tz)]
    if written.place and origin.strip():
        written = written._replace(stated=written.stated or written.place)
    elif written.place:
        source = find_zone(written.place)
    return source, written, moments(written, source)


def _size(gap: timedelta) -> str:
    hours, seconds = divmod(int(abs(gap).total_seconds()), SECONDS_AN_HOUR)
    return counted(hour=hours, minute=seconds // 60, second=seconds % 60)
