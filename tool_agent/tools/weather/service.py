"""Requests to Open-Meteo's place search, forecast and archive."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Semaphore
from typing import TypeVar

from tool_agent.tools.web import DAY, MINUTE, Fetched, Web, WebError

T = TypeVar("T")

CREDIT = "Weather data by Open-Meteo.com (https://open-meteo.com/, CC BY 4.0); places by GeoNames."


@dataclass(frozen=True)
class OpenMeteo:
    web: Web
    forecast_url: str | None
    geocoding_url: str | None
    key: str | None = field(repr=False)
    slots: Semaphore  # for all its hosts together

    def search(self, params: dict[str, str], parse: Callable[[bytes], T]) -> Fetched[T]:
        url = f"{self._host(self.geocoding_url, 'geocoding-api')}/v1/search"
        return self._get("Open-Meteo's place search", url, params, parse, 30 * DAY)

    def forecast(self, params: dict[str, str], parse: Callable[[bytes], T]) -> Fetched[T]:
        url = f"{self._host(self.forecast_url, 'api')}/v1/forecast"
        return self._get("Open-Meteo", url, params, parse, 15 * MINUTE)

    def archive(self, params: dict[str, str], parse: Callable[[bytes], T]) -> Fetched[T]:
        url = f"{self._host(self.forecast_url, 'archive-api')}/v1/archive"
        return self._get("Open-Meteo's archive", url, params, parse, DAY)

    def _host(self, given: str | None, name: str) -> str:
        return (
            given.rstrip("/") if given else f"https://{'customer-' if self.key else ''}{name}.open-meteo.com"
        )

    def _get(
        self, service: str, url: str, params: dict[str, str], parse: Callable[[bytes], T], max_age: int
    ) -> Fetched[T]:
        signed = params | ({"apikey": self.key} if self.key else {})
        try:
            return self.web.get(service, url, signed, parse=parse, max_age=max_age, slots=self.slots)
        except WebError as error:
            raise WebError(f"{error}{self._reason(error.body)}", error.status) from None

    def _reason(self, body: bytes) -> str:
        """The service's own words from an error reply, if it has any, without the key."""
        try:
            reason = str(json.loads(body)["reason"])
        except (ValueError, LookupError, TypeError, RecursionError):
            return ""
        return f" Its reason: {(reason.replace(self.key, '[key]') if self.key else reason)[:200]!r}."
