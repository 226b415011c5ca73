"""Checks on a URL that need no network."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_http_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def is_loopback(url: str) -> bool:
    """Whether the address is this machine's own, judged without asking a name server."""
    try:
        host = (urlsplit(url).hostname or "").removesuffix(".")
        if host == "localhost" or host.endswith(".localhost"):
            return True
        address = ip_address(host)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    # A server may give its address as 0.0.0.0, which also reaches this machine.
    return address.is_loopback or address.is_unspecified
