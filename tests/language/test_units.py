import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest

from tests.exact import TOOLS, convert_units, read
from tool_agent import ToolError

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "cases/units.jsonl").read_text("utf-8").splitlines()
]


def convert(value, from_unit, to_unit):
    return convert_units(Decimal(value), from_unit, to_unit)


def read_conversion(words):
    return read(f"/convert {words}")


def ask(words):
    return TOOLS.ask(f"/convert {words}")


def rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


def assert_value(result, expected):
    """Exactly, or to the digits given before "..."."""
    if expected.endswith("..."):
        expected = Decimal(expected.removesuffix("..."))
        assert Decimal(result.value).quantize(expected) == expected
    else:
        assert result.value == expected


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(map(str, case["input"].values())))
def test_cases(case):
    arguments = convert_units.validate(case["input"])
    if case.get("error"):
        with pytest.raises(ToolError):
            convert_units(**arguments)
    else:
        expected = Decimal(case["value"])
        assert abs(Decimal(convert_units(**arguments).value) - expected) <= abs(expected) / 10**13


SPELLINGS = """
    m      | 1000          | km; KM; Kms; km.; kilometres; Kilo-Meters; kilometer(s); kilometers (km); ㎞
    in     | 12            | ft; ft.; FT; feet; Foot; '; ′; ’; imperial feet
    cm     | 2.54          | in; in.; ins; Inches; "; ″; ''
    m2     | 0.09290304    | sq ft; sq. ft.; SQFT; ft²; ft^2; ft**2; square_feet; feet squared; ft*ft
    ml     | 29.5735295625 | fl oz; fl. oz.; FL OZ; floz; fl-oz; U.S. fluid ounces; oz; ounces (fluid)
    L      | 4.54609       | UK gal; imp. gal.; gallons (UK); British gallon; imperial_gallon; gallon uk
    ml     | 1             | cc; cm3; mL; ML; mls; millilitres; mililiter; cubic centimeters
    kg     | 1000          | t; mt; MT; Mg; tonnes; metric tons; metric tonne; ton (metric)
    g      | 31.1034768    | troy oz; ozt; oz t; ounce (troy)
    m/h    | 1000          | kph; KMH; kmph; Km/Hr; k.p.h.; km h-1; km·h⁻¹; kilometres an hour; km per hour
    ft/s^2 | 1             | ft/s²; ft/s/s; ft s^(-2); feet per second squared; ft per second square
    F      | 33.8          | C; c; °C; ° C; ºC; ℃; oC; degC; deg. C; Degrees Celsius; degree_Celsius
    bit/s  | 1000000       | mbps; Mbps; Mb/s; Mbit/s; megabits per second
    bit/s  | 8000000       | MBps; MB/s; mb/s; MByte/sec
    B      | 1000          | kB; KB; kb; Kilobytes
    B      | 1073741824    | GiB; gib; GIB; gibibytes
    J      | 4184          | kcal; KCAL; Cal; Calories; food calories; calories (food)
    J      | 3600000       | kWh; kwh; KWH; kW h; kW·h; kilowatt-hours
    Pa     | 1000000       | MPa; mpa; MPA; Mpa; N/mm2
    in lbf | 12            | ft-lb; ft lbs; lb-ft; lbf·ft; foot-pounds; pound feet; ftlb
    L/km   | 0.01          | L/100km; l/100 km; litres per 100 kilometres; liters-per-100-km
    g/m3   | 1000          | kg/m3; kg m-3; kg per cubic metre; g/L
"""


@pytest.mark.parametrize(("target", "expected", "spellings"), rows(SPELLINGS))
def test_spellings(target, expected, spellings):
    got = {spelling: convert(1, spelling, target).value for spelling in spellings.split("; ")}
    assert got == dict.fromkeys(got, expected)


CONVERSIONS = """
    1    | MW         | mW              | 1000000000
    1    | Mwh        | kwh             | 1000
    2400 | mhz        | ghz             | 2.4
    1    | Mm         | MM              | 1000000000
    1    | Gb         | MB              | 125
    1    | mb         | kb              | 1000
    1013 | mb         | hPa             | 1013
    10   | NM         | km              | 18.52
    100  | nm         | N m             | 100
    500  | nm         | um              | 0.5
    72   | pt         | in              | 1
    1    | pt         | cups            | 2
    1    | T          | tsp             | 3
    1    | T          | G               | 10000
    1    | F          | uF              | 1000000
    1    | Ah         | C               | 3600
    1    | kt         | km/h            | 1.852
    1    | kt         | t               | 1000
    1    | g          | m/s2            | 9.80665
    3    | ton        | BTU/h           | 36000
    1    | kg/cm2     | kPa             | 98.0665
    1    | lb         | N               | 4.4482216152605
    1    | ms         | us              | 1000
    1    | acre       | m2              | 4046.8564224
    1    | furlong    | m               | 201.168
    1    | bbl        | gal             | 42
    1    | BTU        | J               | 1055.05585262
    1    | UK ton     | short tons      | 1.12
    1    | UK oz      | US oz           | 0.96076...
    1    | metric cup | Australian tbsp | 12.5
    32   | F          | C               | 0
    0    | K          | F               | -459.67
    80   | Réaumur    | Rankine         | 671.67
    10   | delta C    | F               | 18
    -500 | ΔF         | K               | -277.778...
    1    | °C/min     | °F/h            | 108
    1    | BTU/lb F   | J/(kg·K)        | 4186.8
    1    | W/mK       | BTU/(h·ft·°F)   | 0.577789...
    40   | mpg UK     | L/100km         | 7.06202...
    40   | UK miles per gallon | mpg    | 33.3070...
    4    | km/kWh     | kWh/100km       | 25
    12   | km/h       | min/km          | 5
    50   | Hz         | rpm             | 3000
    1    | Hz         | rad/s           | 6.2831853071795864769
    120  | bpm        | Hz              | 2
    1    | degree     | minutes         | 60
    0    | degree     | rad             | 0
    1    | parsec     | au              | 206264.806247...
    1    | L/m2       | mm              | 1
    5    | mg/kg      | ppm             | 5
"""


@pytest.mark.parametrize(("value", "from_unit", "to_unit", "expected"), rows(CONVERSIONS))
def test_conversions(value, from_unit, to_unit, expected):
    assert_value(convert(value, from_unit, to_unit), expected)


REFUSALS = """
    1    | mw            | W       | megawatts or milliwatts
    1    | MBPS          | Gbps    | megabits or megabytes
    1    | mb            | MB      | megabytes or megabits
    1    | kb            | bits    | kilobytes or kilobits
    1    | mw/cm2        | kW/m2   | megawatts per.* or milliwatts
    1    | gr            | mg      | grains or grams
    1    | nm            | km      | nanometres or nautical miles
    1    | ML            | m3      | millilitres or megalitres
    1    | t             | L       | teaspoons or tonnes
    1    | calories      | kJ      | small calories or food calories
    1    | oz            | fl oz   | density
    1    | cups          | g       | density
    1    | kg            | N       | kgf
    1    | mAh           | Wh      | voltage
    1    | kVA           | kW      | power factor
    1    | degrees       | C       | Say which degrees
    1    | Sv            | Gy      | different things
    1    | m             | s       | different things
    1    | Nm            | m       | different things
    1    | L/100km       | m2      | different things
    1    | g/kg          | ml/L    | different things
    1    | Hz            | s       | different things
    1    | rad/s         | %       | different things
    1    | Mach          | mph     | temperature
    1    | metric mile   | m       | Unknown unit
    1    | UK barrel     | L       | Unknown unit
    5    | 5 km          | m       | Unknown unit
    10   | feet square   | m2      | Unknown unit
    1    | square acres  | sq ha   | Unknown unit
    1    | km kilometres | mi^2    | Unknown unit
    1    | km (miles)    | m2      | Unknown unit
    1    |               | m       | Unknown unit
    1    | km**99999999  | m       | power must be
    1    | m*m*m*m*m*m*m*m*m | m   | too many parts
    -460 | F             | C       | below absolute zero
    -5   | min/km        | mph     | above 0
    1e999999999 | m      | km      | exponent
    NaN  | m             | km      | exponent
"""


@pytest.mark.parametrize(("value", "from_unit", "to_unit", "cause"), rows(REFUSALS))
def test_refusals(value, from_unit, to_unit, cause):
    with pytest.raises(ToolError, match=cause):
        convert(value, from_unit, to_unit)


def test_long_input_is_refused():
    with pytest.raises(ToolError, match="at most 100 characters"):
        convert(1, "m", "m" * 101)
    with pytest.raises(ToolError, match="too long"):
        read_conversion("1 m to m" * 2000)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("5 km to mi", "5 kilometres ≈ 3.106855961 miles"),
        ("1 gal to L", "1 US gallon = 3.785411784 litres"),
        ("1/3 cup to tsp", "1/3 US cup = 16 US teaspoons"),
        ("180 deg to rad", "180 degrees ≈ 3.141592654 radians"),
        ("10 delta C to F", "10 °C difference = 18 °F difference"),
        ("180 cm to ft and in", "180 centimetres ≈ 5.905511811 feet (≈ 5 feet 10.87 inches)"),
        ("182.879 cm to ft", "182.879 centimetres ≈ 5.999967192 feet"),
        ("5000 s to h m s", "5000 seconds ≈ 1.388888889 hours (1 hour 23 minutes 20 seconds)"),
        ("6 mph to min/km", "6 miles per hour ≈ 6.213711922 minutes per kilometre (≈ 6:13 min:sec)"),
        ("18 months to years", "18 months = 1.5 years"),
        (
            "1 year to days",
            "1 year = 365.25 days\nA year is taken as 365.25 days and a month as a twelfth of that, "
            "30.4375 days.",
        ),
        ("1 UK gal to pints", "1 UK gallon ≈ 9.607599404 US pints\nIn UK measures, 1 UK gallon = 8 UK pints"),
        ("1 UK gal to US pints", "1 UK gallon ≈ 9.607599404 US pints"),
    ],
)
def test_text_says_how_the_input_was_read(words, text):
    assert ask(words).text == text


WORDS = """
    5km in m                              | 5000
    5 km -> m                             | 5000
    1,250 m as km                         | 1.25
    -40°F to C                            | -40
    12 in in cm                           | 30.48
    2.54 cm in in                         | 1
    12 lb in in lb ft                     | 1
    5 ft 11 in to cm                      | 180.34
    5 ft 11 in in cm                      | 180.34
    5 feet and 11 inches to cm            | 180.34
    5'11" to cm                           | 180.34
    5’-11” to cm                          | 180.34
    5 foot 11 to cm                       | 180.34
    5 ft 11 1/2 in to cm                  | 181.61
    5ft2 to cm                            | 157.48
    5ft2 to in2                           | 720
    11 st 4 to lb                         | 158
    1h30m to s                            | 5400
    10°30' to degrees                     | 10.5
    1 1/2 cups in ml                      | 354.88235475
    1⅓ cups to tsp                        | 64
    3/4 of a cup to tbsp                  | 12
    half a mile to ft                     | 2640
    two and a half feet to in             | 30
    1.5 million m to km                   | 1500
    5k to m                               | 5000
    3pi/2 rad to degrees                  | 270
    1:23:45 to s                          | 5025
    1:30 hours to s                       | 5400
    5:20 min/km to km/h                   | 11.25
    5:00/km to /mile                      | 8.04672
    km to m                               | 1000
    feet in a mile                        | 5280
    how many feet in a mile               | 5280
    How many ounces are there in 2 pounds | 32
    how many in in 2 ft                   | 24
    how many km is 5 miles                | 8.04672
    5 miles is how many km                | 8.04672
    how far is 5 miles in km              | 8.04672
"""


@pytest.mark.parametrize(("words", "expected"), rows(WORDS))
def test_words(words, expected):
    assert_value(ask(words), expected)


def test_known_units_of_different_kinds_are_a_call():
    call = read_conversion("5 kg to miles")
    assert (call.name, call.input) == ("convert_units", {"value": "5", "from_unit": "kg", "to_unit": "miles"})


NOT_CONVERSIONS = """
    turn to stone;
    2 days in a row; weather in Bath; 5 km; 5 to km; to;
    3,14 m to ft; 5-10 km to mi; 1 hour 1/2 to min; 1:30 to s; 5 ft 11 kg to cm;
    1 oz of gold to g; 5 km to miles and back;
"""


@pytest.mark.parametrize("words", [words.strip() for words in NOT_CONVERSIONS.split(";")])
def test_other_words_are_refused(words):
    with pytest.raises(ToolError):
        ask(words)


def test_calls_side_by_side():
    prefixes = ["yotta", "zetta", "exa", "peta", "tera"]
    with ThreadPoolExecutor(5) as pool:
        values = pool.map(lambda prefix: convert(1, f"{prefix}joule", "TJ").value, prefixes)
    assert list(values) == [str(1000**power) for power in (4, 3, 2, 1, 0)]


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("2 mwh to kwh", "2 megawatt-hours = 2000 kilowatt-hours"),
        ("1 gw to mw", "1 gigawatt = 1000 megawatts"),
        ("36 mj to kWh", "36 megajoules = 10 kilowatt-hours"),
        ("5 mW to kW", "5 milliwatts = 0.000005 kilowatts"),
        ("100 MBPS to MB/s", "100 megabits per second = 12.5 megabytes per second"),
        ("100 MBPS to GBPS", "100 megabits per second = 0.1 gigabits per second"),
        ("1 mb/s to Mbps", "1 megabyte per second = 8 megabits per second"),
        ("1 mb to Mb", "1 megabyte = 8 megabits"),
        ("5000 kb to Mb", "5000 kilobits = 5 megabits"),
        ("800 kb to kB", "800 kilobits = 100 kilobytes"),
        ("2 UK tbsp to ml", "2 UK tablespoons = 30 millilitres\nUK spoons are taken as"),
        ("10 kg to newtons", "10 kilograms-force = 98.0665 newtons"),
        ("98.0665 N in kg", "98.0665 newtons = 10 kilograms-force"),
        ("2 cups of milk to ml", "2 US cups of milk = 473.176473 millilitres"),
        ("1 c to km/s", "1 speed of light = 299792.458 kilometres per second"),
        ("1 cft to L", "1 cubic foot = 28.316846592 litres"),
    ],
)
def test_the_everyday_reading_is_taken_and_named(words, start):
    assert ask(words).text.startswith(start)
