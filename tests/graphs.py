"""Small graphs to test with, and ways to look at them."""

from kg.ontology import MOVE, Relation
from kg.records import Entity, Feed, Link, Source, SourceKind

SYLLABUS = """Figure,Dance,Level,Timing,Aliases,Followed by,Prerequisites,Skills,Faults
Closed Change,Waltz,Newcomer,123,,Natural Turn; Reverse Turn; Whisk,,Rise and fall,
Natural Turn,Waltz,Newcomer,123 123,Right Turn,Closed Change; Spin Turn,Closed Change,Rise and fall,Stiff knees: soften
Reverse Turn,Waltz,Newcomer,123 123,,Closed Change; Whisk,Closed Change,,
Spin Turn,Waltz,Bronze,123 123,,Reverse Turn,Natural Turn,Pivoting; Rise and fall,
Whisk,Waltz,Bronze,123,,Chassé,,,
Chassé,Waltz,Bronze,12&3,,Natural Turn,Whisk,,
Natural Turn,Quickstep,Newcomer,SQQ,,Lock Step,,,
Lock Step,Quickstep,Newcomer,SQQS,,Natural Turn,,,
"""


def sheet(folder, text=SYLLABUS, name="studio.csv"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def move(name, style="Waltz", aliases=(), **properties):
    return Entity(MOVE, name, style=style, aliases=aliases, properties=properties)


def follows(head, tail, **more):
    return Link(move(head), Relation.FOLLOWED_BY, move(tail), **more)


def feed(*records, name="studio", kind=SourceKind.SYLLABUS, **source):
    return Feed(Source(kind, name, **source), records)


def nodes(store):
    rows = store.read("MATCH (n:Entity) RETURN properties(n) AS properties")
    return {row["properties"]["id"]: row["properties"] for row in rows}


def links(store):
    rows = store.read(
        "MATCH (a:Entity)-[r]->(b:Entity) RETURN a.id AS a, type(r) AS r, b.id AS b, properties(r) AS properties"
    )
    found = {(row["a"], row["r"], row["b"]): row["properties"] for row in rows}
    assert len(found) == len(rows), "a link is stored twice"
    return found


def snapshot(store):
    return nodes(store), links(store)


def transitions(store):
    names = {key: node["name"] for key, node in nodes(store).items()}
    return {(names[a], names[b]) for a, relation, b in links(store) if relation == "FOLLOWED_BY"}
