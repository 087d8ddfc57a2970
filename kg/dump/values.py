"""Property values as JSON. One that JSON lacks becomes an object, which no property can be."""

import base64
import math
from collections.abc import Callable
from typing import Any

import pytz
from neo4j.spatial import CartesianPoint, Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time

from runtime.errors import BadInputError

Properties = dict[str, Any]

_PLAIN = {str, int, bool, type(None)}


def encoded(properties: Properties) -> Properties:
    return {name: value if type(value) in _PLAIN else _encoded(value) for name, value in properties.items()}


def decoded(properties: Properties) -> tuple[Properties, dict[str, str], dict[str, list[str]]]:
    """The values, and apart from them, as text, the times with an offset and the lists of those.

    The embedded database drops the offset of a time that comes as a parameter.
    """
    values, times, time_lists = {}, {}, {}
    for name, value in properties.items():
        if type(value) in _PLAIN:
            values[name] = value
        elif _is_time_with_offset(value):
            times[name] = value["datetime"]
        elif type(value) is list and value and all(map(_is_time_with_offset, value)):
            time_lists[name] = [item["datetime"] for item in value]
        else:
            values[name] = _decoded(value)
    return values, times, time_lists


def is_mixed_list(value: object) -> bool:
    """The embedded database stores such a list, and Neo4j does not."""
    if type(value) is not list:
        return False
    kinds = {float if type(item) is int else type(item) for item in value}
    return len(kinds) > 1 or list in kinds or type(None) in kinds


def _encoded(value: Any) -> Any:
    match value:
        case float():
            return value if math.isfinite(value) else {"float": str(value)}
        case str() | int() | None:
            return value
        case bytes() | bytearray():
            return {"bytes": base64.b64encode(value).decode()}
        case Duration():
            return {"duration": [value.months, value.days, value.seconds, value.nanoseconds]}
        case Point():
            return {"wgs84" if isinstance(value, WGS84Point) else "cartesian": list(value)}
        case list():
            return [_encoded(item) for item in value]
        case DateTime() if value.tzinfo is None:
            return {"localdatetime": value.iso_format()}
        case DateTime() if (zone := getattr(value.tzinfo, "zone", None)) not in (None, "UTC"):
            # In UTC, because the driver misprints the offset of a zone such as Newfoundland's.
            return {"zoned": [value.astimezone(pytz.UTC).iso_format(), zone]}
        case DateTime():
            return {"datetime": value.iso_format()}
        case Date():
            return {"date": value.iso_format()}
        case Time():
            return {"time": value.iso_format()}
    raise BadInputError(f"The graph holds a value that cannot be saved: {value!r:.80}.", "Store it as text.")


_DECODERS: dict[str, Callable[[Any], object]] = {
    "float": float,
    "bytes": base64.b64decode,
    "duration": lambda parts: Duration(
        months=parts[0], days=parts[1], seconds=parts[2], nanoseconds=parts[3]
    ),
    "wgs84": WGS84Point,
    "cartesian": CartesianPoint,
    "localdatetime": DateTime.from_iso_format,
    "zoned": lambda parts: DateTime.from_iso_format(parts[0]).astimezone(pytz.timezone(parts[1])),
    "datetime": DateTime.from_iso_format,
    "date": Date.from_iso_format,
    "time": Time.from_iso_format,
}


def _decoded(value: Any) -> Any:
    if type(value) is dict:
        ((kind, content),) = value.items()
        return _DECODERS[kind](content)
    return [_decoded(item) for item in value] if type(value) is list else value


def _is_time_with_offset(value: object) -> bool:
    return type(value) is dict and "datetime" in value
