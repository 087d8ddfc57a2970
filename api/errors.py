"""Our errors reach the caller with a code. Any other is logged, and its text stays on the server."""

import logging
from collections.abc import Iterator

from graphql import GraphQLError
from strawberry.extensions import SchemaExtension

from runtime.errors import DanceKGError

logger = logging.getLogger("dancekg.api")

UNEXPECTED = "Something went wrong on the server. Its log has the details."


class ExplainErrors(SchemaExtension):
    def on_operation(self) -> Iterator[None]:
        yield
        for error in getattr(self.execution_context.result, "errors", None) or ():
            _explain(error)


def _explain(error: GraphQLError) -> None:
    cause = error.original_error
    if isinstance(cause, DanceKGError):
        error.extensions = {"code": cause.code}
    elif cause is not None and not isinstance(cause, GraphQLError) and error.path:
        logger.error("%s failed", ".".join(map(str, error.path)), exc_info=cause)
        error.message, error.extensions = UNEXPECTED, {"code": "INTERNAL"}
