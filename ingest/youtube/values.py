"""Dates, lengths and counts as the API, yt-dlp and spreadsheets write them. Each raises ValueError."""

import datetime
import re
from collections.abc import Iterable

import orjson
from dateutil import parser

_ISO_DURATION = re.compile(r"P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.\d+)?S)?")
_SPOKEN_DURATION = re.compile(r"()(?:(\d+) ?h[a-z]* ?)?(?:(\d+) ?m[a-z]* ?)?(?:(\d+) ?s[a-z]*)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?\d{2,4}\b")
_GROUPED = re.compile(r"\d{1,3}(?:([,.' ’])\d{2,3})*(?:[,.' ’]\d{3})")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


def count_of(text: str) -> int:
    """A count is whole, so a mark before its last three digits groups thousands in any country."""
    text = " ".join(text.lower().removesuffix("views").split())
    number = re.fullmatch(r"\+?(\d{1,15}(?:[.,]\d+)?(?:e\+?\d{1,2})?) ?([kmb]?)", text)
    if grouped := re.fullmatch(rf"({_GROUPED.pattern})(?:[.,]0{{1,2}})?", text):
        count = int(re.sub(r"\D", "", grouped[1]))
    elif number:
        count = round(float(number[1].replace(",", ".")) * _MULTIPLES[number[2]])
    else:
        raise ValueError("is not a number")
    if count >= 2**53:
        raise ValueError("is too large")
    return count


def seconds_of(text: str) -> int:
    """Seconds, "4:35", "1:04:35", "PT4M35S" or "4 min 35 s"."""
    if clock := re.fullmatch(r"()(?:(\d{1,3}):)?(\d{1,4}):(\d\d)(?:[.,]\d+)?", text):
        parts = clock.groups()
    elif written := _ISO_DURATION.fullmatch(text.upper()) or _SPOKEN_DURATION.fullmatch(text.lower()):
        parts = written.groups()
    else:
        return count_of(re.sub(r"^(\d{2,})\.\d{3}$", r"\1", text))
    return count_of(
        str(sum(int(part or 0) * unit for part, unit in zip(parts, (86400, 3600, 60, 1), strict=True)))
    )


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """Whether 01/02/2024 is in February, as the other dates of its column show. None if they do not."""
    orders = set()
    for found in filter(None, map(_DAY_AND_MONTH.match, dates)):
        if int(found[1]) > 12 or int(found[3]) > 12 or found[2] == ".":
            orders.add(int(found[3]) <= 12)
    return orders.pop() if len(orders) == 1 else None


def date_of(text: str, day_first: bool | None = None) -> str:
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        return str(_SPREADSHEET_EPOCH + datetime.timedelta(int(text[:5])))
    if re.fullmatch(r"\d{10}(?:\d{3})?", text):
        return str(datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC).date())
    numeric = _DAY_AND_MONTH.match(text)
    if numeric and day_first is None and 12 >= int(numeric[1]) != int(numeric[3]) <= 12:
        raise ValueError("may have its day or its month first")
    try:
        return str(datetime.datetime.fromisoformat(text).date())
    except ValueError:
        return _spelled_date(text, bool(numeric and day_first))


def _spelled_date(text: str, day_first: bool) -> str:
    try:
        # The parser fills in a missing day or year. Two different fillings show that it did.
        dates = {
            parser.parse(text[:60], default=filling, ignoretz=True, dayfirst=day_first).date()
            for filling in (datetime.datetime(2001, 1, 1), datetime.datetime(2002, 3, 3))
        }
    except (ValueError, OverflowError):
        dates = set()
    if len(dates) != 1:
        raise ValueError("is not a whole date")
    return str(dates.pop())


def tags_of(text: str) -> tuple[str, ...]:
    """A JSON or Python list, or tags between commas, semicolons or bars."""
    try:
        tags = orjson.loads(text)
    except orjson.JSONDecodeError:
        tags = None
    if not isinstance(tags, list):
        tags = [tag.strip(" '\"") for tag in re.split(r"[,;|\n]", text.strip("[]"))]
    return tuple(filter(None, (str(tag).strip() for tag in tags)))
