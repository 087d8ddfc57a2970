"""A student's link to his own page. It holds his token, after a #, which a browser sends to no server."""

import ipaddress
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

import segno

from api.access.tokens import Tokens
from runtime.errors import BadInputError
from teach.learners.fields import require_teacher
from teach.learners.roster import find_learner
from teach.services import Services
from teach.viewer import Viewer

USUAL_DAYS = 365
_LONGEST_ADDRESS = 300


@dataclass(frozen=True)
class StudentLink:
    url: str
    expires_at: datetime | None
    warning: str | None

    def qr_code(self) -> segno.QRCode:
        return segno.make_qr(self.url, error="m")


def create_link(
    services: Services, viewer: Viewer, learner: str, address: str, days: float = USUAL_DAYS
) -> StudentLink:
    """`address` is where his phone finds this server. His earlier link ends."""
    warning, student = _warning(address), _student(services, viewer, learner)
    token, secret = Tokens(services.state).create_for_learner(viewer.account, student, days, is_link=True)
    return StudentLink(f"{address.rstrip('/')}/#student={secret}", token.expires_at, warning)


def end_link(services: Services, viewer: Viewer, learner: str) -> str:
    """Returns the learner's id."""
    Tokens(services.state).end_link(student := _student(services, viewer, learner))
    return student


def link_expiry(services: Services, viewer: Viewer, learner: str) -> datetime | None:
    """None if he has no link that works."""
    token = Tokens(services.state).link_of(find_learner(services, viewer, learner).id)
    return token.expires_at if token else None


def _student(services: Services, viewer: Viewer, learner: str) -> str:
    found = find_learner(services, viewer, learner)
    require_teacher(viewer, "make or end a link")
    return found.id


def _warning(address: str) -> str | None:
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if (
        parts.scheme not in ("http", "https")
        or not parts.hostname
        or parts.fragment
        or len(address) > _LONGEST_ADDRESS
    ):
        raise BadInputError("That is not the server's address.", "Give one such as https://dance.example.")
    if _is_this_computer(parts.hostname):
        return (
            "This address works only on this computer. For a phone, start DanceKG with --host 0.0.0.0 "
            "and make the link with the address that others use."
        )
    if parts.scheme == "http":
        return "This address is not encrypted, so use the link only on a network that you trust."
    return None


def _is_this_computer(host: str) -> bool:
    try:
        return (found := ipaddress.ip_address(host)).is_loopback or found.is_unspecified
    except ValueError:
        return host == "localhost"
