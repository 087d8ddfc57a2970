"""A query's text is checked, parsed and validated once, away from the event loop."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import graphql
import strawberry
from cachetools import LRUCache
from strawberry.extensions import SchemaExtension
from strawberry.schema.exceptions import InvalidOperationTypeError
from strawberry.schema.schema import validate_document
from strawberry.types.execution import ExecutionContext, PreExecutionError
from strawberry.types.graphql import OperationType

from api.access.limits import ShapeLimits, check_text, check_variables
from api.errors import explain_in_place
from runtime.errors import BadInputError, DanceKGError

REMEMBERED_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Document:
    parsed: graphql.DocumentNode
    errors: list[graphql.GraphQLError]
    characters: int


_documents: LRUCache[str, Document] = LRUCache(REMEMBERED_CHARACTERS, lambda document: document.characters)


async def _document(schema: graphql.GraphQLSchema, text: str) -> Document:
    document = _documents.get(text)
    if document is None:
        document = await asyncio.to_thread(_read, schema, text)
        if document.characters < REMEMBERED_CHARACTERS // 20:
            _documents[text] = document
    return document


class Prepare(SchemaExtension):
    async def on_operation(self) -> AsyncIterator[None]:
        operation = self.execution_context
        check_variables(operation.variables)
        if operation.query:
            document = await _document(operation.schema._schema, operation.query)
            operation.graphql_document, operation.pre_execution_errors = document.parsed, document.errors
        yield


class Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[graphql.GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            explain_in_place(error)

    async def execute(self, query: str | None, *, allowed_operation_types: Any = None, **named: Any) -> Any:  # type: ignore[override]
        allowed = set(allowed_operation_types or OperationType) - {OperationType.SUBSCRIPTION}
        try:
            return await super().execute(query, allowed_operation_types=allowed, **named)
        except InvalidOperationTypeError as error:
            if error.operation_type is not OperationType.SUBSCRIPTION:
                raise
            raise BadInputError(
                "A subscription needs a WebSocket.", "Connect to /graphql with graphql-transport-ws."
            ) from error

    async def stream(self, query: str | None, *, context_value: Any = None, **named: Any) -> Any:  # type: ignore[override]
        """An operation on a WebSocket is admitted, limited and refused as a request is."""
        try:
            context = await context_value.for_operation()
            if not isinstance(query, str) or not isinstance(named.get("variable_values") or {}, dict):
                raise BadInputError("The message is no GraphQL operation.", "Send `query` and `variables`.")
            check_variables(named.get("variable_values"))
            await _document(self._schema, query)
        except (DanceKGError, graphql.GraphQLError) as error:
            return _refused(graphql.located_error(error))
        return await super().stream(query, context_value=context, **named)


async def _refused(error: graphql.GraphQLError) -> AsyncIterator[PreExecutionError]:
    explain_in_place(error)
    yield PreExecutionError(data=None, errors=[error])


def _read(schema: graphql.GraphQLSchema, text: str) -> Document:
    check_text(text)
    parsed = graphql.parse(text)
    # Some of GraphQL's own rules take quadratic time, so the limits come first.
    errors = graphql.validate(schema, parsed, [ShapeLimits])
    return Document(parsed, errors or validate_document(schema, parsed, graphql.specified_rules), len(text))
