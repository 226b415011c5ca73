"""The names and abbreviations that people use for time zones, keyed as `places.fold` spells them."""

# Names for a region's time all year round. Each row has the title, the IANA zone and the spellings.
_CLOCKS = (
    ("US Eastern Time", "America/New_York", "et, eastern, us eastern, east coast, us east coast"),
    ("US Central Time", "America/Chicago", "ct, central, us central"),
    ("US Mountain Time", "America/Denver", "mt, mountain, us mountain"),
    ("US Pacific Time", "America/Los_Angeles", "pt, pacific, us pacific, west coast, us west coast"),
    ("Canadian Atlantic Time", "America/Halifax", "atlantic"),
    ("Central European Time", "Europe/Berlin", "central european, central europe"),
    ("Eastern European Time", "Europe/Athens", "eastern european"),
    ("Western European Time", "Europe/Lisbon", "western european"),
    ("Australian Eastern Time", "Australia/Sydney", "aet, australian eastern"),
)
CLOCKS = {name: (title, key) for title, key, names in _CLOCKS for name in names.split(", ")}

# Each of these strictly means one UTC offset, given in hours, but people use it all year for the zone.
# If an abbreviation is listed twice, the later row wins.
_ABBREVIATIONS = (
    ("EST", "Eastern Standard", "America/New_York", -5),
    ("EDT", "Eastern Daylight", "America/New_York", -4),
    ("CST", "China Standard", "Asia/Shanghai", 8),
    ("CST", "Central Standard", "America/Chicago", -6),
    ("CDT", "Central Daylight", "America/Chicago", -5),
    ("MST", "Mountain Standard", "America/Denver", -7),
    ("MDT", "Mountain Daylight", "America/Denver", -6),
    ("PST", "Pacific Standard", "America/Los_Angeles", -8),
    ("PDT", "Pacific Daylight", "America/Los_Angeles", -7),
    ("AKST", "Alaska Standard", "America/Anchorage", -9),
    ("AKDT", "Alaska Daylight", "America/Anchorage", -8),
    ("HST", "Hawaii Standard", "Pacific/Honolulu", -10),
    ("AST", "Atlantic Standard", "America/Halifax", -4),
    ("ADT", "Atlantic Daylight", "America/Halifax", -3),
    ("NST", "Newfoundland Standard", "America/St_Johns", -3.5),
    ("NDT", "Newfoundland Daylight", "America/St_Johns", -2.5),
    ("BRT", "Brasilia Standard", "America/Sao_Paulo", -3),
    ("BST", "British Summer", "Europe/London", 1),
    ("WET", "Western European Standard", "Europe/Lisbon", 0),
    ("WEST", "Western European Summer", "Europe/Lisbon", 1),
    ("CET", "Central European Standard", "Europe/Berlin", 1),
    ("CEST", "Central European Summer", "Europe/Berlin", 2),
    ("EET", "Eastern European Standard", "Europe/Athens", 2),
    ("EEST", "Eastern European Summer", "Europe/Athens", 3),
    ("MSK", "Moscow Standard", "Europe/Moscow", 3),
    ("WAT", "West Africa", "Africa/Lagos", 1),
    ("CAT", "Central Africa", "Africa/Maputo", 2),
    ("EAT", "East Africa", "Africa/Nairobi", 3),
    ("SAST", "South Africa Standard", "Africa/Johannesburg", 2),
    ("GST", "Gulf Standard", "Asia/Dubai", 4),
    ("PKT", "Pakistan Standard", "Asia/Karachi", 5),
    ("IST", "Indian Standard", "Asia/Kolkata", 5.5),
    ("IST", "India Standard", "Asia/Kolkata", 5.5),
    ("NPT", "Nepal Standard", "Asia/Kathmandu", 5.75),
    ("ICT", "Indochina", "Asia/Bangkok", 7),
    ("WIB", "Western Indonesia", "Asia/Jakarta", 7),
    ("HKT", "Hong Kong Standard", "Asia/Hong_Kong", 8),
    ("SGT", "Singapore Standard", "Asia/Singapore", 8),
    ("MYT", "Malaysia", "Asia/Kuala_Lumpur", 8),
    ("WITA", "Central Indonesia", "Asia/Makassar", 8),
    ("WIT", "Eastern Indonesia", "Asia/Jayapura", 9),
    ("MMT", "Myanmar", "Asia/Yangon", 6.5),
    ("BTT", "Bhutan", "Asia/Thimphu", 6),
    ("SLST", "Sri Lanka Standard", "Asia/Colombo", 5.5),
    ("MVT", "Maldives", "Indian/Maldives", 5),
    ("UZT", "Uzbekistan", "Asia/Tashkent", 5),
    ("AFT", "Afghanistan", "Asia/Kabul", 4.5),
    ("IRST", "Iran Standard", "Asia/Tehran", 3.5),
    ("TRT", "Turkey", "Europe/Istanbul", 3),
    ("IDT", "Israel Daylight", "Asia/Jerusalem", 3),
    ("ART", "Argentina", "America/Argentina/Buenos_Aires", -3),
    ("UYT", "Uruguay", "America/Montevideo", -3),
    ("CLT", "Chile Standard", "America/Santiago", -4),
    ("CLST", "Chile Summer", "America/Santiago", -3),
    ("VET", "Venezuela", "America/Caracas", -4),
    ("BOT", "Bolivia", "America/La_Paz", -4),
    ("COT", "Colombia", "America/Bogota", -5),
    ("PET", "Peru", "America/Lima", -5),
    ("CHST", "Chamorro Standard", "Pacific/Guam", 10),
    ("PGT", "Papua New Guinea", "Pacific/Port_Moresby", 10),
    ("FJT", "Fiji", "Pacific/Fiji", 12),
    ("PHT", "Philippine Standard", "Asia/Manila", 8),
    ("JST", "Japan Standard", "Asia/Tokyo", 9),
    ("KST", "Korea Standard", "Asia/Seoul", 9),
    ("AWST", "Australian Western Standard", "Australia/Perth", 8),
    ("ACST", "Australian Central Standard", "Australia/Adelaide", 9.5),
    ("ACDT", "Australian Central Daylight", "Australia/Adelaide", 10.5),
    ("AEST", "Australian Eastern Standard", "Australia/Sydney", 10),
    ("AEDT", "Australian Eastern Daylight", "Australia/Sydney", 11),
    ("NZST", "New Zealand Standard", "Pacific/Auckland", 12),
    ("NZDT", "New Zealand Daylight", "Pacific/Auckland", 13),
)
ABBREVIATIONS = {
    name.lower(): (f"{title} Time", key, hours)
    for short, title, key, hours in _ABBREVIATIONS
    for name in (short, title)
}

# Abbreviations with several meanings. Those in USUAL get their usual English meaning and this note. Those in
# SHARED have no usual meaning, and are refused.
USUAL = {
    "ist": "IST is read as India's time; for Ireland's or Israel's, name the country.",
    "cst": "CST is read as US Central Time; for China's, name the country.",
}
SHARED = {"ast": "Atlantic Time (America/Halifax, America/Puerto_Rico) or Arabia (Asia/Riyadh)"}

# Arizona, Queensland and the Northern Territory use these zones' winter abbreviations all year, so in summer
# such an abbreviation is ambiguous.
KEPT_BY_NEIGHBOURS = ("America/Denver", "Australia/Sydney", "Australia/Adelaide")
