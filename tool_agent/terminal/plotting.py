"""Draws a plot as lines or bars. Series differ by their characters, so that no colour is needed."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from tool_agent.core.grid import cell_line, fitted
from tool_agent.core.plots import Plot
from tool_agent.core.tables import Column, ends, unit_name, without_middle
from tool_agent.quantities.values import Amount, Day, Moment
from tool_agent.reading.spelling import width_of
from tool_agent.terminal.axes import Ticks, axis_lines, covering_ticks, number_ticks, time_ticks
from tool_agent.terminal.fitting import wrapped

HEIGHT = 10
MAX_WIDTH = 120
MIN_CANVAS_WIDTH = 12
MAX_STEPS = 5
MAX_WHOLE_BARS = 40
BARS_AT_EACH_END = 15
# A series this many times smaller than another would lie flat beside it, so it gets axes of its own.
MAX_RATIO = 10
EIGHTHS = " ▏▎▍▌▋▊▉"


class Pen(NamedTuple):
    """The characters that draw one series.

    `bits` has a bit for each dot of a character cell, row by row. The sum of the dots drawn is an index into
    `glyphs`.
    """

    sample: str
    bits: tuple[tuple[int, ...], ...]
    glyphs: str


PENS = (
    Pen("⠒⠒", ((1, 8), (2, 16), (4, 32), (64, 128)), "".join(map(chr, range(0x2800, 0x2900)))),
    Pen("▄▄", ((1, 2), (4, 8)), " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"),
    *(Pen(mark * 2, ((1,),), f" {mark}") for mark in "•+o×"),
)


def draw_plot(plot: Plot, width: int) -> list[str]:
    draw, width = _bars if plot.has_bars else _lines, min(width, MAX_WIDTH)
    panels = [draw(plot.along, series, width) for series in _panels(plot.series)]
    return [line.rstrip() for panel in panels for line in ("", *panel)][1:]


def _panels(series: Sequence[Column]) -> list[list[Column]]:
    """Group the series that can share a scale: they have one unit, and are of similar size."""
    panels: list[tuple[Fraction, list[Column]]] = []
    for column in series:
        size = max(map(abs, _figures(column).values()))
        for other, panel in panels:
            if panel[0].unit == column.unit and max(size, other) <= MAX_RATIO * min(size, other):
                panel.append(column)
                break
        else:
            panels.append((size, [column]))
    return [panel for _, panel in panels]


def _figures(column: Column) -> dict[int, Fraction]:
    return {row: cell.figure for row, cell in enumerate(column.cells) if isinstance(cell, Amount)}


def _title(words: str, column: Column) -> str:
    name = unit_name(unit) if (unit := column.unit) else ""
    return cell_line(f"{words} ({name})" if words and name else words or name)


def _lines(along: Column, series: Sequence[Column], width: int) -> list[str]:
    figures = list(map(_figures, series))
    values = [figure for each in figures for figure in each.values()]
    ticks = covering_ticks(min(values), max(values), MAX_STEPS)
    bottom, top, margin = min(ticks), max(ticks), max(map(len, ticks.values())) + 2
    rows_a_step = max(2, round(HEIGHT / (len(ticks) - 1)))
    height, across = rows_a_step * (len(ticks) - 1), max(width - margin, MIN_CANVAS_WIDTH)
    places = _places(along)
    left, right = min(places), max(places)

    def x_of(place: Fraction) -> float:
        """The position across, in character cells. On both axes a tick is in the middle of its cell."""
        return float((place - left) / (right - left)) * (across - 1) + 0.5

    xs, order = list(map(x_of, places)), sorted(range(len(places)), key=places.__getitem__)
    is_series = len(set(places)) == len(places)  # If a place repeats, the points are not joined by a line.
    canvas = [[" "] * across for _ in range(height + 1)]
    for pen, each in zip(PENS, figures, strict=False):
        ys = {row: float((top - figure) / (top - bottom)) * height + 0.5 for row, figure in each.items()}
        strokes = [(row, row) for row in ys]
        strokes += (pair for pair in pairwise(order) if is_series and pair[0] in ys and pair[1] in ys)
        _stroke(canvas, pen, [((xs[one], ys[one]), (xs[other], ys[other])) for one, other in strokes])

    labels = {index * rows_a_step: f"{label} ┤" for index, label in enumerate(reversed(ticks.values()))}
    names = [f"{pen.sample} {column.heading}" for pen, column in zip(PENS, series, strict=False)]
    choose = number_ticks if along.unit is not None else time_ticks
    choices = choose(left, right, across // 6, is_whole=all(place.denominator == 1 for place in places))
    rule = "└".rjust(margin) + "─" * across
    return [
        *wrapped(_title("   ".join(names) if series[1:] else series[0].heading, series[0]), width).split(
            "\n"
        ),
        *(labels.get(index, "│").rjust(margin) + "".join(row) for index, row in enumerate(canvas)),
        *axis_lines(choices, lambda place: margin + int(x_of(place)), rule),
        *([fitted(_title(along.heading, along), width, to_the_right=True)] if along.unit is not None else []),
    ]


def _places(along: Column) -> list[Fraction]:
    """Each row's place on the axis: its number, or its day's ordinal. Moments use the first one's zone."""
    moments = [cell.at for cell in along.cells if isinstance(cell, Moment)]
    if moments:
        start, tick = moments[0].replace(tzinfo=None) - datetime.min + timedelta(1), timedelta.resolution
        since = (start + timedelta(seconds=at.timestamp() - moments[0].timestamp()) for at in moments)
        return [Fraction(span // tick, timedelta(1) // tick) for span in since]
    days = [Fraction(cell.date.toordinal()) for cell in along.cells if isinstance(cell, Day)]
    return days or list(_figures(along).values())


Point = tuple[float, float]


def _stroke(canvas: list[list[str]], pen: Pen, strokes: Sequence[tuple[Point, Point]]) -> None:
    down, across = len(pen.bits), len(pen.bits[0])
    cells: dict[tuple[int, int], int] = {}
    for (x0, y0), (x1, y1) in strokes:
        steps = int(max(abs(x1 - x0) * across, abs(y1 - y0) * down)) + 1
        for step in range(steps + 1):
            column, x = divmod(int((x0 + (x1 - x0) * step / steps) * across), across)
            row, y = divmod(int((y0 + (y1 - y0) * step / steps) * down), down)
            cells[row, column] = cells.get((row, column), 0) | pen.bits[y][x]
    for (row, column), bits in cells.items():
        canvas[row][column] = pen.glyphs[bits]


def _bars(along: Column, series: Sequence[Column], width: int) -> list[str]:
    """A bar chart, with a label and a figure before each bar. The scale always includes zero."""
    shown = ends(len(along.cells), MAX_WHOLE_BARS, BARS_AT_EACH_END)
    labels = along.as_text(shown, readable=True).cells
    texts = [column.as_text(shown, readable=True) for column in series]
    figures = list(map(_figures, series))
    values = [Fraction(0), *(each[row] for each in figures for row in shown if row in each)]
    ticks = covering_ticks(min(values), max(values), MAX_STEPS)

    names = [text.heading if series[1:] else "" for text in texts]
    name_width = min(max(map(width_of, names)), width // 5)
    label_width = min(max(map(width_of, labels)), width // 3 - name_width // 2)
    figure_width = max(len(cell) for text in texts for cell in text.cells)
    margin = sum(size + 2 for size in (label_width, name_width, figure_width) if size) - 1
    cells_a_step = (max(width - margin, MIN_CANVAS_WIDTH) - 1) // (len(ticks) - 1)
    across = cells_a_step * (len(ticks) - 1)
    scale = across / (max(ticks) - min(ticks))
    zero = int(-min(ticks) * scale)

    def lines_of(index: int, row: int) -> Iterator[str]:
        for number, (name, text, each) in enumerate(zip(names, texts, figures, strict=True)):
            parts = zip((labels[index] * (number == 0), name), (label_width, name_width), strict=True)
            start = "".join(f"{fitted(part, size)}  " for part, size in parts if size)
            bar = _bar(each.get(row, Fraction(0)) * scale, zero)
            yield f"{start}{text.cells[index]:>{figure_width}} {bar}"

    rule = " " * margin + "─" * (across + 1)
    return [
        *wrapped(_title("" if series[1:] else series[0].heading, series[0]), width).splitlines(),
        *without_middle([list(lines_of(*each)) for each in enumerate(shown)], len(along.cells)),
        *axis_lines(_thinned(ticks), lambda place: margin + zero + int(place * scale), rule),
    ]


def _bar(cells: Fraction, zero: int) -> str:
    """A bar of this many cells. Unicode has eighths for a bar to the right, but only halves to the left."""
    if cells >= 0:
        whole, eighths = divmod(max(round(cells * 8), cells > 0), 8)
        return f"{' ' * zero}│{'█' * whole}{EIGHTHS[eighths]}"
    whole, half = divmod(round(-cells * 2), 2)
    return f"{'▐' * half + '█' * whole or '▕':>{zero}}│"


def _thinned(ticks: Ticks) -> Iterator[Ticks]:
    """All the ticks, then every second one from zero, and so on down to zero alone."""
    places = list(ticks)
    for gap in range(1, len(places) + 1):
        yield {place: ticks[place] for place in places[places.index(Fraction(0)) % gap :: gap]}
