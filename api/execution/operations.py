"""A query's text is checked, validated and compiled once, away from the event loop, and then run."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import graphql
import strawberry
from cachetools import LRUCache
from strawberry.types import ExecutionResult
from strawberry.types.execution import PreExecutionError

from api.access.limits import ShapeLimits, check_text, check_variables
from api.errors import SEND_JSON, explain_in_place
from api.execution.answer import Answer
from api.execution.compiler import Compiler, Step
from runtime.errors import BadInputError, DanceKGError, LimitError

REMEMBERED_CHARACTERS = 2_000_000
# Fragments let a short text compile to many steps.
LEAST_CHARACTERS = 2000
MAX_VARIABLE_ERRORS = 50


class InvalidQueryError(Exception):
    def __init__(self, errors: list[graphql.GraphQLError]) -> None:
        self.errors = errors


@dataclass(frozen=True)
class Operation:
    node: graphql.OperationDefinitionNode
    compiler: Callable[[graphql.VariableValues | None], Compiler]
    # None if its fields depend on its variables.
    root: Step | None
    characters: int


class Schema(strawberry.Schema):
    """`execute` answers an HTTP request. Strawberry's WebSocket handler calls `stream`."""

    def __init__(self, **roots: Any) -> None:
        super().__init__(**roots)
        self._definitions = cache(self.get_field_for_type)
        self._operations: LRUCache[tuple[str, str | None], Operation] = LRUCache(
            REMEMBERED_CHARACTERS, lambda operation: max(operation.characters, LEAST_CHARACTERS)
        )

    async def execute(  # type: ignore[override]
        self,
        query: object,
        variable_values: object = None,
        context_value: object = None,
        operation_name: object = None,
        *,
        may_mutate: bool = True,
    ) -> ExecutionResult:
        try:
            operation, variables, root = await self._prepare(query, operation_name, variable_values)
        except (InvalidQueryError, graphql.GraphQLError, LimitError) as error:
            return _refused(error)
        kind = operation.node.operation
        if kind is graphql.OperationType.SUBSCRIPTION:
            raise BadInputError(
                "A subscription needs a WebSocket.", "Connect to /graphql with graphql-transport-ws."
            )
        if kind is graphql.OperationType.MUTATION and not may_mutate:
            raise BadInputError("A mutation cannot be sent by GET.", SEND_JSON)
        return await _result(root, None, Answer(context_value, variables))

    async def stream(  # type: ignore[override]
        self,
        query: object,
        variable_values: object = None,
        context_value: Any = None,
        operation_name: object = None,
        **unused: object,
    ) -> AsyncIterator[ExecutionResult]:
        return self._results(query, variable_values, context_value, operation_name)

    async def _results(
        self, query: object, values: object, connection: Any, name: object
    ) -> AsyncIterator[ExecutionResult]:
        """An operation on a WebSocket is admitted, limited and refused as a request is."""
        try:
            context = await connection.for_operation()
            operation, variables, root = await self._prepare(query, name, values)
        except (InvalidQueryError, graphql.GraphQLError, DanceKGError) as error:
            yield _refused(error)
            return
        answer = Answer(context, variables)
        if operation.node.operation is not graphql.OperationType.SUBSCRIPTION:
            yield await _result(root, None, answer)
            return
        reader, nodes = operation.compiler(variables).events(operation.node)
        try:
            async with aclosing(reader.read(None, answer)) as events:
                async for event in events:
                    yield await _result(root, event, Answer(context, variables))
        except Exception as error:
            path = [(nodes[0].alias or nodes[0].name).value]
            yield ExecutionResult(None, _explained([graphql.located_error(error, nodes, path)]))

    async def _prepare(
        self, text: object, name: object, values: object
    ) -> tuple[Operation, graphql.VariableValues, Step]:
        if not (text and isinstance(text, str)):
            raise BadInputError("The request holds no query.", SEND_JSON)
        if not (isinstance(name, str | None) and isinstance(values, dict | None)):
            raise BadInputError("`operationName` must be text, and `variables` an object.", SEND_JSON)
        check_variables(values)
        if (operation := self._operations.get((text, name))) is None:
            operation = await asyncio.to_thread(self._read, text, name)
            if operation.characters < REMEMBERED_CHARACTERS // 20:
                self._operations[text, name] = operation
        declared = operation.node.variable_definitions or ()
        variables = graphql.get_variable_values(self._schema, declared, values or {}, MAX_VARIABLE_ERRORS)
        if isinstance(variables, list):
            raise InvalidQueryError(variables)
        return operation, variables, operation.root or operation.compiler(variables).root(operation.node)

    def _read(self, text: str, name: str | None) -> Operation:
        check_text(text)
        document = graphql.parse(text)
        # Some of GraphQL's own rules take quadratic time, so the limits come first.
        for rules in ([ShapeLimits], graphql.specified_rules):
            if errors := graphql.validate(self._schema, document, rules):
                raise InvalidQueryError(errors)
        if (node := graphql.get_operation_ast(document, name or None)) is None:
            raise BadInputError(
                "It is unclear which operation to run.", "Give the name of one of them as `operationName`."
            )
        compiler = partial(Compiler, self._schema, self._definitions, document)
        graphql.visit(document, conditions := _Conditions())
        return Operation(node, compiler, None if conditions.vary else compiler(None).root(node), len(text))


class _Conditions(graphql.Visitor):
    vary = False

    def enter_directive(self, directive: graphql.DirectiveNode, *_: object) -> None:
        self.vary |= any(isinstance(each.value, graphql.VariableNode) for each in directive.arguments or ())


async def _result(root: Step, source: object, answer: Answer) -> ExecutionResult:
    try:
        data = await root.build(source, answer, None) if root.waits else root.build(source, answer, None)
    except graphql.GraphQLError as error:
        return ExecutionResult(None, _explained([*answer.errors, error]))
    return ExecutionResult(data, _explained(answer.errors) or None)


def _refused(error: Exception) -> PreExecutionError:
    errors = error.errors if isinstance(error, InvalidQueryError) else [graphql.located_error(error)]
    return PreExecutionError(None, _explained(errors))


def _explained(errors: list[graphql.GraphQLError]) -> list[graphql.GraphQLError]:
    for error in errors:
        explain_in_place(error)
    return errors
