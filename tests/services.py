"""A loopback HTTP server, and made-up replies in the shape of the data services'.

with Server(standard_routes()) as server:    # Kyoto's and Oslo's weather, and a USD table for today
    ...                                      # server.url serves as every service's address
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo


@dataclass
class Reply:
    """The body is bytes, text, or anything else as JSON. `delay` precedes it; `drip` follows each byte."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drip: float = 0


@dataclass
class Request:
    path: str  # still percent-encoded
    query: dict
    headers: dict


class Server:
    """`routes` maps a path to a Reply, a body, or a function from a Request to either. Others get a 404."""

    def __init__(self, routes=None):
        self.routes = dict(routes or {})
        self.requests = []
        self.stopped = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """From now on, connections are refused."""
        self.stopped.set()
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server.owner, urlsplit(self.path)
        request = Request(url.path, dict(parse_qsl(url.query)), dict(self.headers))
        server.requests.append(request)
        route = server.routes.get(url.path, Reply({"message": "not found"}, 404))
        reply = route(request) if callable(route) else route
        with suppress(ConnectionError):  # the client gave up
            self._send(reply if isinstance(reply, Reply) else Reply(reply), server.stopped)

    def _send(self, reply, stopped):
        body = reply.body if isinstance(reply.body, bytes | str) else json.dumps(reply.body)
        body = body.encode() if isinstance(body, str) else body
        stopped.wait(reply.delay)
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(body)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [bytes([byte]) for byte in body] if reply.drip else [body]:
            self.wfile.write(piece)
            stopped.wait(reply.drip)

    def log_message(self, *_):
        pass


def place(name, admin1, country, country_code, timezone, latitude, longitude, population=None, **more):
    """One geocoder record. Like the service, it leaves out empty fields."""
    record = {"name": name, "admin1": admin1, "country": country, "country_code": country_code}
    record |= {"timezone": timezone, "latitude": latitude, "longitude": longitude}
    record |= {"population": population, "feature_code": "PPL", **more}
    return {key: value for key, value in record.items() if value}


KYOTO = place("Kyoto", "Kyoto", "Japan", "JP", "Asia/Tokyo", 35.02, 135.75, 1_460_000)
OSLO = place("Oslo", "Oslo", "Norway", "NO", "Europe/Oslo", 59.91, 10.75, 580_000)


def geocoder(*places):
    """A route for /v1/search that matches by prefix and `countryCode`, and knows no qualifiers."""

    def search(request):
        name, code = request.query["name"].casefold(), request.query.get("countryCode")
        found = [p for p in places if p["name"].casefold().startswith(name)]
        found = [p for p in found if code in (None, p.get("country_code"))]
        found = found[: int(request.query.get("count", 10))]
        return {"generationtime_ms": 0.5} | ({"results": found} if found else {})

    return search


def forecast_reply(timezone="Asia/Tokyo", *, days=16, temperature=18.0, first=None):
    """A metric forecast from today in that zone. Like the service's, it keeps today's UTC offset throughout.

    It is `temperature` and partly cloudy now. Each day runs from 6 below that at 03:00 to 3 above at 15:00,
    with an 80% chance of 1.2 mm of rain in each of the hours ending 15:00, 16:00 and 17:00, otherwise 10%.
    """
    now = datetime.now(ZoneInfo(timezone))
    dates = [(first or now.date()) + timedelta(n) for n in range(days)]
    hours = list(range(24)) * len(dates)
    wet = [15 <= hour <= 17 for hour in hours]
    current = {
        "time": ("iso8601", f"{now:%Y-%m-%dT%H}:{now.minute // 15 * 15:02}"),
        "temperature_2m": ("°C", temperature),
        "apparent_temperature": ("°C", temperature - 1),
        "relative_humidity_2m": ("%", 60),
        "weather_code": ("wmo code", 2),
        "wind_speed_10m": ("km/h", 12.0),
    }
    hourly = {
        "time": ("iso8601", [f"{day}T{hour:02}:00" for day in dates for hour in range(24)]),
        "temperature_2m": ("°C", [temperature + 3 - 0.75 * abs((h - 3) % 24 - 12) for h in hours]),
        "precipitation_probability": ("%", [80 if rain else 10 for rain in wet]),
        "precipitation": ("mm", [1.2 if rain else 0.0 for rain in wet]),
        "weather_code": ("wmo code", [61 if rain else 2 for rain in wet]),
    }
    daily = {
        "time": ("iso8601", [str(day) for day in dates]),
        "weather_code": ("wmo code", [61] * len(dates)),
        "temperature_2m_max": ("°C", [temperature + 3] * len(dates)),
        "temperature_2m_min": ("°C", [temperature - 6] * len(dates)),
        "precipitation_sum": ("mm", [3.6] * len(dates)),
        "precipitation_probability_max": ("%", [80] * len(dates)),
        "wind_speed_10m_max": ("km/h", [20.0] * len(dates)),
        "sunrise": ("iso8601", [f"{day}T06:30" for day in dates]),
        "sunset": ("iso8601", [f"{day}T17:45" for day in dates]),
    }
    reply = {"timezone": timezone, "utc_offset_seconds": int(now.utcoffset().total_seconds())}
    for name, block in {"current": current, "hourly": hourly, "daily": daily}.items():
        reply[f"{name}_units"] = {key: unit for key, (unit, _) in block.items()}
        reply[name] = {key: values for key, (_, values) in block.items()}
    return reply


def archive_reply(request):
    """The days asked for, with only the variables asked for. A high is the day of its month, in °C.

    The low is 10 below that, and 1.2 mm of rain falls in each of the hours ending 15:00, 16:00 and 17:00.
    """
    first, last = (date.fromisoformat(request.query[name]) for name in ("start_date", "end_date"))
    reply = forecast_reply(request.query["timezone"], days=(last - first).days + 1, first=first)
    highs = [int(day[-2:]) for day in reply["daily"]["time"]]
    reply["daily"] |= {"temperature_2m_max": highs, "temperature_2m_min": [high - 10 for high in highs]}
    if "current" in request.query or "probability" in str(request.query):
        return Reply({"error": True, "reason": "Cannot initialize a variable"}, 400)
    for block in ("current", "hourly", "daily"):
        names = request.query.get(block, "").split(",")
        reply[block] = {name: reply[block][name] for name in ("time", *names) if names[0]}
    return reply


USD_RATES = {"AED": 3.6725, "EUR": 0.8, "GBP": 0.75, "IDR": 16000, "INR": 90, "JPY": 160, "KWD": 0.307}


def rates_reply(day=None, rates=USD_RATES, base="USD"):
    """A /v2/rates table, dated today unless a day is given."""
    day = str(day or datetime.now(UTC).date())
    return [{"date": day, "base": base, "quote": quote, "rate": rate} for quote, rate in rates.items()]


def rates_route(request):
    """USD_RATES on a day. A range has weekdays alone, on which EUR is 0.8 and a thousandth for each day of
    the month. Like the service's, one that starts on a weekend leads with the Friday before.
    """
    if "from" not in request.query:
        return rates_reply(request.query.get("date"))
    first, last = (date.fromisoformat(request.query[name]) for name in ("from", "to"))
    first -= timedelta(max(first.weekday() - 4, 0))
    days = [day for n in range((last - first).days + 1) if (day := first + timedelta(n)).weekday() < 5]
    rows = (row for day in days for row in rates_reply(day, USD_RATES | {"EUR": (800 + day.day) / 1000}))
    return [row for row in rows if row["quote"] in request.query["quotes"].split(",")]


def wikipedia_routes():
    """Whatever is searched for, the one hit is Enigma."""
    page = {"title": "Enigma", "extract": "A cipher device, broken at Bletchley."}
    return {"/w/api.php": {"query": {"search": [page]}}, "/api/rest_v1/page/summary/Enigma": page}


def standard_routes():
    """Kyoto at 18 °C, Oslo at 4 °C, USD_RATES on whatever day is asked for, and one article."""

    def forecast(request):
        zone = request.query["timezone"]
        return forecast_reply(zone, temperature=4.0 if zone == OSLO["timezone"] else 18.0)

    return {
        "/v1/search": geocoder(KYOTO, OSLO),
        "/v1/forecast": forecast,
        "/v2/rates": rates_route,
        "/v1/archive": archive_reply,
        **wikipedia_routes(),
    }
