"""The server's log: one JSON object a line, on standard error. It holds no token, query or variable."""

import logging
import traceback
from datetime import UTC, datetime

import orjson


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["exception"] = "".join(traceback.format_exception(error))
        return orjson.dumps(line, default=str).decode()


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    # Libraries log only their errors. Below that, uvicorn would log each WebSocket frame, tokens included.
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    logging.getLogger("dancekg").setLevel(level.upper())
