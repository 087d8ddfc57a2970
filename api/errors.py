"""Our errors reach the caller with a code. Any other is logged, and its text stays on the server."""

import errno
import logging
from collections.abc import Mapping

from graphql import GraphQLError
from starlette.responses import JSONResponse

from api import metrics
from runtime.errors import (
    AccessError,
    BadInputError,
    DanceKGError,
    DatabaseError,
    LimitError,
    NotFoundError,
    UnavailableError,
)

logger = logging.getLogger("dancekg.api")

SEND_JSON = 'POST one JSON object, such as {"query": "{ __typename }"}, or a GraphQL multipart request.'


class UnauthenticatedError(DanceKGError):
    code = "UNAUTHENTICATED"


class RateError(DanceKGError):
    code = "RATE_LIMITED"


class InternalError(DanceKGError):
    code = "INTERNAL"


_STATUS: dict[type[DanceKGError], tuple[int, Mapping[str, str]]] = {
    BadInputError: (400, {}),
    UnauthenticatedError: (401, {"WWW-Authenticate": "Bearer"}),
    AccessError: (403, {}),
    NotFoundError: (404, {}),
    LimitError: (413, {}),
    RateError: (429, {"Retry-After": "1"}),
    UnavailableError: (503, {}),
}


def explained(error: Exception, where: str) -> DanceKGError:
    if isinstance(error, DatabaseError):
        logger.error("database", extra={"fields": {"in": where, "error": str(error)}})
        return UnavailableError(
            "The server's database is down.", "Try again, or tell whoever runs the server."
        )
    if isinstance(error, DanceKGError):
        return error
    logger.error("failure", exc_info=error, extra={"fields": {"in": where}})
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return UnavailableError("The server's disk is full.", "Ask whoever runs it to make room.")
    return InternalError("Something went wrong on the server.", "Its log has the details.")


def explain_in_place(error: GraphQLError) -> None:
    cause = error.original_error
    while isinstance(cause, GraphQLError):
        cause = cause.original_error
    if cause is not None and (error.path or isinstance(cause, DanceKGError)):
        # An alias is the caller's own text, so the log names the field.
        field = next((node.name.value for node in error.nodes or () if hasattr(node, "name")), "a query")
        ours = explained(cause, field)
        error.message, error.extensions = str(ours), _extensions(ours)
    elif "code" not in (error.extensions or {}):
        error.extensions = {"code": "INVALID_QUERY"}
    metrics.ERRORS.labels((error.extensions or {})["code"]).inc()


def refusal(error: DanceKGError) -> JSONResponse:
    """A request that never reaches GraphQL is still answered in its form."""
    metrics.ERRORS.labels(error.code).inc()
    body = {"errors": [{"message": str(error), "extensions": _extensions(error)}]}
    return JSONResponse(body, *_STATUS.get(type(error), (500, {})))


def _extensions(error: DanceKGError) -> dict[str, str]:
    return {"code": error.code, "cause": error.cause, "fix": error.fix}
