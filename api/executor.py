"""Most of an answer is plain text fields, which need none of the executor's general machinery."""

from functools import cache
from typing import Any

import graphql
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext


class Executor(StrawberryGraphQLCoreExecutionContext):
    def execute_field(self, parent_type: Any, source: Any, field_details_list: Any, *rest: Any) -> Any:  # type: ignore[override]
        attribute = _text_fields(parent_type).get(field_details_list[0].node.name.value)
        if attribute and type(value := getattr(source, attribute)) is str:
            return value
        return super().execute_field(parent_type, source, field_details_list, *rest)


@cache
def _text_fields(parent: graphql.GraphQLObjectType) -> dict[str, str]:
    """The attribute behind each text field that has no resolver."""
    return {
        name: definition.python_name
        for name, field in parent.fields.items()
        if (definition := field.extensions.get("strawberry-definition"))
        and definition.is_basic_field
        and graphql.get_nullable_type(field.type) in (graphql.GraphQLString, graphql.GraphQLID)
    }
