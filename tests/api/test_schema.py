from pathlib import Path

import graphql as gql

from api.schema import schema

COMMITTED = Path(__file__).parents[2] / "docs" / "schema.graphql"


def parts():
    """Each type, field, argument and input field, with its name."""
    for kind in schema._schema.type_map.values():
        if not kind.name.startswith("__") and kind.name not in ("Query", "Mutation", "Subscription"):
            yield kind.name, kind
        for name, field in getattr(kind, "fields", {}).items() if not kind.name.startswith("__") else ():
            yield f"{kind.name}.{name}", field
            yield from (
                (f"{kind.name}.{name}({each})", argument)
                for each, argument in getattr(field, "args", {}).items()
            )


def test_the_committed_schema_is_the_served_one():
    assert COMMITTED.read_text(encoding="utf-8") == schema.as_str() + "\n", (
        "run: dancekg schema > docs/schema.graphql"
    )


def test_everything_has_a_description():
    assert [name for name, part in parts() if not part.description] == []


def test_no_argument_is_a_path_an_address_or_cypher():
    inputs = [name for name, part in parts() if isinstance(part, gql.GraphQLArgument | gql.GraphQLInputField)]
    assert len(inputs) > 100
    last_words = {name.rstrip(")").replace("(", ".").rpartition(".")[2].lower() for name in inputs}
    assert not [
        word for word in last_words if word.endswith(("path", "url", "uri", "folder", "cypher", "query"))
    ]
