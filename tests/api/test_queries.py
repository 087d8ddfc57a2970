import pytest

from tests.graphs import sheet


@pytest.fixture(autouse=True)
def syllabus(database, run, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path))


def test_an_entity_by_id_or_name(graphql):
    fields = "id name aliases entityClass level timing styles { name } sources"
    by_id = graphql(f'{{ entity(id: "move:waltz/natural-turn") {{ {fields} }} }}', role="reader")
    assert by_id["entity"] == {
        "id": "move:waltz/natural-turn",
        "name": "Natural Turn",
        "aliases": ["Right Turn"],
        "entityClass": "MOVE",
        "level": "Newcomer",
        "timing": "123 123",
        "styles": [{"name": "Waltz"}],
        "sources": ["syllabus:studio.csv"],
    }
    assert graphql(f'{{ entity(name: "natural turn", style: "waltz") {{ {fields} }} }}') == by_id


@pytest.mark.parametrize(
    ("name", "code", "hint"),
    [("Natural Turn", "AMBIGUOUS", "Quickstep"), ("Wisk", "NOT_FOUND", "Whisk (Waltz)")],
)
def test_a_doubtful_name_gets_a_code_and_the_nearest(graphql, name, code, hint):
    [error] = graphql.ask("query($name: String) { entity(name: $name) { id } }", name=name)["errors"]
    assert error["extensions"]["code"] == code
    assert hint in error["message"]


def test_neighbours_by_relation_direction_and_page(graphql):
    def around(arguments):
        found = graphql(
            f'{{ neighbours(id: "move:waltz/natural-turn", {arguments}) {{ nodes {{ entity {{ name }} }} }} }}'
        )
        return [neighbour["entity"]["name"] for neighbour in found["neighbours"]["nodes"]]

    assert around("relations: [FOLLOWED_BY], direction: OUT") == ["Closed Change", "Spin Turn"]
    assert around("relations: [FOLLOWED_BY], direction: IN") == ["Chassé", "Closed Change"]
    assert around("classes: [STYLE]") == ["Waltz"]
    assert len(around("first: 50")) == 9


def test_nested_neighbours_carry_their_links_facts(graphql):
    found = graphql(
        """{ entity(name: "Waltz") { neighbours(direction: IN) { nodes { entity { name
             neighbours(relations: [HAS_FAULT]) { nodes { relation direction sources confidence cue } } } } } } }"""
    )
    faults = {
        each["entity"]["name"]: each["entity"]["neighbours"]["nodes"]
        for each in found["entity"]["neighbours"]["nodes"]
    }
    [fault] = faults.pop("Natural Turn")
    assert (fault["relation"], fault["direction"], fault["confidence"]) == ("HAS_FAULT", "OUT", 1)
    assert (fault["sources"], fault["cue"]) == (["syllabus:studio.csv"], "soften")
    assert list(faults.values()) == [[]] * 5


def test_a_figure_that_follows_itself_is_listed_once_in_any_direction(graphql, store):
    store.write("MATCH (n:Move {name: 'Whisk'}) CREATE (n)-[:FOLLOWED_BY]->(n)")
    for direction in ("OUT", "IN", "BOTH"):
        found = graphql(
            f'{{ neighbours(id: "Whisk", direction: {direction}) {{ nodes {{ entity {{ name }} allowed }} }} }}'
        )
        assert found["neighbours"]["nodes"].count({"entity": {"name": "Whisk"}, "allowed": True}) == 1


def test_search(graphql):
    found = graphql('{ search(text: "CHASE", classes: [MOVE], first: 1) { entity { name } } }')
    assert found["search"] == [{"entity": {"name": "Chassé"}}]


def test_a_hand_typed_node_shows(graphql, store):
    store.write("CREATE (:Move {name: 'X', added: date('2026-01-01')})")
    entity = graphql('{ entity(name: "X") { id sources properties } }')["entity"]
    assert (entity["id"], entity["sources"]) == ("move:x", ["curator"])
    assert entity["properties"]["added"] == "2026-01-01"


def test_recommendations_match_the_command_line(graphql, run):
    found = graphql('{ recommendations(move: "Natural Turn", style: "Waltz") { name score why } }')
    printed = run("recommend", "Natural Turn", "--style", "Waltz", "--json").json
    assert found["recommendations"] == [
        {name: each[name] for name in ("name", "score", "why")} for each in printed
    ]
    assert [each["name"] for each in printed] == ["Closed Change", "Spin Turn"]


def test_pages_of_any_size_add_up_to_the_whole_list(graphql):
    page = """query($first: Int!, $after: String) { entities(classes: [MOVE], first: $first, after: $after) {
        totalCount edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage endCursor } } }"""
    whole = graphql(page, first=100)["entities"]
    assert whole["totalCount"] == len(whole["edges"]) > 4
    for first in (1, 3):
        edges, info = [], {"hasNextPage": True, "endCursor": None}
        while info["hasNextPage"]:
            found = graphql(page, first=first, after=info["endCursor"])["entities"]
            info = found["pageInfo"]
            assert info["hasPreviousPage"] == bool(edges)
            edges += found["edges"]
        assert edges == whole["edges"]
    for cursor in ("", "7", "AAAAAAAA", "é"):
        assert graphql.ask(page, first=1, after=cursor)["errors"][0]["extensions"]["code"] == "BAD_INPUT"


def test_entities_are_filtered_by_style_and_level(graphql):
    found = graphql('{ entities(style: "quickstep", level: "NEWCOMER", kind: "") { nodes { id } } }')
    assert found["entities"]["nodes"] == [
        {"id": "move:quickstep/lock-step"},
        {"id": "move:quickstep/natural-turn"},
    ]


def test_nodes_come_back_in_the_order_asked(graphql):
    found = graphql(
        '{ nodes(ids: ["style:waltz", "move:none", "job:none"]) { __typename ... on Entity { name } } }',
        role="reader",
    )
    assert found["nodes"] == [{"__typename": "Entity", "name": "Waltz"}, None, None]
