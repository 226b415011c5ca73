"""The notes that state a result's conventions, and the reasons why some units have no fixed size."""

CALENDAR = "A year is taken as 365.25 days and a month as a twelfth of that, 30.4375 days."
ONE_TURN = "One cycle is taken as one revolution."

NOTES = {
    **dict.fromkeys(("month", "calendar quarter", "year", "decade", "century", "millennium"), CALENDAR),
    "US ton": "A US (short) ton is 2000 lb; say tonne or UK ton for the others.",
    "UK ton": "A UK (long) ton is 2240 lb.",
    "UK cup": "A UK cup is taken as half a UK pint; say metric cup for 250 ml.",
    **dict.fromkeys(("UK tablespoon", "UK teaspoon"), "UK spoons are taken as today's, of 15 ml and 5 ml."),
    "US oil barrel": "An oil barrel is 42 US gallons.",
    "quintal": "A quintal is taken as 100 kg.",
    "tola": "A tola is taken as 180 grains.",
    "league": "A league is taken as 3 miles.",
    "dessertspoon": "A dessertspoon is taken as 10 ml.",
    "point": "A point is taken as 1/72 inch.",
    "thou": "A thou, or mil, is a thousandth of an inch.",
    "NATO mil": "A NATO mil is 1/6400 of a turn; say mrad for milliradians.",
    "small calorie": "The Calorie on food labels is the kilocalorie, 1000 of these.",
    "therm": "A therm is taken as 100000 BTU.",
    "horsepower": "This is mechanical horsepower; say PS for metric.",
    "megagram": "Mg is megagrams; milligrams are mg.",
    "megametre": "Mm is megametres; millimetres are mm.",
    "megasecond": "Ms is megaseconds; milliseconds are ms.",
    "megabar": "Mbar is megabar; millibar is mbar.",
    "megavolt": "MV is megavolts; millivolts are mV.",
    "milliohm": "mΩ and mohm are milliohms; megaohms are MΩ or Mohm.",
    "millihertz": "mHz is millihertz; megahertz is MHz.",
    "millipascal": "mPa is millipascals; megapascals are MPa.",
}

# Keyed by the unit and the base of its prefix: 10 for kilo, 2 for kibi.
PREFIX_NOTES = {("byte", 10): "kB, MB and GB go in steps of 1000; say KiB, MiB or GiB for steps of 1024."}

NO_FIXED_SIZE = {
    r"mach": "Mach depends on the air's temperature. Give a speed, such as km/h.",
    r"psig|barg": "Gauge pressure depends on the air pressure. Use psi or bar to convert a gauge's scale.",
    r"db[a-z]?|decibels?": "Decibels are logarithmic. Work them out with the calculator.",
    r"px|pixels?": "A pixel's size depends on the display. Divide by its pixels per inch.",
    r"iu|international units?": "An international unit has a different size for each substance.",
    r"drops?|pinch(es)?|dash(es)?|shots?|glass(es)?|steps?|bighas?": "That measure has no standard size.",
}
