import socket
from dataclasses import replace

import pytest

import cypher
from kg.store import Address, Store
from runtime.errors import BadInputError, UnavailableError
from tests.graphs import feed, move, nodes


def test_a_wrong_password_is_named_and_not_shown(database):
    with pytest.raises(UnavailableError, match="refused the password") as refused:
        Store.connect(replace(database, password="not-the-one")).__enter__()
    assert "not-the-one" not in str(refused.value)


def test_a_database_that_is_down_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = Address(f"bolt://127.0.0.1:{closed.getsockname()[1]}", "neo4j", "x")
        with pytest.raises(UnavailableError, match="is down"):
            Store.connect(address).__enter__()


def test_an_address_that_is_not_bolt_is_named():
    with pytest.raises(BadInputError, match="NEO4J_URI"):
        Store.connect(Address("http://127.0.0.1:7474", "neo4j", "x")).__enter__()


def test_ids_are_unique_and_a_later_format_is_refused(store):
    store.write("CREATE (:Entity:Move {id: 'a'})")
    with pytest.raises(BadInputError):
        store.run_typed("CREATE (:Entity:Skill {id: 'a'})", may_write=True)
    store.write(cypher.query("set_schema_version"), version=max(cypher.migrations()) + 1)
    try:
        with pytest.raises(UnavailableError, match="later release"):
            store.migrate()
    finally:
        store.write("MATCH (n) DETACH DELETE n")


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (:Move {name: 'X'})",
        "MATCH (n:Entity) SET n.name = 'X'",
        "match (n:Entity) detach delete n",
        "MERGE (:Entity:Move {id: 'x'})",
        "/* look */ DROP CONSTRAINT entity_id",
        "EXPLAIN DROP CONSTRAINT entity_id",
    ],
)
def test_a_typed_query_writes_only_when_told_to(services, store, text):
    services.ingest(feed(move("Whisk")))
    before = nodes(store), store.run_typed("SHOW CONSTRAINTS", may_write=False)
    with pytest.raises(BadInputError, match="--write"):
        store.run_typed(text, may_write=False)
    assert (nodes(store), store.run_typed("SHOW CONSTRAINTS", may_write=False)) == before


def test_words_that_only_look_like_writes_are_read(store):
    assert store.run_typed("RETURN 'create' AS drop // drop it", may_write=False) == (
        [{"drop": "create"}],
        {},
    )


def test_a_users_text_stays_text(services, store):
    name = "x'}) DETACH DELETE n // `$id` \\"
    services.ingest(feed(move("Whisk"), move(name, **{"a`b": name})))
    assert [node["a`b"] for node in nodes(store).values() if node["name"] == name] == [name]


@pytest.mark.parametrize(
    "recipe", sorted((cypher.FOLDER / "recipes").glob("*.cypher")), ids=lambda path: path.stem
)
def test_each_saved_query_answers_on_the_starter_curriculum(services, store, recipe):
    from ingest.syllabus.feed import STARTER, syllabus_feed

    for file in ("ballroom.csv",) if "Waltz" in recipe.read_text().title() else ("ballet.csv",):
        services.ingest(syllabus_feed(STARTER / file, services.catalogue()))
    assert store.run_typed(recipe.read_text(), may_write=recipe.name.startswith("edit"))[0]
