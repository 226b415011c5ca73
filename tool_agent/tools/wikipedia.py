"""search_wikipedia: the summary of the article that best fits a query."""

import json
from contextlib import suppress
from datetime import date
from functools import partial
from threading import Semaphore
from typing import NamedTuple
from urllib.parse import quote

from tool_agent.core.tool import Result, Tool, tool
from tool_agent.errors import ToolError
from tool_agent.reading.places import is_known_place
from tool_agent.tools.web import DAY, Fetched, Web, WebError
from tool_agent.tools.web_manners import Allowance

PUBLIC_URL = "https://en.wikipedia.org"
MAX_QUERY = 300  # the service's own limit
HITS = 8
RIVALS = 3
AT_ONCE = 3
ANONYMOUS_PER_MINUTE = 10


class _Page(NamedTuple):
    title: str
    extract: str
    link: str
    edited: date | None
    is_disambiguation: bool


class _Wikipedia:
    def __init__(self, web: Web, base: str) -> None:
        self._base = base
        self._get = partial(web.get, "Wikipedia", max_age=DAY, slots=Semaphore(AT_ONCE))
        # Each gets half the allowance, or a burst of searches would leave nothing for their summaries.
        self._searches, self._summaries = (
            None if web.contact else Allowance(ANONYMOUS_PER_MINUTE // 2, "Setting --contact raises it.")
            for _ in range(2)
        )

    def search(self, query: str) -> Fetched[list[str]]:
        params = {"action": "query", "list": "search", "srsearch": query}
        params |= {"srlimit": str(HITS), "format": "json"}
        return self._get(f"{self._base}/w/api.php", params, parse=_read_titles, allowance=self._searches)

    def summary(self, title: str) -> Fetched[_Page]:
        url = f"{self._base}/api/rest_v1/page/summary/{_in_path(title)}"
        return self._get(url, parse=lambda body: _read_page(body, self._base), allowance=self._summaries)


def wikipedia_tool(web: Web, *, url: str | None) -> Tool:
    """`url` is a scheme and host, or None for the English Wikipedia."""
    service = _Wikipedia(web, (url or PUBLIC_URL).rstrip("/"))

    @tool(sends_out=True, is_public=is_known_place)
    def search_wikipedia(query: str) -> Result:
        """Get the summary of a Wikipedia article. Search by subject, not with a question."""
        query = " ".join(query.split())
        if not 0 < len(query) <= MAX_QUERY:
            raise ToolError(f'Send a subject of 1 to {MAX_QUERY} characters, such as "Alan Turing".')
        return _answer(service, query)

    return search_wikipedia


def _answer(service: _Wikipedia, query: str) -> Result:
    hits = service.search(query)
    if not hits.value:
        raise ToolError(f'Wikipedia has no article for "{query}". Try other words. {hits.stale}'.strip())
    # An article with the very title beats a more popular one that only mentions it.
    title, *others = sorted(hits.value, key=lambda t: (t != query, t.casefold() != query.casefold()))
    fetched = _summary(service, title, others)
    page, stale = fetched.value, fetched.stale or hits.stale
    if page.is_disambiguation:
        choices = f"Search for one of these: {_listed(others)}" if others else "Search with more words"
        raise ToolError(f'"{page.title}" has several meanings on Wikipedia. {choices}. {stale}'.strip())

    is_asked = page.title.casefold() == query.casefold()
    lines = [page.title if is_asked else f'{page.title} (the closest article to "{query}")', page.extract]
    if rivals := [other for other in others if other != page.title][:RIVALS]:
        lines.append(f"Other articles: {_listed(rivals)}")
    footnote = f"Source: {page.link} (Wikipedia, CC BY-SA 4.0{_edited(page)})\n{stale}".strip()
    from tool_agent.prose.quoting import quantities_in

    text, quantities = "\n".join([*lines, footnote]), quantities_in(page.extract, page.title)
    return Result(
        text, page.link, footnote=footnote, quantities=quantities, credit=footnote.partition("\n")[0]
    )


def _summary(service: _Wikipedia, title: str, others: list[str]) -> Fetched[_Page]:
    try:
        return service.summary(title)
    except WebError as error:
        if error.status != 404:
            raise
    advice = f" Other articles: {_listed(others)}." if others else ""
    raise ToolError(f'Wikipedia lists "{title}" but has no summary of it (HTTP 404).{advice}')


def _read_titles(body: bytes) -> list[str]:
    reply = json.loads(body)
    if "error" in reply:  # Wikipedia sends these errors with status 200.
        raise ToolError(f"Wikipedia could not search: {reply['error']['info']:.200}")
    return [_text(hit["title"]) for hit in reply["query"]["search"]]


def _read_page(body: bytes, base: str) -> _Page:
    reply = json.loads(body)
    title = _text(reply["title"])
    link, edited = f"{base}/wiki/{_in_path(title)}", None
    with suppress(KeyError, TypeError, ValueError):
        link = _text(reply["content_urls"]["desktop"]["page"])
    with suppress(KeyError, TypeError, ValueError):
        edited = date.fromisoformat(reply["timestamp"][:10])
    extract = (reply.get("extract") or "").strip()
    is_disambiguation = reply.get("type") == "disambiguation"
    if not extract and not is_disambiguation:
        raise ToolError(f'Wikipedia sent no summary of "{title}". The article is at {link}')
    return _Page(title, extract, link, edited, is_disambiguation)


def _text(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError("text expected")
    return value


def _in_path(title: str) -> str:
    return quote(title.replace(" ", "_"), safe="")


def _listed(titles: list[str]) -> str:
    return "; ".join(titles)


def _edited(page: _Page) -> str:
    from tool_agent.quantities.printing import show_date

    return f", last edited {show_date(page.edited)}" if page.edited else ""
