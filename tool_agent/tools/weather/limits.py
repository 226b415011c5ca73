"""What Open-Meteo offers and allows, and how much of it one result holds."""

from datetime import date

MAX_DAYS = 16  # of a forecast
FIRST_DAY = date(1940, 1, 1)  # of the archive
AT_ONCE = 5  # requests from one address
MAX_SPAN = 366
MAX_LISTED = 31
MAX_PAST_HOURLY = 3  # days
