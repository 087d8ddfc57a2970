"""Prerequisites and steps must not go round in a circle: no lesson could start anywhere on it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import product

from kg.merge.claims import Claim, ends_of, link_key
from kg.merge.redirects import Redirects
from kg.merge.statement import Statement
from kg.ontology import Relation
from kg.read.catalogue import Entry
from kg.read.snapshot import Snapshot
from kg.records import Rejection
from runtime.errors import BadInputError

ACYCLIC = (Relation.PREREQUISITE_OF, Relation.HAS_STEP)
NAMED = 8
# Past this many, no more are traced: every further link of a tangle is rejected.
MAX_CIRCLES = 100

# Each is a head and a tail.
Links = list[tuple[str, str]]


def refuse_circles(
    statement: Statement,
    claims: dict[str, Claim],
    previous: dict[str, Claim],
    redirects: Redirects,
    graph: Snapshot,
) -> None:
    """Take out of `claims` each new link that would close a circle, and reject it."""
    withdrawn = {redirects.graph_key(key) for key in previous if key not in claims}
    own = [statement.source.id]
    for relation in ACYCLIC:
        infix = f"\t{relation}\t"
        ends = {
            key: ends_of(redirects.graph_key(key))
            for key in claims
            if infix in key and key not in previous and not key.startswith("resource:")
        }
        new = {key: (head, tail) for key, (head, tail) in ends.items() if head != tail}
        links = _links_onward(
            graph,
            relation,
            {tail for _, tail in new.values()},
            lambda key, sources: key in withdrawn and sources == own,
        )
        if not _has_circle([*links, *new.values()]):
            continue
        names = {
            end: claims[claimed]["name"]
            for key in new
            for claimed, end in zip(ends_of(key), new[key], strict=True)
        }
        for key, circle in _closing(links, new):
            del claims[key]
            statement.claims.pop(key, None)
            cause = (
                f"{_in_words(circle, graph, names)} Remove one of these links."
                if circle
                else f"A link from {names[new[key][0]]} is among over {MAX_CIRCLES} circles. Mend those."
            )
            file, line = statement.places.get(key, (statement.source.name or statement.source.id, None))
            statement.rejections.append(Rejection(file, line, cause))


def check_joinable(graph: Snapshot, one: Entry, other: Entry) -> None:
    """Two entities cannot be one if a third lies between them."""
    import networkx

    for relation, (head, tail) in product(ACYCLIC, [(one.id, other.id), (other.id, one.id)]):
        links = networkx.DiGraph(_links_onward(graph, relation, [head]))
        links.remove_edges_from([(head, tail)])
        if head != tail and tail in links and networkx.has_path(links, head, tail):
            circle = _in_words(networkx.shortest_path(links, head, tail), graph, {})
            raise BadInputError(circle, "Remove one of those links first.")


def _links_onward(
    graph: Snapshot,
    relation: Relation,
    starts: Iterable[str],
    is_leaving: Callable[[str, list[str]], bool] = lambda key, sources: False,
) -> Links:
    """The graph's links of one relation that can be reached from `starts`."""
    links: Links = []
    seen = frontier = {start for start in starts if graph.catalogue.get(start)}
    while heads := sorted(frontier):
        found = [
            (head, edge.other_id)
            for head, edges in zip(heads, graph.edges(heads), strict=True)
            for edge in edges
            if edge.outgoing
            and edge.relation is relation
            and not is_leaving(link_key(head, relation, edge.other_id), edge.sources)
        ]
        links += found
        frontier = {tail for _, tail in found} - seen
        seen |= frontier
    return links


def _in_words(circle: list[str], graph: Snapshot, new_names: dict[str, str]) -> str:
    names = [entry.name if (entry := graph.catalogue.get(key)) else new_names.get(key, key) for key in circle]
    shown = names if len(names) <= NAMED else [*names[: NAMED - 2], "…", names[-1]]
    return f"That would go round in a circle: {' → '.join(shown)}."


def _has_circle(links: Links) -> bool:
    """Most sources have none, and this tells so in less time than networkx takes to import."""
    tails: defaultdict[str, list[str]] = defaultdict(list)
    for head, tail in links:
        tails[head].append(tail)
    try:
        TopologicalSorter(tails).prepare()
    except CycleError:
        return True
    return False


def _closing(old: Links, new: dict[str, tuple[str, str]]) -> Iterator[tuple[str, list[str]]]:
    """Of the links in a circle, the one that the source gave last."""
    import networkx

    links, whole = networkx.DiGraph(old), networkx.DiGraph([*old, *new.values()])
    part = {
        node: n for n, nodes in enumerate(networkx.strongly_connected_components(whole)) for node in nodes
    }
    links.add_nodes_from(whole)
    circles = 0
    for key, (head, tail) in new.items():
        if part[head] == part[tail] and not links.has_edge(head, tail):
            if circles == MAX_CIRCLES:
                yield key, []
            elif networkx.has_path(links, tail, head):
                circles += 1
                yield key, [head, *networkx.shortest_path(links, tail, head)]
            else:
                links.add_edge(head, tail)
