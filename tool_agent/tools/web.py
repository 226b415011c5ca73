"""The HTTP client that every network tool shares."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar
from urllib.parse import quote

from tool_agent.core.addresses import is_loopback
from tool_agent.effort import check_in
from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.tools.web_cache import Cache
from tool_agent.tools.web_manners import Allowance, Flights

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

MINUTE, HOUR, DAY = 60, 3600, 86400
DEADLINE = 10.0
CONNECT_TIMEOUT = 5.0
LONGEST_QUEUE = 20.0
MAX_BYTES = 2_000_000

# What a parser raises on a body of the wrong shape.
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class WebError(ToolError):
    """A request that failed. The message names the service, never the URL, which may be a secret."""

    def __init__(self, message: str, status: int | None = None, body: bytes = b"") -> None:
        super().__init__(message)
        self.status = status
        self.body = body

    @property
    def is_outage(self) -> bool:
        """False when the service answered and turned down this request, as with a 404."""
        return self.status is None or self.status in (408, 429) or self.status >= 500


class Fetched(NamedTuple, Generic[T]):
    """A parsed reply. For an old copy, `stale` is a note that gives its age and then the `problem`."""

    value: T
    stale: str = ""
    problem: str = ""


class Web:
    """Fetches and caches replies. Safe to share between threads. Offline, it only reads the cache."""

    def __init__(
        self, cache_dir: Path | None, offline: bool, contact: str = "", *, deadline: float = DEADLINE
    ) -> None:
        self.offline = offline
        self._cache = Cache(cache_dir) if cache_dir else None
        self.contact = contact
        self._deadline = deadline
        self._lock = threading.Lock()
        self._clients: dict[bool, httpx2.Client] = {}  # by whether it is for loopback
        self._flights = Flights()
        self._retry_at: dict[str, float] = {}

    def get(
        self,
        service: str,
        url: str,
        params: Mapping[str, str] | None = None,
        *,
        parse: Callable[[bytes], T],
        max_age: float,
        max_bytes: int = MAX_BYTES,
        slots: threading.Semaphore | None = None,
        allowance: Allowance | None = None,
    ) -> Fetched[T]:
        """A reply up to `max_age` seconds old, or an older one when offline or in an outage. Else WebError.

        `service` is the name used in errors, such as "Wikipedia". A body is cached only if `parse` accepts
        it. `parse` rejects one by raising ValueError, KeyError or the like, or a ToolError with its own
        message.

        A request waits for one of the `slots`, and is not made once the `allowance` is spent.
        """
        key = _key(url, params)

        def fresh() -> tuple[bytes, T] | None:
            if (entry := self._cache.read(key) if self._cache else None) and 0 <= entry.age <= max_age:
                with suppress(WebError):
                    return entry.body, _parsed(service, entry.body, parse)
            return None

        def fetch() -> bytes:
            if cached := fresh():  # Another caller's request may have just ended.
                return cached[0]
            with self._permission(service, slots, allowance):
                body = self._download(service, url, params, max_bytes)
            _parsed(service, body, parse)
            if self._cache:
                self._cache.write(key, body)
            return body

        if cached := fresh():
            return Fetched(cached[1])
        try:
            if self.offline:
                raise WebError(f"{service} was not asked, because offline mode is on.")
            check_in(math.inf)  # A request cannot be cancelled.
            # Callers share only the bytes, since each may parse them differently.
            return Fetched(_parsed(service, self._flights.share(key, fetch), parse))
        except WebError as error:
            if error.is_outage and (old := self.saved(url, params, parse=parse)):
                return Fetched(old.value, f"{old.stale} {error}", str(error))
            raise

    def saved(
        self, url: str, params: Mapping[str, str] | None, *, parse: Callable[[bytes], T]
    ) -> Fetched[T] | None:
        """The cached copy, however old, labelled with its age. Makes no request."""
        if self._cache and (entry := self._cache.read(_key(url, params))):
            with suppress(ToolError, *_UNREADABLE):
                return Fetched(parse(entry.body), f"Stale: saved {_show_age(entry.age)} ago.")
        return None

    @contextmanager
    def _permission(
        self, service: str, slots: threading.Semaphore | None, allowance: Allowance | None
    ) -> Iterator[None]:
        """Hold a slot for one request. Raises WebError if a limit forbids the request."""
        if slots and not slots.acquire(timeout=LONGEST_QUEUE):
            raise WebError(f"{service} was not asked, because too many requests are waiting for it.")
        try:
            if (wait := self._retry_at.get(service, 0) - time.time()) > 0:
                raise WebError(f"{service} is limiting requests. Try again in {_show_age(wait + 1)}.", 429)
            if allowance and (wait := allowance.spend()):
                advice = f"Try again in {_show_age(wait + 1)}. {allowance.advice}"
                raise WebError(f"{service} was not asked, because its allowance is used up. {advice}")
            yield
        finally:
            if slots:
                slots.release()

    def _download(self, service: str, url: str, params: Mapping[str, str] | None, max_bytes: int) -> bytes:
        client = self._shared_client(service, is_loopback(url))
        outcome: SimpleQueue[bytes | Exception] = SimpleQueue()

        def work() -> None:
            try:
                outcome.put(self._request(client, service, url, params, max_bytes))
            except Exception as error:
                outcome.put(error)

        # A socket timeout covers neither a name lookup nor a reply that trickles in, so wait on a thread
        # instead.
        threading.Thread(target=work, daemon=True).start()
        try:
            body = outcome.get(timeout=self._deadline)
        except Empty:
            body = TimeoutError()
        if isinstance(body, Exception):
            raise _explain(service, body) from None
        return body

    def _request(
        self, client: "httpx2.Client", service: str, url: str, params: Mapping[str, str] | None, limit: int
    ) -> bytes:
        end = time.monotonic() + self._deadline
        body = bytearray()
        with client.stream("GET", url, params=params) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > limit:
                    raise WebError(f"{service} sent more than the limit of {limit / 1e6:g} MB.")
                if time.monotonic() > end:
                    raise TimeoutError
        if response.is_success:
            return bytes(body)
        if response.status_code == 429 and (wait := response.headers.get("Retry-After", "")).isdecimal():
            self._retry_at[service] = time.time() + min(int(wait), HOUR)
        raise _status_error(service, response.status_code, bytes(body))

    def _shared_client(self, service: str, is_local: bool) -> "httpx2.Client":
        from importlib.metadata import version

        import httpx2

        with self._lock:
            if is_local not in self._clients:
                contact = f" ({quote(self.contact, safe=' @:/+,;=?&')})" if self.contact else ""
                agent = f"tool-agent/{version('tool-agent')}{contact} httpx2/{httpx2.__version__}"
                try:
                    self._clients[is_local] = httpx2.Client(
                        # Its own transport makes it ignore proxy variables.
                        transport=httpx2.HTTPTransport() if is_local else None,
                        headers={"User-Agent": agent},
                        timeout=httpx2.Timeout(self._deadline, connect=CONNECT_TIMEOUT),
                        follow_redirects=True,
                        max_redirects=5,
                    )
                except (ValueError, OSError, ImportError, httpx2.InvalidURL):
                    cause = "the environment's proxy or certificate settings cannot be used"
                    raise WebError(f"{service} could not be reached: {cause}.") from None
            return self._clients[is_local]


def _key(url: str, params: Mapping[str, str] | None) -> str:
    return repr((url, sorted((params or {}).items())))


def _parsed(service: str, body: bytes, parse: Callable[[bytes], T]) -> T:
    try:
        return parse(body)
    except ToolError as error:
        raise WebError(str(error)) from None
    except _UNREADABLE:
        raise WebError(f"{service} sent a reply that could not be read.") from None


def _explain(service: str, error: Exception) -> WebError:
    """The library's own messages are left out, since some quote the URL."""
    import httpx2

    if isinstance(error, WebError):
        return error
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return WebError(f"{service} did not answer in time.")
    if isinstance(error, httpx2.InvalidURL | httpx2.UnsupportedProtocol | ValueError):
        return WebError(f"{service} could not be reached: its address is not a valid http or https URL.")
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return WebError(f"{service} could not be reached: its certificate is not trusted.")
    return WebError(f"{service} could not be reached ({type(error).__name__}).")


def _status_error(service: str, status: int, body: bytes) -> WebError:
    from http import HTTPStatus

    if status == 429:
        return WebError(f"{service} is limiting requests (HTTP 429). Try again later.", status, body)
    if status >= 500:
        return WebError(f"{service} is unavailable (HTTP {status}). Try again later.", status, body)
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    return WebError(f"{service} answered HTTP {status}{phrase}.", status, body)


def _show_age(seconds: float) -> str:
    """A span such as "3 hours", rounded down."""
    if seconds < 0:  # the clock has been put back
        return "an unknown time"
    units = ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"))
    size, name = next((unit for unit in units if seconds >= 2 * unit[0]), (1, "second"))
    return count(int(seconds // size), name)
