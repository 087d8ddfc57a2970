"""Checks and lookups that learners, classes and plans share."""

import re
import secrets
import time
from collections.abc import Sequence
from typing import Protocol, TypeVar

from kg.names import fold
from runtime.errors import AccessError, AmbiguousError, BadInputError, LimitError, NotFoundError
from teach.learners.ages import LOWEST_CEILING
from teach.viewer import Viewer

LONGEST_NAME = 200
# Control characters, and halves of a UTF-16 pair, which no database stores.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...


Found = TypeVar("Found", bound=Named)


def new_id(prefix: str) -> str:
    return f"{prefix}:{secrets.token_hex(8)}"


def new_record_id() -> str:
    """In the order of writing, which settles the order of two results that have the same date."""
    return f"practice:{time.time_ns():016x}{secrets.token_hex(4)}"


def clean(text: str, what: str, longest: int = LONGEST_NAME) -> str:
    if len(text) > longest:
        raise LimitError(f"The {what} is longer than {longest:,} characters.", "Shorten it.")
    return _UNPRINTABLE.sub("", text).strip()


def clean_name(text: str, what: str = "name") -> str:
    if name := " ".join(clean(text, what).split()):
        return name
    raise BadInputError(f"The {what} is empty.", "Type one.")


def check_ceiling(max_load: float | None) -> None:
    if max_load is not None and not LOWEST_CEILING <= max_load <= 100:
        raise BadInputError(
            f"A load ceiling of {max_load:g} cannot be used.", f"Give {LOWEST_CEILING} to 100."
        )


def require_teacher(viewer: Viewer, deed: str) -> None:
    if viewer.learner:
        raise AccessError(f"A learner's token cannot {deed}.", "Ask the teacher.")


def called(text: str, among: Sequence[Found], noun: str) -> Found:
    """The error is the same for another account's id as for one that never existed."""
    wanted = fold(text) or text
    found = [each for each in among if each.id == text or (fold(each.name) or each.name) == wanted]
    if len(found) > 1:
        ids = ", ".join(each.id for each in found[:10])
        raise AmbiguousError(f"More than one {noun} is called {text!r}: {ids}.", "Give the id.")
    if not found:
        raise NotFoundError(f"You have no {noun} {text[:LONGEST_NAME]!r}.", "Check it against your list.")
    return found[0]
