"""What a value keeps while a line is worked out: percentages, temperatures, units and steps."""

import re
from itertools import permutations
from math import atan, degrees, pi, sqrt

import pytest

from tests.exact import ask
from tool_agent import ToolError
from tool_agent.quantities.printing import equals


def worked(sheet):
    return ask("/calc " + sheet.replace("; ", "\n")).quantities[-1].value


@pytest.mark.parametrize(
    ("line", "figure", "unit"),
    [
        ("$1000 + 5% * 3", 1150, "USD"),
        ("£240 - 2 * 10%", 192, "GBP"),
        ("80 kg - 3 * 2%", 75.2, "kilograms"),
        ("$100 + (2 * 5% + 3 * 1%)", 113, "USD"),
        ("$1000 + 6% * 90 / 360", 1015, "USD"),
        ("rise = 5% * 3; $1000 + rise", 1150, "USD"),
        ("5% * 3 + 2%", 17, "percent"),
        ("10% * 50", 5, ""),
        ("1000 + 1000 * 5%", 1050, ""),
        ("100 + 100 * 6% / 12", 100.5, ""),
        ("price = 2; price + price * 20%", 2.4, ""),
        ("$200 + 200 * 10%", 220, "USD"),
        ("1000 * (1 + 5% * 3)", 1150, ""),
        ("30% * 80 + 70% * 90", 87, ""),
        ("37 °C - 2 K in °F", 95, "°F"),
        ("5 K + 20 °C", 25, "°C"),
        ("25 °C + 10 W * 5 K/W", 75, "°C"),
        ("15 °C - 6.5 °C/km * 2 km in °F", 35.6, "°F"),
        ("(20 °C + 30 °C) / 2 in °F", 77, "°F"),
        ("(2 kg * 20 °C + 3 kg * 80 °C) / 5 kg in °F", 132.8, "°F"),
        ("sum(18 °C, 4 °C) - 7 °C in °F", 59, "°F"),
        ("t = 18 °C + 4 °C; t - 7 °C in °F", 27, "°F"),
        ("2 bar * 80 °C / 20 °C", 2 * 353.15 / 293.15, "bar"),
        ("5.67e-8 W/m^2/K^4 * (100 °C)^4", 5.67e-8 * 373.15**4, "watts per square metre"),
        ("10 °C / 5 min", 2, "°C per minute"),
        ("4.18 J/g/°C * 20 °C", 83.6, "joules per gram"),
        ("2 kg * 30 °C * 4.18 kJ/kg/°C", 250.8, "kilojoules"),
        ("0.5 * 2 kg * (3 m/s)^2", 9, "joules"),
        ("0.5 * 100 uF * (12 V)^2", 0.0072, "joules"),
        ("0.5 * 1 F * (5 V)^2", 12.5, "joules"),
        ("100 W * 30 s", 3, "kilojoules"),
        ("3000 mAh * 3.7 V", 11.1, "watt-hours"),
        ("100 N / 20 kg", 5, "metres per second squared"),
        ("1/(20 ms)", 50, "hertz"),
        ("1/(2*pi*10 kohm*100 nF)", 500 / pi, "hertz"),
        ("1/sqrt(10 mH * 100 nF)", sqrt(1e9), "per second"),
        ("sqrt(10 mH / 100 nF)", sqrt(1e5), "ohms"),
        ("2*pi*50 Hz * 10 mH", pi, "ohms"),
        ("1/(2*pi*50 Hz*100 uF)", 100 / pi, "ohms"),
        ("500 L / 5 cm", 10, "square metres"),
        ("£350 a day * 15 working days", 5250, "GBP"),
        ("15 working days at £350 a day", 5250, "GBP"),
        ("£325 a week * 52 / 12", 325 * 52 / 12, "GBP"),
        ("£36000 a year / 12", 3000, "GBP"),
        ("$1800 a month / 3", 600, "USD per month"),
        ("2 pi * 5 kHz in rad/s", 10000 * pi, "radians per second"),
        ("1.2 rad * 180 / pi in degrees", degrees(1.2), "degrees"),
        ("1.2 rad / pi * 180", degrees(1.2), "degrees"),
        ("100 rad/s / (2 pi) in Hz", 50 / pi, "hertz"),
        ("3000 rpm * 2 pi / 60 in rad/s", 100 * pi, "radians per second"),
        ("sin(30° * pi / 180)", 0.5, ""),
        ("100 Nm * 3000 rpm", 10 * pi, "kilowatts"),
        ("2 pi * 3000 rpm / 60 * 100 Nm", 10 * pi, "kilowatts"),
        ("10 kW / 3000 rpm", 100 / pi, "newton metres"),
        ("10 rad/s * 2 m", 20, "metres per second"),
        ("4 * atan(1)", pi, ""),
        ("atan(3/4) in degrees", degrees(atan(0.75)), "degrees"),
        ("atan(3/4) * 180 / pi in degrees", degrees(atan(0.75)), "degrees"),
        ("(pi/2 - 2 * asin(0.5)) in degrees", 30, "degrees"),
        ("90° - acos(0.5)", 30, "degrees"),
        ("round(177 cm in feet)", 6, "feet"),
        ("round(100 km / 45 min)", 133, "kilometres per hour"),
        ("round(12 V / 7 mA, 2)", 1.71, "kiloohms"),
        ("nearest(17.6 kg, 1 lb)", 39, "pounds"),
        ("nearest(20.3 °C, 1 °F)", 69, "°F"),
    ],
)
def test_the_figure_and_its_unit(line, figure, unit):
    value = worked(line)
    assert (float(value.figure), value.unit.name()) == (pytest.approx(figure), unit)


@pytest.mark.parametrize("order", list(permutations(["+ 18 °C", "+ 4 °C", "- 7 °C", "- 2 °C difference"])))
def test_a_sum_of_temperatures_is_the_same_in_any_order(order):
    assert equals(worked(f"(0 °C difference {' '.join(order)}) in °F")) == "= 55.4 °F"


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("round(177 cm in feet and inches)", "5 feet 10 inches"),
        ("round(70 inches in feet and inches)", "5 feet 10 inches"),
        ("height = 177 cm in feet and inches; round(height, 1)", "5 feet 9.7 inches"),
        ("floor(80 kg in stone and pounds)", "12 stone 8 pounds"),
        ("nearest(1 m in feet and inches, 1/16)", "3 feet 3.375 inches"),
    ],
)
def test_rounding_is_in_the_last_step(line, steps):
    assert equals(worked(line)).endswith(f"({steps})")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("100 + 5% * 3", "100 + 15% or 100 + 0.15"),
        ("$15 + 12 * 8%", "15 USD + 96% or 15 USD + 0.96"),
        ("20 °C * 2", "293.15 kelvin, and otherwise 20 °C difference"),
        ("round(20 C * 2)", "293.15 kelvin"),
        ("80 °C / 20 °C", "293.15 kelvin"),
        ("2 kg * 20 °C", "293.15 kelvin"),
        ("8.314 J/mol/K * 25 °C", "298.15 kelvin"),
        ("geomean(20 °C, 30 °C)", "293.15 kelvin"),
        ("change(20 °C, 25 °C)", "293.15 kelvin"),
        ("37 °C - 150 K", "150 kelvin difference"),
        ("20 °C - 5 °C - 3 °C in °F", "a temperature or a difference"),
        ("max(20 °C, 5 °C difference)", "cannot be compared"),
        ("£50/h * 15 working days", "how long a working day is"),
        ("2 pi * 50 Hz * 3 in rad/s", "a second time"),
        ("100 Nm * 3000 rpm * 2 pi / 60", "already turn rpm"),
        ("300 lbft * 4000 rpm / 5252", "already turn rpm"),
    ],
)
def test_what_could_mean_two_things_is_refused(line, cause):
    with pytest.raises(ToolError, match=re.escape(cause)):
        worked(line)
