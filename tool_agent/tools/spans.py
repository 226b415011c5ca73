"""Reads a span of days, in which each day may be written in any way that the calculator accepts."""

from tool_agent.calc.sheet import read_day
from tool_agent.calc.work import Surroundings
from tool_agent.reading.day_spans import Span, SpanReader


def read_span(text: str, around: Surroundings, *, looks_back: bool = False) -> Span:
    reader = SpanReader(around.today, lambda words, past: read_day(words, around, past=past), looks_back)
    return reader.read(text)
