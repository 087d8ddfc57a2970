"""GraphML, for Gephi, Cytoscape, yEd and NetworkX."""

import re
from collections.abc import Iterator
from typing import IO
from xml.sax.saxutils import escape, quoteattr

import orjson

from kg.export.snapshot import Properties, Rows, Snapshot
from runtime.progress import track

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(snapshot: Snapshot, file: IO[bytes]) -> None:
    file.writelines(f"{_NOT_IN_XML.sub(' ', line)}\n".encode() for line in _lines(snapshot))


def _lines(snapshot: Snapshot) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    yield '<key id="credits" for="graph" attr.name="credits" attr.type="string"/>'
    # Gephi shows the attribute "label".
    node_keys = _Keys("node", snapshot.entities, "label", "class")
    edge_keys = _Keys("edge", snapshot.links, "relation")
    yield from (*node_keys.declarations, *edge_keys.declarations)
    yield '<graph id="dancekg" edgedefault="directed">'
    credits = "\n".join(f"{source}: {credit}" for source, credit in snapshot.credits.items())
    yield f'<data key="credits">{escape(credits)}</data>'
    for entity_id, entity_class, properties in track(snapshot.entities, "Writing entities"):
        data = node_keys.data(
            properties | {"label": properties.get("name", entity_id), "class": entity_class}
        )
        yield f"<node id={quoteattr(entity_id)}>{data}</node>"
    for head, relation, tail, properties in track(snapshot.links, "Writing links"):
        data = edge_keys.data(properties | {"relation": relation})
        yield f"<edge source={quoteattr(head)} target={quoteattr(tail)}>{data}</edge>"
    yield "</graph>\n</graphml>"


class _Keys:
    def __init__(self, element: str, rows: Rows, *own: str) -> None:
        types: dict[str, set[type]] = dict(sorted(rows.types.items()))
        for name in own:
            types[name] = {str}
        self._ids = {name: f"{element}{number}" for number, name in enumerate(types)}
        self.declarations = [
            f'<key id="{key}" for="{element}" attr.name={quoteattr(name)} attr.type="{_type(types[name])}"/>'
            for name, key in self._ids.items()
        ]

    def data(self, properties: Properties) -> str:
        return "".join(
            f'<data key="{self._ids[name]}">{escape(_text(value))}</data>'
            for name, value in properties.items()
        )


def _type(types: set[type]) -> str:
    if types == {bool}:
        return "boolean"
    return "long" if types == {int} else "double" if types <= {int, float} else "string"


def _text(value: object) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()
