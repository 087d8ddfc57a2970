"""Turn a valid operation into functions that build its answer, as the GraphQL specification lays down.

Strawberry defines the schema, and graphql-core parses, validates and coerces. graphql-core's executor works
out for every value what is worked out here once. A test holds the answers of the two equal.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, NamedTuple, cast

import graphql
from strawberry.types.field import StrawberryField

from api.execution.answer import Answer, Path
from api.execution.readers import ITSELF, Reader, reader_of, resolve_info

Nodes = list[graphql.FieldNode]
Definitions = Callable[[str, str], StrawberryField | None]


class Step(NamedTuple):
    """Builds a part of an answer from the value that lies behind it."""

    build: Callable[[Any, Answer, Path], Any]
    # Whether what it returns has to be awaited.
    waits: bool = False


class Compiler:
    def __init__(
        self,
        schema: graphql.GraphQLSchema,
        definitions: Definitions,
        document: graphql.DocumentNode,
        variables: graphql.VariableValues | None = None,
    ) -> None:
        """`variables` are needed only where @skip or @include takes one."""
        self._schema = schema
        self._definitions = definitions
        self._variables = variables
        self._fragments = {
            each.name.value: each
            for each in document.definitions
            if isinstance(each, graphql.FragmentDefinitionNode)
        }

    def root(self, operation: graphql.OperationDefinitionNode) -> Step:
        """That of a subscription builds the answer to one event."""
        kind = self._root_type(operation)
        steps = self._fields(kind, [operation.selection_set])
        return _in_order(steps) if kind is self._schema.mutation_type else _object(steps)

    def events(self, subscription: graphql.OperationDefinitionNode) -> tuple[Reader, Nodes]:
        kind = self._root_type(subscription)
        [nodes] = self._collect(kind, [subscription.selection_set], {}, set()).values()
        return self._reader(kind, nodes[0]), nodes

    def _root_type(self, operation: graphql.OperationDefinitionNode) -> graphql.GraphQLObjectType:
        return cast(graphql.GraphQLObjectType, self._schema.get_root_type(operation.operation))

    def _fields(
        self, kind: graphql.GraphQLObjectType, selections: Iterable[graphql.SelectionSetNode | None]
    ) -> dict[str, Step]:
        steps = {}
        for key, nodes in self._collect(kind, selections, {}, set()).items():
            reader = ITSELF if kind is self._schema.subscription_type else self._reader(kind, nodes[0])
            steps[key] = self._place(self._field(kind, nodes[0]).type, nodes, reader)
        return steps

    def _collect(
        self,
        kind: graphql.GraphQLObjectType,
        selections: Iterable[graphql.SelectionSetNode | None],
        found: dict[str, Nodes],
        spread: set[str],
    ) -> dict[str, Nodes]:
        """The fields that apply to `kind`, by their key in the answer."""
        for node in (node for each in selections if each for node in each.selections if self._included(node)):
            if isinstance(node, graphql.FieldNode):
                found.setdefault((node.alias or node.name).value, []).append(node)
            elif isinstance(node, graphql.InlineFragmentNode) and self._applies(node.type_condition, kind):
                self._collect(kind, [node.selection_set], found, spread)
            elif isinstance(node, graphql.FragmentSpreadNode) and node.name.value not in spread:
                spread.add(node.name.value)
                if self._applies((fragment := self._fragments[node.name.value]).type_condition, kind):
                    self._collect(kind, [fragment.selection_set], found, spread)
        return found

    def _included(self, node: Any) -> bool:
        skip = graphql.get_directive_values(graphql.GraphQLSkipDirective, node, self._variables)
        include = graphql.get_directive_values(graphql.GraphQLIncludeDirective, node, self._variables)
        return not (skip and skip["if"]) and (not include or include["if"])

    def _applies(self, condition: graphql.NamedTypeNode | None, kind: graphql.GraphQLObjectType) -> bool:
        return not condition or graphql.is_type_sub_type_of(
            self._schema, kind, self._schema.type_map[condition.name.value]
        )

    def _field(self, kind: graphql.GraphQLObjectType, node: graphql.FieldNode) -> graphql.GraphQLField:
        return cast(graphql.GraphQLField, self._schema.get_field(kind, node.name.value))

    def _reader(self, kind: graphql.GraphQLObjectType, node: graphql.FieldNode) -> Reader:
        if node.name.value == "__typename":
            return Reader(lambda source, answer: kind.name)
        definition = self._definitions(node.name.value, kind.name)
        return reader_of(self._schema, self._field(kind, node), definition, node)

    def _place(self, kind: graphql.GraphQLOutputType, nodes: Nodes, reader: Reader) -> Step:
        """A field or an item of a list, which may be null or fail."""
        nullable = not graphql.is_non_null_type(kind)
        (read, read_waits), (build, build_waits) = reader, self._value(graphql.get_nullable_type(kind), nodes)

        def null() -> None:
            if not nullable:
                raise TypeError(f"{nodes[0].name.value} may not be null")

        def now(source: Any, answer: Answer, path: Path) -> Any:
            try:
                value = read(source, answer)
                return null() if value is None else build(value, answer, path)
            except Exception as error:
                return answer.fail(error, nodes, path, nullable)

        async def later(source: Any, answer: Answer, path: Path) -> Any:
            try:
                value = await read(source, answer) if read_waits else read(source, answer)
                if value is None:
                    return null()
                await answer.take_turn()
                return await build(value, answer, path) if build_waits else build(value, answer, path)
            except Exception as error:
                return answer.fail(error, nodes, path, nullable)

        return Step(later, True) if read_waits or build_waits else Step(now)

    def _value(self, kind: Any, nodes: Nodes) -> Step:
        if isinstance(kind, graphql.GraphQLList):
            return _list(self._place(kind.of_type, nodes, ITSELF))
        if isinstance(kind, graphql.GraphQLObjectType):
            return _object(self._fields(kind, [node.selection_set for node in nodes]))
        if graphql.is_abstract_type(kind):
            return self._one_of(kind, nodes)
        if kind in (graphql.GraphQLString, graphql.GraphQLID):
            return Step(
                lambda value, answer, path: value if type(value) is str else kind.coerce_output_value(value)
            )
        coerce = cache(kind.coerce_output_value) if graphql.is_enum_type(kind) else kind.coerce_output_value
        return Step(lambda value, answer, path: coerce(value))

    def _one_of(self, abstract: Any, nodes: Nodes) -> Step:
        step_for = cache(lambda name: self._value(self._schema.type_map[name], nodes))

        async def build(value: Any, answer: Answer, path: Path) -> Any:
            step = step_for(
                abstract.resolve_type(value, resolve_info(self._schema, nodes[0], answer), abstract)
            )
            return await step.build(value, answer, path) if step.waits else step.build(value, answer, path)

        return Step(build, True)


def _list(item: Step) -> Step:
    build = item.build

    def now(values: Any, answer: Answer, path: Path) -> list[Any]:
        return [build(value, answer, (path, at)) for at, value in enumerate(values)]

    def later(values: Any, answer: Answer, path: Path) -> Any:
        return answer.together([partial(build, value, answer, (path, at)) for at, value in enumerate(values)])

    return Step(later if item.waits else now, item.waits)


def _object(steps: dict[str, Step]) -> Step:
    quick = [(key, step.build) for key, step in steps.items() if not step.waits]
    slow = {key: step.build for key, step in steps.items() if step.waits}
    # It keeps the keys in the order in which they were asked for.
    empty = dict.fromkeys(steps)

    def now(source: Any, answer: Answer, path: Path) -> dict[str, Any]:
        answer.count(len(empty))
        built = empty.copy()
        for key, build in quick:
            built[key] = build(source, answer, (path, key))
        return built

    async def later(source: Any, answer: Answer, path: Path) -> dict[str, Any]:
        built = now(source, answer, path)
        works = [partial(build, source, answer, (path, key)) for key, build in slow.items()]
        built.update(zip(slow, await answer.together(works), strict=True))
        return built

    return _in_order(steps) if len(slow) == 1 else Step(later, True) if slow else Step(now)


def _in_order(steps: dict[str, Step]) -> Step:
    async def later(source: Any, answer: Answer, path: Path) -> dict[str, Any]:
        answer.count(len(steps))
        built = {}
        for key, (build, waits) in steps.items():
            value = build(source, answer, (path, key))
            built[key] = await value if waits else value
        return built

    return Step(later, True)
