"""What an operator chooses about the server."""

import re
from dataclasses import dataclass

from runtime.errors import BadInputError


@dataclass(frozen=True)
class ServerOptions:
    # Other sites whose pages may call the API, such as https://tutor.example.
    origins: tuple[str, ...] = ()
    # For each token.
    requests_per_second: float = 200


def parse_origins(text: str) -> tuple[str, ...]:
    origins = tuple(origin.lower().rstrip("/") for origin in text.replace(",", " ").split())
    for origin in origins:
        if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*?#@]+", origin):
            raise BadInputError(
                f"DANCEKG_ORIGINS holds {origin!r}, which is not an origin.",
                "List each site without a path or a wildcard, as in https://tutor.example.",
            )
    return origins
