"""Paths of the graph, in a teacher's words."""

from collections.abc import Sequence

from kg.catalogue import Catalogue
from kg.ontology import Relation

_SENTENCES = {
    Relation.HAS_STEP: "{} contains {}",
    Relation.BELONGS_TO_STYLE: "{} belongs to {}",
    Relation.REQUIRES_SKILL: "{} needs {}",
    Relation.TEACHES: "{} teaches {}",
    Relation.HAS_FAULT: "{} has the fault {}",
    Relation.FOLLOWED_BY: "{} leads to {}",
    Relation.DERIVED_FROM: "{} comes from {}",
    Relation.PREREQUISITE_OF: "{} prepares for {}",
    Relation.ENGAGES: "{} works the {}",
    Relation.CORRECTS: "{} corrects {}",
    Relation.RELATED_TO: "{} is related to {}",
}


def link_in_words(head: str, relation: str, tail: str) -> str:
    return _SENTENCES[Relation(relation)].format(head, tail)


def path_in_words(path: Sequence[tuple[str, str, str]], catalogue: Catalogue) -> str | None:
    """None if the path runs through an entity that has left the graph."""
    sentences = []
    for head_id, relation, tail_id in path:
        head, tail = catalogue.get(head_id), catalogue.get(tail_id)
        if head is None or tail is None:
            return None
        sentences.append(link_in_words(head.name, relation, tail.name))
    return "; ".join(sentences)
