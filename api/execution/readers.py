"""How a field's value is got from its parent."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import graphql
from graphql.pyutils import is_awaitable
from strawberry.types.field import StrawberryField

from api.execution.answer import Answer

_NO_INFO: dict[str, Any] = dict.fromkeys(graphql.GraphQLResolveInfo._fields)
_USUAL_PARAMETERS = (["self"], ["self", "info"], ["root", "info"])


class Reader(NamedTuple):
    read: Callable[[Any, Answer], Any]
    # Whether what it returns has to be awaited.
    waits: bool = False


ITSELF = Reader(lambda source, answer: source)


def reader_of(
    schema: graphql.GraphQLSchema,
    field: graphql.GraphQLField,
    definition: StrawberryField | None,
    node: graphql.FieldNode,
) -> Reader:
    """Only the fields of introspection have no `definition`."""
    if definition and definition.base_resolver is None:
        attribute = definition.python_name
        return Reader(lambda source, answer: getattr(source, attribute))
    resolver = definition.base_resolver.wrapped_func if definition and definition.base_resolver else None
    waits = inspect.iscoroutinefunction(resolver)
    if definition and callable(resolver) and (direct := _directly(resolver, field, definition, node)):
        return Reader(direct, waits)
    resolve = field.resolve or graphql.default_field_resolver

    def read(source: Any, answer: Answer) -> Any:
        arguments = graphql.get_argument_values(field, node, answer.variables)
        return resolve(source, resolve_info(schema, node, answer), **arguments)

    return Reader(read, waits)


def _directly(
    resolver: Callable[..., Any],
    field: graphql.GraphQLField,
    definition: StrawberryField,
    node: graphql.FieldNode,
) -> Callable[[Any, Answer], Any] | None:
    """Strawberry's wrapper takes longer than most resolvers. None if it has something to do."""
    names = dict(zip(field.args, (argument.python_name for argument in definition.arguments), strict=True))
    leading = [name for name in inspect.signature(resolver).parameters if name not in names.values()]
    has_objects = any(
        graphql.is_input_object_type(graphql.get_named_type(a.type)) for a in field.args.values()
    )
    if has_objects or definition.extensions or leading not in _USUAL_PARAMETERS:
        return None
    takes_info = "info" in leading

    def read(source: Any, answer: Answer) -> Any:
        given = graphql.get_argument_values(field, node, answer.variables) if node.arguments else {}
        arguments = {names[name]: value for name, value in given.items()}
        return resolver(source, info=answer, **arguments) if takes_info else resolver(source, **arguments)

    return read


def resolve_info(
    schema: graphql.GraphQLSchema, node: graphql.FieldNode, answer: Answer
) -> graphql.GraphQLResolveInfo[object]:
    """As much of it as Strawberry's wrappers and introspection read."""
    known: dict[str, Any] = {
        "schema": schema,
        "field_name": node.name.value,
        "context": answer.context,
        "is_awaitable": is_awaitable,
    }
    return graphql.GraphQLResolveInfo(**_NO_INFO | known)
